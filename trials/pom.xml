<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tidewater</groupId>
    <artifactId>tidewater</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>trials</artifactId>
  <description>Tests that are run by hand: the soak, and the live test of a Snowflake account</description>

  <dependencies>
    <dependency>
      <groupId>io.tidewater</groupId>
      <artifactId>sandbox</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.tidewater</groupId>
      <artifactId>iceberg-horizon-sink</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
