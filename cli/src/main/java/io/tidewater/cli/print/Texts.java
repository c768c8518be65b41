package io.tidewater.cli.print;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Numbers, times and tables as text. */
public final class Texts {
  private static final int BAR_WIDTH = 20;

  private Texts() {}

  public static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }

  public static String duration(double seconds) {
    long whole = Math.round(seconds);
    if (whole < 120) {
      return whole + " s";
    }
    return whole < 7200 ? whole / 60 + " min" : whole / 3600 + " h";
  }

  /** The total is an estimate, so unfinished work never shows as complete. */
  public static String bar(long done, long total) {
    int percent = total <= 0 ? 0 : (int) Math.min(99, done * 100 / total);
    return String.format(
        Locale.ROOT,
        "[%-" + BAR_WIDTH + "s] %2d%%",
        "#".repeat(percent * BAR_WIDTH / 100),
        percent);
  }

  /** Lines up rows of equal length. */
  public static String grid(String indent, List<List<String>> rows) {
    int[] widths =
        IntStream.range(0, rows.get(0).size())
            .map(i -> rows.stream().mapToInt(row -> row.get(i).length()).max().orElseThrow())
            .toArray();
    return rows.stream()
        .map(row ->
            IntStream.range(0, widths.length)
                .mapToObj(i -> Strings.padEnd(row.get(i), widths[i], ' '))
                .collect(joining("  ", indent, ""))
                .stripTrailing())
        .collect(joining("\n"));
  }
}
