package io.tidewater.sink.files;

import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A data file with its delete files, under the number that row references know it by. */
public final class TableFile {
  private final int number;
  private final DataFile data;
  private final List<DeleteFile> deletes;
  // Soft, because bitmaps grow with the table and can be read again.
  private SoftReference<@Nullable RoaringBitmap> deleted;

  public TableFile(
      int number, DataFile data, List<DeleteFile> deletes, @Nullable RoaringBitmap deleted) {
    this.number = number;
    this.data = data;
    this.deletes = List.copyOf(deletes);
    this.deleted = new SoftReference<>(deleted);
  }

  public int number() {
    return number;
  }

  public DataFile data() {
    return data;
  }

  public List<DeleteFile> deletes() {
    return deletes;
  }

  /** Writes one delete file in place of this file's own, leaving any that other files share. */
  public TableFile withDeletes(Table table, RoaringBitmap positions) {
    DeleteFile merged = DeleteWriter.write(table, data, positions);
    List<DeleteFile> files = new ArrayList<>(List.of(merged));
    if (!ContentFileUtil.isDV(merged)) {
      deletes.stream().filter(file -> !ContentFileUtil.isFileScoped(file)).forEach(files::add);
    }
    return new TableFile(number, data, files, positions);
  }

  /** The positions that the delete files cover. Not to be changed. */
  public RoaringBitmap deleted(FileIO io) {
    RoaringBitmap known = deleted.get();
    if (known != null) {
      return known;
    }
    RoaringBitmap loaded = new RoaringBitmap();
    if (!deletes.isEmpty()) {
      new BaseDeleteLoader(io::newInputFile)
          .loadPositionDeletes(deletes, data.location())
          .forEach(position -> loaded.add(Math.toIntExact(position)));
    }
    deleted = new SoftReference<>(loaded);
    return loaded;
  }
}
