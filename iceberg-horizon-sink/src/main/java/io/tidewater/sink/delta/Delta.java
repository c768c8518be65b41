package io.tidewater.sink.delta;

import io.tidewater.sink.files.TableFile;
import io.tidewater.sink.index.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.util.DeleteFileSet;

/** A table's files before and after one commit, and the index entries of the new rows. */
public final class Delta implements AutoCloseable {
  private final List<TableFile> before;
  private final List<TableFile> after;
  private final List<Run> keys;
  private final List<Integer> identity;
  private final boolean replacesAll;

  Delta(
      List<TableFile> before,
      List<TableFile> after,
      List<Run> keys,
      List<Integer> identity,
      boolean replacesAll) {
    this.before = before;
    this.after = after;
    this.keys = new ArrayList<>(keys);
    this.identity = identity;
    this.replacesAll = replacesAll;
  }

  /** One that only moves rows to other files. */
  public static Delta ofRewrite(List<TableFile> before, List<TableFile> after) {
    return new Delta(before, after, List.of(), List.of(), false);
  }

  public void addTo(RowDelta update) {
    addTo(update::addRows, update::removeRows, update::addDeletes, update::removeDeletes);
  }

  public void addTo(RewriteFiles update) {
    addTo(update::addFile, update::deleteFile, update::addFile, update::deleteFile);
  }

  private void addTo(
      Consumer<DataFile> addRows,
      Consumer<DataFile> removeRows,
      Consumer<DeleteFile> addDeletes,
      Consumer<DeleteFile> removeDeletes) {
    added().forEach(file -> addRows.accept(file.data()));
    without(before, after).forEach(file -> removeRows.accept(file.data()));
    Set<DeleteFile> old = deletes(before);
    Set<DeleteFile> kept = deletes(after);
    kept.stream().filter(file -> !old.contains(file)).forEach(addDeletes);
    old.stream().filter(file -> !kept.contains(file)).forEach(removeDeletes);
  }

  public List<TableFile> added() {
    return without(after, before);
  }

  List<TableFile> result() {
    return after;
  }

  List<Integer> identity() {
    return identity;
  }

  boolean replacesAll() {
    return replacesAll;
  }

  List<Run> takeKeys() {
    List<Run> taken = List.copyOf(keys);
    keys.clear();
    return taken;
  }

  private static List<TableFile> without(List<TableFile> files, List<TableFile> others) {
    Set<Integer> numbers = others.stream().map(TableFile::number).collect(Collectors.toSet());
    return files.stream().filter(file -> !numbers.contains(file.number())).toList();
  }

  private static Set<DeleteFile> deletes(List<TableFile> files) {
    return DeleteFileSet.of(files.stream().flatMap(file -> file.deletes().stream()).toList());
  }

  @Override
  public void close() {
    takeKeys().forEach(Run::close);
  }
}
