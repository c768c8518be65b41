package io.tidewater.format;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.google.common.base.Enums;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import io.tidewater.format.SourceStatus.State;
import io.tidewater.format.SourceStatus.Table;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A status as a header with the version, and then JSON in zstd. */
final class StatusCodec {
  private static final byte[] HEADER = "tidewater-status 1\n".getBytes(US_ASCII);
  private static final int MAX_JSON_BYTES = 64 << 20;

  @JsonIgnoreProperties(ignoreUnknown = true)
  private record Stored(
      long sentMillis, Position position, long behindMillis, String prefix, List<Row> tables) {}

  /** A topic that is the prefix and the table's name is null, since every status repeats it. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  private record Row(
      String database,
      String table,
      @Nullable String topic,
      String state,
      String reason,
      long copiedRows,
      long estimatedRows,
      long secondsLeft,
      @JsonInclude(JsonInclude.Include.NON_NULL) SourceStatus.@Nullable Sync sync) {}

  private StatusCodec() {}

  static byte[] write(SourceStatus status) {
    String prefix =
        status.tables().stream()
            .filter(table -> table.topic().endsWith(table.name().toString()))
            .map(StatusCodec::prefixOf)
            .findFirst()
            .orElse("");
    Stored stored =
        new Stored(
            status.sentMillis(),
            status.position(),
            status.behindMillis(),
            prefix,
            status.tables().stream().map(table -> row(table, prefix)).toList());
    return Bytes.concat(HEADER, Zstd.compress(Json.write(stored).getBytes(UTF_8)));
  }

  static Optional<SourceStatus> read(byte @Nullable [] value) {
    if (value == null || !Arrays.equals(HEADER, Arrays.copyOf(value, HEADER.length))) {
      return Optional.empty();
    }
    try (InputStream zstd =
        new ZstdInputStreamNoFinalizer(
            new ByteArrayInputStream(value, HEADER.length, value.length))) {
      Stored stored =
          Json.read(
              new String(ByteStreams.limit(zstd, MAX_JSON_BYTES).readAllBytes(), UTF_8),
              Stored.class);
      return Optional.of(
          new SourceStatus(
              stored.sentMillis,
              requireNonNull(stored.position),
              stored.behindMillis,
              stored.tables.stream().map(row -> table(row, stored.prefix)).toList()));
    } catch (IOException | RuntimeException damaged) {
      return Optional.empty();
    }
  }

  private static String prefixOf(Table table) {
    return table.topic().substring(0, table.topic().length() - table.name().toString().length());
  }

  private static Row row(Table table, String prefix) {
    return new Row(
        table.name().database(),
        table.name().table(),
        table.topic().equals(prefix + table.name()) ? null : table.topic(),
        table.state().name(),
        table.reason(),
        table.copiedRows(),
        table.estimatedRows(),
        table.secondsLeft(),
        table.sync());
  }

  private static Table table(Row row, String prefix) {
    TableName name = new TableName(requireNonNull(row.database), requireNonNull(row.table));
    return new Table(
        name,
        Objects.requireNonNullElse(row.topic, prefix + name),
        // A state that a later source adds must not pass for streaming.
        Enums.getIfPresent(State.class, row.state).or(State.WAITING),
        requireNonNull(row.reason),
        row.copiedRows,
        row.estimatedRows,
        row.secondsLeft,
        row.sync);
  }
}
