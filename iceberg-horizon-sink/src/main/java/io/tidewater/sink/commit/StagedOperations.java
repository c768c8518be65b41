package io.tidewater.sink.commit;

import io.tidewater.sink.files.NewFiles;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * Collects updates in memory, on top of pinned metadata. Iceberg's own retries would rebase a stale
 * writer over newer progress; here they never see a conflict.
 */
final class StagedOperations implements TableOperations {
  private final TableOperations real;
  private final FileIO io;
  private TableMetadata staged;

  StagedOperations(TableOperations real, TableMetadata pinned, FileIO io) {
    this.real = real;
    this.io = io;
    this.staged = pinned;
  }

  @Override
  public TableMetadata current() {
    return staged;
  }

  @Override
  public TableMetadata refresh() {
    return staged;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata metadata) {
    staged = metadata;
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return real.metadataFileLocation(fileName.replaceFirst("(?=\\.avro$)", NewFiles.mark(staged)));
  }

  @Override
  public LocationProvider locationProvider() {
    return real.locationProvider();
  }
}
