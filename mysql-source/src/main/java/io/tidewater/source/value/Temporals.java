package io.tidewater.source.value;

import com.google.common.base.Strings;
import io.tidewater.format.Invalid;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;

/** Dates and times. They pass through no time zone and no calendar but the proleptic Gregorian. */
public final class Temporals {
  static final long MICROS_A_SECOND = 1_000_000;
  private static final long SECONDS_A_DAY = 86_400;

  private Temporals() {}

  public static Object date(int year, int month, int day) {
    return exists(year, month, day)
        ? (Object) (int) LocalDate.of(year, month, day).toEpochDay()
        : new Invalid(dateText(year, month, day));
  }

  public static Object dateTime(
      int year, int month, int day, int secondOfDay, int micros, int digits) {
    if (!exists(year, month, day)) {
      return new Invalid(dateTimeText(year, month, day, secondOfDay, micros, digits));
    }
    return (LocalDate.of(year, month, day).toEpochDay() * SECONDS_A_DAY + secondOfDay)
            * MICROS_A_SECOND
        + micros;
  }

  public static Object timestamp(long seconds, int micros, int digits) {
    return seconds == 0
        ? dateTime(0, 0, 0, 0, 0, digits)
        : (Object) (seconds * MICROS_A_SECOND + micros);
  }

  /** Takes MySQL's packed form: year and month, day, hour, minute, second, microsecond as bits. */
  public static Object packedDateTime(long packed, int digits) {
    long fields = packed >> 24;
    int months = (int) (fields >> 22);
    return dateTime(
        months / 13,
        months % 13,
        (int) (fields >> 17 & 31),
        secondOfDay(fields & 0x1FFFF),
        (int) (packed & 0xFFFFFF),
        digits);
  }

  /** Takes MySQL's packed form, which is negative for a negative time. */
  public static String packedTimeText(long packed, int digits) {
    long magnitude = Math.abs(packed);
    int seconds = secondOfDay(magnitude >> 24);
    return timeText(
        packed < 0,
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60,
        (int) (magnitude & 0xFFFFFF),
        digits);
  }

  public static String timeText(
      boolean negative, int hour, int minute, int second, int micros, int digits) {
    String text =
        (negative ? "-" : "") + padded(hour, 2) + ":" + padded(minute, 2) + ":" + padded(second, 2);
    return digits == 0 ? text : text + "." + padded(micros, 6).substring(0, digits);
  }

  /** A cell of DATETIME or TIMESTAMP as MySQL prints it, in UTC. */
  static String text(Object cell, int digits) {
    if (cell instanceof Invalid invalid) {
      return invalid.text();
    }
    LocalDateTime time = local((Long) cell);
    return dateTimeText(
        time.getYear(),
        time.getMonthValue(),
        time.getDayOfMonth(),
        time.toLocalTime().toSecondOfDay(),
        Math.floorMod((Long) cell, (int) MICROS_A_SECOND),
        digits);
  }

  /** Without the fraction of a second. */
  static LocalDateTime local(long micros) {
    return LocalDateTime.ofEpochSecond(Math.floorDiv(micros, MICROS_A_SECOND), 0, ZoneOffset.UTC);
  }

  private static int secondOfDay(long fields) {
    return (int) ((fields >> 12) * 3600 + (fields >> 6 & 63) * 60 + (fields & 63));
  }

  // MySQL admits a year 0, but does not count its days as other engines do.
  private static boolean exists(int year, int month, int day) {
    return year > 0
        && month > 0
        && month <= 12
        && day > 0
        && (day <= 28 || YearMonth.of(year, month).isValidDay(day));
  }

  private static String dateText(int year, int month, int day) {
    return padded(year, 4) + "-" + padded(month, 2) + "-" + padded(day, 2);
  }

  private static String dateTimeText(
      int year, int month, int day, int second, int micros, int digits) {
    return dateText(year, month, day)
        + " "
        + timeText(false, second / 3600, second / 60 % 60, second % 60, micros, digits);
  }

  private static String padded(int value, int width) {
    return Strings.padStart(Integer.toString(value), width, '0');
  }
}
