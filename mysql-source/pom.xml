<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tidewater</groupId>
    <artifactId>tidewater</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>mysql-source</artifactId>
  <description>Source plugin: MySQL's binlog, table copies and polled queries into Kafka</description>

  <properties>
    <maven.compiler.release>${worker.release}</maven.compiler.release>
    <plugin.title>Tidewater MySQL Source</plugin.title>
    <plugin.type>source</plugin.type>
    <trimmed.artifact>io.debezium:debezium-connector-mysql</trimmed.artifact>
    <trimmed.jar>${io.debezium:debezium-connector-mysql:jar}</trimmed.jar>
    <!-- Debezium's own Connect plugins, which would displace those of an older Debezium on the worker. -->
    <trimmed.paths>
      META-INF/services/org.apache.kafka.*,
      META-INF/services/io.debezium.metadata.*,
      io/debezium/connector/mysql/MySqlConnector.class,
      io/debezium/connector/mysql/metadata/**,
      io/debezium/connector/mysql/transforms/**
    </trimmed.paths>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.tidewater</groupId>
      <artifactId>change-format</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.tidewater</groupId>
      <artifactId>config-checks</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>connect-api</artifactId>
      <version>${kafka.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.debezium</groupId>
      <artifactId>debezium-connector-mysql</artifactId>
      <version>${debezium.version}</version>
      <exclusions>
        <exclusion>
          <groupId>io.debezium</groupId>
          <artifactId>debezium-connect-plugins</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.apache.kafka</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.sshd</groupId>
      <artifactId>sshd-core</artifactId>
      <version>2.21.0</version>
      <exclusions>
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.cronutils</groupId>
      <artifactId>cron-utils</artifactId>
      <version>9.2.1</version>
    </dependency>
    <!-- SSHD has Ed25519, which is OpenSSH's default for keys, only through this. -->
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcprov-jdk18on</artifactId>
      <version>1.87</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>license-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
