package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Plays each case file; {@code -Dcases=GLOB} picks some, and {@code -Dformat=3} and {@code
 * -Drecords=debezium} other formats. A glob is as in {@code src/test/resources/cases/key-*}.
 */
@ExtendWith(SharedSandbox.class)
@Lane.Last
class CasesIT {
  private static final int FIRST_VERSION_WITH_TAGS = 80300;

  static List<Named<Path>> cases() throws IOException {
    Path pattern =
        Path.of(System.getProperty("cases", "src/test/resources/cases/*.sql")).toAbsolutePath();
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(pattern.getParent(), pattern.getFileName().toString())) {
      return ImmutableList.sortedCopyOf(files).stream()
          .map(file -> Named.of(MoreFiles.getNameWithoutExtension(file), file))
          .toList();
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  @Execution(ExecutionMode.CONCURRENT)
  void endsEqualToMySql(Path file, Sandbox sandbox) throws IOException {
    play(file, sandbox, System.getProperty("format", "2"), System.getProperty("records", "batch"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"binlog-cascades", "key-none", "value-zero-dates"})
  @Execution(ExecutionMode.CONCURRENT)
  void endsEqualInTheOtherFormats(String name, Sandbox sandbox) throws IOException {
    play(Path.of("src/test/resources/cases", name + ".sql"), sandbox, "3", "debezium");
  }

  private static void play(Path file, Sandbox sandbox, String format, String records)
      throws IOException {
    String script = Files.readString(file);
    try (Pipeline pipeline =
        Pipeline.fresh(sandbox, "case")
            .sink("iceberg.tables.auto-create-props.format-version", format)
            .source("record.format", records)) {
      if (records.equals("debezium")) {
        pipeline.converter(Pipeline.JSON);
      }
      // MySQL runs such a comment only from the version that it names.
      boolean hasTags =
          pipeline.session().number("SELECT 0 /*!" + FIRST_VERSION_WITH_TAGS + " + 1 */") == 1;
      assumeTrue(hasTags || !script.contains("AUTOMATIC:"), "This MySQL has no tagged GTIDs");
      if (records.equals("debezium") && file.endsWith("binlog-large-rows.sql")) {
        new CasePlayer(pipeline).play(script);
        assertThat(pipeline.awaitFailure(pipeline.sourceName()))
            .contains(pipeline.database() + ".t", "must fit one Kafka record");
        return;
      }
      try {
        CasePlayer player = new CasePlayer(pipeline);
        player.play(script);
        player.finish();
        new Commands(sandbox, pipeline).expect(0, "verify");
      } catch (RuntimeException e) {
        throw new AssertionError(file.getFileName() + ": " + e.getMessage(), e);
      }
      pipeline.discard();
    }
  }
}
