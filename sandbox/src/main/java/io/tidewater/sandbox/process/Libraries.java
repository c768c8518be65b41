package io.tidewater.sandbox.process;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/**
 * Has Maven fetch JARs that the build does not depend on. They get the versions that their makers
 * chose, which a module of this build would replace with its own.
 */
public final class Libraries {

  private Libraries() {}

  /**
   * The JARs of these artifacts, each as {@code group:name:version}, and all that they need to run.
   * With {@code :type:classifier} after it, one is an archive that needs nothing. The answer is
   * kept in {@code ~/.cache/tidewater/<name>}.
   */
  public static synchronized List<Path> resolve(String name, List<String> artifacts)
      throws IOException {
    Path folder = Files.createDirectories(Programs.cache().resolve(name));
    Path pom = folder.resolve("pom.xml");
    Path classpath = folder.resolve("classpath.txt");
    String wanted =
        """
        <project>
          <modelVersion>4.0.0</modelVersion>
          <groupId>io.tidewater</groupId><artifactId>libraries</artifactId><version>0</version>
          <dependencies>%s</dependencies>
        </project>
        """
            .formatted(artifacts.stream().map(Libraries::dependency).collect(joining()));
    boolean current =
        Files.exists(classpath)
            && Files.readString(pom).equals(wanted)
            && read(classpath).stream().allMatch(Files::exists);
    if (!current) {
      System.err.println("Fetching " + String.join(", ", artifacts) + " with Maven");
      Files.deleteIfExists(classpath);
      Files.writeString(pom, wanted);
      ChildProcess.run(
          "Maven",
          List.of(
              "mvn",
              "--batch-mode",
              "--file",
              pom.toString(),
              "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath",
              "-DincludeScope=runtime",
              "-Dmdep.outputFile=" + classpath),
          folder.resolve("maven.log"));
    }
    return read(classpath);
  }

  /**
   * Fills a plugin's folder with the JARs of these artifacts, but for those that would hide the
   * worker's. Kafka's clients hide nothing, and Debezium needs a class that Kafka 4.4 lacks.
   */
  public static Path plugin(Path folder, String name, List<String> artifacts) throws IOException {
    Files.createDirectories(folder);
    for (Path jar : resolve(name, artifacts)) {
      if (!jar.getFileName()
          .toString()
          .matches(
              "(jackson-(core|databind|annotations)|slf4j|connect-(api|json|runtime|transforms))-.*")) {
        Files.copy(jar, folder.resolve(jar.getFileName()), StandardCopyOption.REPLACE_EXISTING);
      }
    }
    return folder;
  }

  private static String dependency(String artifact) {
    List<String> parts = Splitter.on(':').splitToList(artifact);
    return "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>%s</dependency>"
        .formatted(
            parts.get(0),
            parts.get(1),
            parts.get(2),
            parts.size() == 3
                ? ""
                : "<type>%s</type><classifier>%s</classifier><exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>"
                    .formatted(parts.get(3), parts.get(4)));
  }

  private static List<Path> read(Path classpath) throws IOException {
    return Splitter.on(File.pathSeparator)
        .splitToStream(Files.readString(classpath).strip())
        .map(Path::of)
        .toList();
  }
}
