package io.tidewater.sandbox.catalog;

import java.nio.file.Path;
import java.util.Map;

/**
 * Where tables are stored.
 *
 * @param location the root of all tables
 * @param fileIo the class that reads and writes them in this JVM
 * @param access the catalog properties that any client needs to reach them
 */
public record Warehouse(String location, String fileIo, Map<String, String> access) {
  public static Warehouse local(Path directory) {
    return new Warehouse(
        "file://" + directory.toAbsolutePath(), LocalFileIO.class.getName(), Map.of());
  }
}
