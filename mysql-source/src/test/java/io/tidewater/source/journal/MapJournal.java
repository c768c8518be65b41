package io.tidewater.source.journal;

import java.util.Map;

/** A journal in a map, which no other run ever claims. */
record MapJournal(Map<String, String> entries) implements Journal {
  @Override
  public Map<String, String> claim() {
    return entries;
  }

  @Override
  public void write(Map<String, String> written) {
    entries.putAll(written);
  }

  @Override
  public void close() {}
}
