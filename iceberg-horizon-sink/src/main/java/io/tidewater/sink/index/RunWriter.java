package io.tidewater.sink.index;

import com.google.common.collect.Lists;
import io.tidewater.format.TemporaryFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a run from entries in order. A large run goes to a file that has no name once mapped. */
public final class RunWriter implements AutoCloseable {
  private static final int HEAP_ENTRIES = 4096;
  // Keeps a mapping under 2 GB.
  private static final int SEGMENTS_A_MAPPING = 2048;

  private final Path directory;
  private final List<Segment> segments = new ArrayList<>();
  private long[] entries = new long[64 * Run.WIDTH];
  private int count;
  private @Nullable FileChannel file;
  private long size;

  public RunWriter(Path directory) {
    this.directory = directory;
  }

  public void add(long high, long low, long value) {
    if (count == Segment.ENTRIES) {
      spill();
    } else if (count * Run.WIDTH == entries.length) {
      entries = Arrays.copyOf(entries, entries.length * 4);
    }
    int at = count++ * Run.WIDTH;
    entries[at] = high;
    entries[at + 1] = low;
    entries[at + 2] = value;
    size++;
  }

  public Run finish() {
    if (size <= HEAP_ENTRIES) {
      return new Run(size == 0 ? List.of() : List.of(new Segment(entries, count)), List.of(), size);
    }
    FileChannel written = spill();
    List<MappedByteBuffer> mappings = new ArrayList<>();
    long start = 0;
    for (List<Segment> group : Lists.partition(segments, SEGMENTS_A_MAPPING)) {
      int length = group.stream().mapToInt(Segment::size).sum();
      MappedByteBuffer mapping;
      try {
        mapping = written.map(FileChannel.MapMode.READ_ONLY, start, length);
      } catch (IOException e) {
        throw TemporaryFiles.failure(directory, e);
      }
      int at = 0;
      for (Segment segment : group) {
        segment.attach(mapping.slice(at, segment.size()));
        at += segment.size();
      }
      mappings.add(mapping);
      start += length;
    }
    return new Run(segments, mappings, size);
  }

  private FileChannel spill() {
    Segment segment = new Segment(entries, count);
    segments.add(segment);
    count = 0;
    try {
      FileChannel open = file == null ? TemporaryFiles.open(directory) : file;
      file = open;
      for (ByteBuffer bytes = segment.detach(); bytes.hasRemaining(); ) {
        open.write(bytes);
      }
      return open;
    } catch (IOException e) {
      throw TemporaryFiles.failure(directory, e);
    }
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw TemporaryFiles.failure(directory, e);
    }
  }
}
