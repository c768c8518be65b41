package io.tidewater.source.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import io.tidewater.format.TableName;
import io.tidewater.source.binlog.Coordinates;
import io.tidewater.source.binlog.Gtids;
import io.tidewater.source.binlog.Landmark;
import io.tidewater.source.schema.ColumnDef;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.schema.ForeignKey;
import io.tidewater.source.schema.Key;
import io.tidewater.source.schema.Lineage;
import io.tidewater.source.schema.TableDef;
import io.tidewater.source.value.RowMapping;
import io.tidewater.source.value.TypeOptions;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Reads the keys and values of a real history topic. Never write that file anew: add another. */
class StoredJournalTest {
  private static final String STREAM = "82eec33e-113f-4522-a770-8933d7953b85";
  private static final String SERVER = "7ee3ab8d-0697-11f2-a1d8-02fc00000001";
  private static final String GENERATION = "38b07c39-c21e-484e-8a23-881c60644cb3";
  private static final String LINEAGE = "17d5339169091cde33432592";
  private static final TableName ORDERS = new TableName("shop", "orders");
  private static final TableName CUSTOMERS = new TableName("shop", "customers");

  private final Map<String, String> entries = new HashMap<>();

  @BeforeEach
  void load() throws IOException {
    String prefix = KafkaJournal.keyPrefix("shop-source");
    for (String line : Resources.readLines(Resources.getResource("journal-version-1.tsv"), UTF_8)) {
      List<String> record = Splitter.on('\t').splitToList(line);
      assertThat(record.get(0)).startsWith(prefix);
      entries.put(record.get(0).substring(prefix.length()), record.get(1));
    }
  }

  @Test
  void tellsWhatWasSent() {
    History history = history();

    assertThat(Gtids.text(history.sent(STREAM))).isEqualTo(SERVER + ":1-11089");
    assertThat(history.sent(STREAM).last(Coordinates.origin(SERVER))).isEqualTo(1099524455550L);
    assertThat(history.landmark(STREAM)).contains(new Landmark(SERVER, 1099524454595L, 107312));
    assertThat(history.published())
        .containsExactly(new History.Published(ORDERS, "shop.shop.orders", GENERATION));
    assertThat(history.published(ORDERS)).contains(history.published().get(0));
  }

  @Test
  void mayLackALandmark() {
    entries.remove("landmark");

    assertThat(history().landmark(STREAM)).isEmpty();
  }

  @Test
  void hasTheDefinitions() {
    Lineage lineage = history().lineage(LINEAGE).orElseThrow();
    TableDef orders = lineage.table();

    assertThat(lineage.tables()).extracting(TableDef::name).containsExactly(ORDERS, CUSTOMERS);
    assertThat(orders.key()).isEqualTo(new Key("PRIMARY", List.of("id"), List.of(true), false));
    assertThat(orders.column("total"))
        .isEqualTo(
            new ColumnDef(
                4,
                "total",
                new ColumnType(ColumnType.Kind.DECIMAL, false, 9, 2, "", List.of()),
                true,
                ColumnDef.Role.INPUT,
                "In euros"));
    assertThat(orders.column("state").type().labels())
        .containsExactly(new ColumnType.Label("new", true), new ColumnType.Label("paid", true));
    assertThat(orders.foreignKeys())
        .containsExactly(
            new ForeignKey(
                "buyer",
                List.of("customer"),
                CUSTOMERS,
                List.of("id"),
                ForeignKey.Action.CASCADE,
                ForeignKey.Action.SET_NULL));
    assertThat(orders.options()).isEqualTo(new TableDef.Options("innodb", "utf8mb4", "Orders"));
  }

  /** Another key or fingerprint would copy every table again after an upgrade. */
  @Test
  void letsTheLastRunsTableGoOn() {
    History history = history();
    Checkpoint run = history.lastRun().orElseThrow();
    Lineage lineage = history.lineage(LINEAGE).orElseThrow();
    String fingerprint = new RowMapping(lineage.table(), TypeOptions.DEFAULTS).fingerprint();

    assertThat(run.stream()).isEqualTo(STREAM);
    assertThat(run.tables())
        .extracting(Checkpoint.Table::streaming)
        .containsExactly(
            new Checkpoint.Streaming(GENERATION, history.store(lineage), fingerprint, null, false));
  }

  private History history() {
    return new History(new MapJournal(entries));
  }
}
