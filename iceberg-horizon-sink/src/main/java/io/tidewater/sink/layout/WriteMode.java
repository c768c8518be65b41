package io.tidewater.sink.layout;

import java.util.Locale;
import java.util.Optional;

/** What becomes of a row that MySQL changes or deletes. */
public enum WriteMode {
  MIRROR,
  SOFT_DELETE,
  HISTORY,
  APPEND;

  /** Takes any case, and empty for the default. */
  public static WriteMode parse(String text) {
    return text.isEmpty() ? MIRROR : valueOf(text.toUpperCase(Locale.ROOT).replaceAll("[- ]", "_"));
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The column that tells the current rows from the past. */
  public Optional<Added> state() {
    return Optional.ofNullable(
        switch (this) {
          case MIRROR -> null;
          case SOFT_DELETE -> Added.DELETED;
          case HISTORY -> Added.VALID_TO;
          case APPEND -> Added.SEQ;
        });
  }
}
