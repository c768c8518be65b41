package io.tidewater.source.binlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidewater.source.ddl.Session;
import io.tidewater.source.ddl.Statement;
import io.tidewater.source.ddl.Statements;
import io.tidewater.source.value.Charsets;
import io.tidewater.source.value.Numbers;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.function.UnaryOperator;

/** An event that carries a statement, with the settings of its session. */
final class Query {
  private static final int USED_TEMPORARY_TABLES = 4;
  private static final int TOO_MANY_DATABASES = 254;
  private static final int LOAD_HEADER_BYTES = 13;
  private static final ByteBuffer BEGIN = ByteBuffer.wrap("BEGIN".getBytes(US_ASCII));

  private final boolean temporaryTables;
  private final ByteBuffer variables;
  private final ByteBuffer database;
  private final ByteBuffer text;
  private final Set<String> updated = new HashSet<>();
  private long sqlMode;
  private int clientCollation;
  private int connectionCollation;
  private boolean explicitTimestampDefaults = true;

  Query(ByteBuffer in, int flags, boolean loadData) {
    this.temporaryTables = (flags & USED_TEMPORARY_TABLES) != 0;
    in.getLong(); // The thread, and the time taken.
    int databaseBytes = in.get() & 0xFF;
    in.getShort(); // The error code.
    int variableBytes = in.getChar();
    in.position(in.position() + (loadData ? LOAD_HEADER_BYTES : 0));
    this.variables = Numbers.slice(in, variableBytes);
    this.database = Numbers.slice(in, databaseBytes);
    in.get();
    this.text = in.slice();
  }

  boolean isBegin() {
    return text.equals(BEGIN);
  }

  /** Good for the statements that the server words itself, which are ASCII. */
  String start() {
    return ISO_8859_1.decode(text.slice(0, Math.min(text.remaining(), 300))).toString();
  }

  Statement parse(Charsets charsets, UnaryOperator<String> names) {
    readVariables(names);
    byte[] bytes = Numbers.bytes(text.duplicate(), text.remaining());
    String sql = new String(bytes, UTF_8);
    boolean exact = true;
    if (!Charsets.isAscii(sql)) {
      String client = charsets.ofCollation(clientCollation);
      sql = new String(charsets.toUtf8(client).apply(bytes), UTF_8);
      exact =
          client.equals("utf8mb4")
              && charsets.ofCollation(connectionCollation).equals(client)
              && !sql.contains("\uFFFD");
    }
    return Statements.parse(
        sql,
        new Session(
            UTF_8.decode(database.duplicate()).toString(),
            sqlMode,
            explicitTimestampDefaults,
            exact,
            temporaryTables,
            updated,
            names));
  }

  private void readVariables(UnaryOperator<String> names) {
    ByteBuffer in = variables.rewind();
    while (in.hasRemaining()) {
      switch (in.get()) {
        case 1 -> sqlMode = in.getLong();
        case 4 -> {
          clientCollation = in.getChar();
          connectionCollation = in.getChar();
          in.getChar();
        }
        case 12 -> {
          int count = in.get() & 0xFF;
          for (int i = 0; count != TOO_MANY_DATABASES && i < count; i++) {
            ByteArrayOutputStream name = new ByteArrayOutputStream();
            for (byte next; (next = in.get()) != 0; ) {
              name.write(next);
            }
            updated.add(names.apply(name.toString(UTF_8)));
          }
        }
        case 16 -> explicitTimestampDefaults = in.get() != 0;
        case 19, 20 -> in.get();
        case 7, 8, 18 -> in.getShort();
        case 13 -> Numbers.bytes(in, 3);
        case 0, 3, 10 -> in.getInt();
        case 9, 17 -> in.getLong();
        case 5, 6 -> Numbers.bytes(in, in.get() & 0xFF);
        case 11 -> {
          Numbers.bytes(in, in.get() & 0xFF);
          Numbers.bytes(in, in.get() & 0xFF);
        }
        default -> in.position(in.limit()); // Newer than all that is needed here, and so after it.
      }
    }
  }
}
