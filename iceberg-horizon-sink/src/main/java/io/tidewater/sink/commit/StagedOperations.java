package io.tidewater.sink.commit;

import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;

/**
 * Collects updates in memory, on top of pinned metadata. Iceberg's own retries would rebase a stale
 * writer over newer progress; here they never see a conflict, and its clean-ups delete nothing.
 */
final class StagedOperations implements TableOperations {
  private final TableOperations real;
  private final TableMetadata pinned;
  private TableMetadata staged;

  StagedOperations(TableOperations real, TableMetadata pinned) {
    this.real = real;
    this.pinned = pinned;
    this.staged = pinned;
  }

  /** Sends all updates as one commit, which fails if the table has a newer snapshot. */
  void publish() {
    real.commit(pinned, staged);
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
    return new KeepingFileIO(real.io());
  }

  @Override
  public EncryptionManager encryption() {
    return real.encryption();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return real.metadataFileLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return real.locationProvider();
  }

  private record KeepingFileIO(FileIO io) implements FileIO {
    @Override
    public InputFile newInputFile(String path) {
      return io.newInputFile(path);
    }

    @Override
    public InputFile newInputFile(String path, long length) {
      return io.newInputFile(path, length);
    }

    @Override
    public OutputFile newOutputFile(String path) {
      return io.newOutputFile(path);
    }

    @Override
    public void deleteFile(String path) {}

    @Override
    public Map<String, String> properties() {
      return io.properties();
    }
  }
}
