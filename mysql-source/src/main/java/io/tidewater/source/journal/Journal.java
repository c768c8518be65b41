package io.tidewater.source.journal;

import java.util.Map;

/** A small durable map that only the newest run of a source can write to. */
public interface Journal extends AutoCloseable {
  /** Shuts all earlier runs out, and returns the entries. */
  Map<String, String> claim();

  /** Returns once the entries are durable, and throws if a newer run has claimed the journal. */
  void write(Map<String, String> entries);

  @Override
  void close();
}
