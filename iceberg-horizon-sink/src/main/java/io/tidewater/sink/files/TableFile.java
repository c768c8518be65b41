package io.tidewater.sink.files;

import com.google.common.collect.Iterables;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A data file with its delete files, under the number that row references know it by. */
public final class TableFile {
  // Below this, writing all deletes again costs less than one more file does its readers.
  private static final int LEAST_BASE = 20_000;

  /**
   * The first of the delete files, where it holds only what a larger one lacks.
   *
   * @param written the positions that this and its forerunners on the same base took to write
   */
  private record Overlay(SoftReference<RoaringBitmap> positions, long written) {}

  private final int number;
  private final DataFile data;
  private final List<DeleteFile> deletes;
  // Soft, because bitmaps grow with the table and can be read again.
  private SoftReference<@Nullable RoaringBitmap> deleted;
  private long deletedCount;
  private @Nullable Overlay overlay;

  public TableFile(
      int number, DataFile data, List<DeleteFile> deletes, @Nullable RoaringBitmap deleted) {
    this.number = number;
    this.data = data;
    this.deletes = List.copyOf(deletes);
    this.deleted = new SoftReference<>(deleted);
    this.deletedCount = deleted == null ? -1 : deleted.getLongCardinality();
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

  /**
   * Writes a delete file so that just these positions are deleted. It replaces this file's own, but
   * not those that other files share. A large one of format 2 stays, until the overlays on it have
   * cost as much to write as it would have.
   */
  public TableFile withDeletes(Table table, RoaringBitmap positions) {
    RoaringBitmap last =
        overlay != null
            ? overlay.positions.get()
            : deletes.size() == 1 ? new RoaringBitmap() : null;
    if (last != null && TableUtil.formatVersion(table) < 3) {
      RoaringBitmap news = RoaringBitmap.andNot(positions, deleted(table.io()));
      news.or(last);
      long base = positions.getLongCardinality() - news.getLongCardinality();
      long written = news.getLongCardinality() + (overlay == null ? 0 : overlay.written);
      if (base >= LEAST_BASE && written < base) {
        TableFile next =
            new TableFile(
                number,
                data,
                List.of(DeleteWriter.write(table, data, news), Iterables.getLast(deletes)),
                positions);
        next.overlay = new Overlay(new SoftReference<>(news), written);
        return next;
      }
    }
    DeleteFile merged = DeleteWriter.write(table, data, positions);
    List<DeleteFile> files = new ArrayList<>(List.of(merged));
    if (!ContentFileUtil.isDV(merged)) {
      deletes.stream().filter(file -> !ContentFileUtil.isFileScoped(file)).forEach(files::add);
    }
    return new TableFile(number, data, files, positions);
  }

  public long liveRows(FileIO io) {
    if (deletedCount < 0) {
      deletedCount = deleted(io).getLongCardinality();
    }
    return data.recordCount() - deletedCount;
  }

  /** The positions that the delete files cover. Not to be changed. */
  public RoaringBitmap deleted(FileIO io) {
    RoaringBitmap known = deleted.get();
    if (known != null) {
      return known;
    }
    RoaringBitmap loaded = new RoaringBitmap();
    if (!deletes.isEmpty()) {
      new BaseDeleteLoader(io::newInputFile, Threads.CALLER)
          .loadPositionDeletes(deletes, data.location())
          .forEach(position -> loaded.add(Math.toIntExact(position)));
    }
    deleted = new SoftReference<>(loaded);
    return loaded;
  }
}
