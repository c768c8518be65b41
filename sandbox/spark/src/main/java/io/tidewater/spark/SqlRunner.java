package io.tidewater.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Runs Spark SQL until its input ends. Each line names a file with one statement, and the answer
 * appears beside that file as JSON. Spark takes its settings from system properties.
 */
public final class SqlRunner {
  private SqlRunner() {}

  public static void main(String[] arguments) throws IOException {
    ObjectMapper json = new ObjectMapper();
    try (SparkSession spark = SparkSession.builder().getOrCreate();
        var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      for (String request; (request = requests.readLine()) != null; ) {
        Path draft = Path.of(request + ".draft");
        json.writeValue(draft.toFile(), answer(spark, Files.readString(Path.of(request))));
        Files.move(draft, Path.of(request + ".json"));
      }
    }
  }

  private static Map<String, Object> answer(SparkSession spark, String sql) {
    try {
      return Map.of("rows", spark.sql(sql).collectAsList().stream().map(SqlRunner::plain).toList());
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      return Map.of("error", e.toString());
    }
  }

  /** Single values become text, so that JSON's numbers round nothing. */
  private static @Nullable Object plain(@Nullable Object value) {
    return switch (value) {
      case null -> null;
      case Row row -> plain(row.toSeq());
      case scala.collection.Seq<?> items ->
          CollectionConverters.asJava(items).stream().map(SqlRunner::plain).toList();
      case scala.collection.Map<?, ?> map -> CollectionConverters.asJava(map);
      case byte[] bytes -> HexFormat.of().formatHex(bytes);
      default -> value.toString();
    };
  }
}
