package io.tidewater.sink.tables;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;

/**
 * Columns to partition or sort by, as in {@code day(placed), bucket(id, 16) desc}.
 *
 * @param setting the key that gave them, or empty if none did
 * @param strict they were given for this very table, which must then have the columns
 */
public record Terms(String setting, List<Term> terms, boolean strict) {
  private static final Pattern TERM =
      Pattern.compile(
          "(?is)(?:(?<transform>identity|year|month|day|hour|bucket|truncate)s?\\s*\\((?<arguments>.+)\\)|(?<column>[^()]+?))(?:\\s+(?<direction>asc|desc))?(?:\\s+nulls\\s+(?<nulls>first|last))?");

  /** One column with what is made of it. */
  public record Term(
      String column, Transform<?, ?> transform, SortDirection direction, NullOrder nulls) {}

  static Terms parse(String setting, String text, boolean strict) {
    return text.isEmpty()
        ? new Terms("", List.of(), false)
        : new Terms(
            setting,
            text.equalsIgnoreCase("none")
                ? List.of()
                : Splitter.onPattern(",(?![^(]*\\))")
                    .trimResults()
                    .omitEmptyStrings()
                    .splitToStream(text)
                    .map(Terms::term)
                    .toList(),
            strict);
  }

  /** If not, the table keeps what it has. */
  public boolean isGiven() {
    return !setting.isEmpty();
  }

  private static Term term(String text) {
    Matcher parts = TERM.matcher(text);
    checkArgument(parts.matches());
    String transform =
        Objects.requireNonNullElse(parts.group("transform"), "identity").toLowerCase(Locale.ROOT);
    List<String> arguments =
        new ArrayList<>(
            Splitter.on(',')
                .trimResults()
                .splitToList(
                    Objects.requireNonNullElse(parts.group("arguments"), parts.group("column"))));
    if (transform.equals("bucket") || transform.equals("truncate")) {
      // Spark has the number first, and Apache's sink has it last.
      checkArgument(arguments.size() == 2);
      int width =
          Integer.parseInt(arguments.remove(Ints.tryParse(arguments.get(1)) == null ? 0 : 1));
      checkArgument(width > 0);
      transform += "[" + width + "]";
    }
    checkArgument(arguments.size() == 1);
    boolean descending = "desc".equalsIgnoreCase(parts.group("direction"));
    boolean nullsLast =
        parts.group("nulls") == null ? descending : parts.group("nulls").equalsIgnoreCase("last");
    return new Term(
        CharMatcher.anyOf("`\"").trimFrom(arguments.get(0)),
        Transforms.fromString(transform),
        descending ? SortDirection.DESC : SortDirection.ASC,
        nullsLast ? NullOrder.NULLS_LAST : NullOrder.NULLS_FIRST);
  }
}
