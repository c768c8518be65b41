package io.tidewater.format.rows;

import io.tidewater.format.Mark;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a record stands among those that its batch became. Every record has this in a header. */
public record RowPlace(Mark batch, int index) {
  public static final String HEADER = "tidewater.row";

  private static final Pattern TEXT = Pattern.compile("m(\\d{1,18})\\.(\\d{1,18})\\.(\\d{1,9})");

  /** It starts with a letter, so that Connect's header converter takes it for text. */
  public String toText() {
    return "m" + batch.epoch() + "." + batch.sequence() + "." + index;
  }

  public static Optional<RowPlace> fromText(String text) {
    Matcher parts = TEXT.matcher(text);
    return parts.matches()
        ? Optional.of(
            new RowPlace(
                new Mark(Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2))),
                Integer.parseInt(parts.group(3))))
        : Optional.empty();
  }
}
