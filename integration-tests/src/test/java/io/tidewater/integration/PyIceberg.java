package io.tidewater.integration;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewater.format.Json;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.process.ChildProcess;
import io.tidewater.sandbox.process.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A reader that shares no code with Iceberg's Java library. */
final class PyIceberg {
  private static final String PACKAGES = "python=3.13 pyiceberg=0.11 pyarrow requests";

  private PyIceberg() {}

  /**
   * A table's rows as arrays in which each single value is text. Without an installer it skips the
   * test, unless {@code -DrequirePyIceberg} is given.
   */
  static JsonNode rows(Sandbox sandbox, String table, Path folder) throws IOException {
    Optional<Path> python = Programs.fromCondaForge("pyiceberg", PACKAGES, "python");
    assumeTrue(
        python.isPresent() || Boolean.getBoolean("requirePyIceberg"),
        "Cannot install PyIceberg without micromamba or conda");
    Path rows = Files.createTempFile(folder, "rows", ".json");
    ChildProcess.run(
        "PyIceberg",
        List.of(
            python
                .orElseThrow(() -> new IllegalStateException("Install micromamba or conda"))
                .toString(),
            "src/test/resources/read_table.py",
            sandbox.descriptionFile().toString(),
            table,
            rows.toString()),
        folder.resolve("pyiceberg.log"));
    return Json.read(Files.readString(rows), JsonNode.class);
  }
}
