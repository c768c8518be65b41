package io.tidewater.sandbox.horizon;

import static io.tidewater.sandbox.horizon.TestHorizon.SCHEMA;
import static io.tidewater.sandbox.horizon.TestHorizon.TABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewater.sandbox.catalog.Warehouse;
import io.tidewater.sandbox.horizon.calls.Call;
import io.tidewater.sandbox.horizon.calls.Fault;
import io.tidewater.sandbox.horizon.calls.Injection;
import io.tidewater.sandbox.horizon.calls.Operation;
import io.tidewater.sandbox.horizon.calls.Reply;
import io.tidewater.sandbox.horizon.rules.SchemaSettings;
import io.tidewater.sandbox.process.Await;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesTest {
  private static final String TABLES = "/v1/LAKE/namespaces/db/tables";
  private static final Predicate<Call> COMMITS = Call.in("db", Operation.COMMIT);

  @AutoClose TestHorizon test;

  @BeforeEach
  void start(@TempDir Path directory) {
    test = new TestHorizon(directory, Warehouse.local(directory));
  }

  @ParameterizedTest(name = "{1} {2} {3}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          404 | GET  | /v1/config?warehouse=lake         | {}
          404 | GET  | /v1/OTHER/namespaces              | {}
          400 | POST | /v1/LAKE/namespaces               | {'namespace': ['db', 'child']}
          403 | POST | /v1/LAKE/namespaces/db/properties | {}
          403 | GET  | /v1/LAKE/namespaces/db/views      | {}
          403 | POST | /v1/LAKE/namespaces/db/register   | {}
          403 | POST | /v1/LAKE/transactions/commit      | {}
          404 | GET  | /v1/LAKE/namespaces/db/tables/T   | {}
          """)
  void refusesWhatHorizonRefuses(int status, String method, String path, String body)
      throws Exception {
    Reply reply = test.call(method, path, body);

    assertThat(reply.status()).isEqualTo(status);
    assertThat(reply.body().path("error").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("message", "type", "code");
  }

  @Test
  void choosesTheLocationAndRefusesOtherWaysToCreate() {
    TableIdentifier id = TableIdentifier.of("db", "a/ü b");
    SchemaSettings settings = test.horizon.schema("db");
    Catalog.TableBuilder builder = test.client.buildTable(TableIdentifier.of("db", "u"), SCHEMA);

    assertThat(test.client.createTable(id, SCHEMA).location()).matches(".*/LAKE/db/a___b\\.\\w{8}");
    assertThat(test.client.loadTable(id).properties()).containsKey("created-at");
    assertThatThrownBy(builder::createTransaction).hasMessageContaining("location");
    settings.addNativeTable("u");
    assertThatThrownBy(builder::create).isInstanceOf(ServiceFailureException.class);
    assertThatThrownBy(builder.withLocation("/elsewhere")::create).hasMessageContaining("location");
    settings.unsetVolume();
    assertThatThrownBy(builder::create).isInstanceOf(ForbiddenException.class);
  }

  @Test
  void refusesTagsRollbackUpgradesMovesAndReservedNames() throws Exception {
    Table direct = test.direct.loadTable(TABLE);
    direct.newAppend().commit();
    long first = direct.currentSnapshot().snapshotId();
    direct.newAppend().commit();
    Table table = test.table();

    assertThatThrownBy(table.manageSnapshots().createTag("v1", first)::commit)
        .hasMessageContaining("Tags");
    assertThatThrownBy(table.manageSnapshots().rollbackTo(first)::commit)
        .hasMessageContaining("Rollback");
    assertThatThrownBy(table.updateLocation().setLocation("/elsewhere")::commit)
        .hasMessageContaining("location");
    assertThatThrownBy(table.updateSchema().addColumn("CURRENT_DATE", Types.DateType.get())::commit)
        .hasMessageContaining("CURRENT_DATE");
    assertThatThrownBy(
            table.updateProperties().set(TableProperties.MIN_SNAPSHOTS_TO_KEEP, "5")::commit)
        .hasMessageContaining("not supported");
    assertThat(commit("{'action': 'upgrade-format-version', 'format-version': 2}")).isEqualTo(400);
  }

  @Test
  void refusesCommitsThatComeTooSoonWithBothStatuses() throws Exception {
    Set<Integer> statuses = new HashSet<>();
    int landed = 0;
    for (int i = 0; i < 100 && statuses.size() < 3; i++) {
      int status = commit("{'action': 'set-properties', 'updates': {'key" + i + "': ''}}");
      statuses.add(status);
      landed += status == 200 ? 1 : 0;
    }

    assertThat(statuses).containsExactlyInAnyOrder(200, 409, 500);
    assertThat(test.table().properties().keySet())
        .filteredOn(key -> key.startsWith("key"))
        .hasSize(landed);
  }

  @Test
  void refusesManifestsThatDoNotMatchTheirFiles() throws IOException {
    Table table = test.table();
    DataFile file = TestHorizon.write(table);
    ByteBuffer padded = ByteBuffer.wrap(new byte[] {0, 0, 0, (byte) 150});
    ByteBuffer eight = Conversions.toByteBuffer(Types.IntegerType.get(), 8);

    assertRefused(file, new Metrics(2L, null, null, null, null), "counts");
    assertRefused(file, new Metrics(1L, null, null, Map.of(2, 1L), null), "counts");
    assertRefused(file, new Metrics(1L, null, null, null, null, Map.of(2, padded), null), "bounds");
    assertRefused(file, new Metrics(1L, null, null, null, null, Map.of(1, eight), null), "bounds");
    DeleteFile equality =
        FileMetadata.deleteFileBuilder(table.spec())
            .ofEqualityDeletes(1)
            .withPath(file.location())
            .withFileSizeInBytes(file.fileSizeInBytes())
            .withRecordCount(1)
            .build();
    assertThatThrownBy(table.newRowDelta().addDeletes(equality)::commit)
        .hasMessageContaining("Equality deletes");
    test.direct.loadTable(TABLE).newAppend().appendFile(file).commit();
    assertThatThrownBy(test.table().newFastAppend().appendFile(file)::commit)
        .hasMessageContaining("Duplicate");

    table.newAppend().appendFile(TestHorizon.write(table)).commit();
    assertThat(table.currentSnapshot().summary()).containsEntry("total-records", "2");
  }

  @Test
  void dropsCustomStateWhenToldTo() {
    test.direct.loadTable(TABLE).updateProperties().set("mine", "1").commit();
    test.horizon.schema("db").dropCustomState(true);

    test.table().newAppend().set("mine", "2").commit();

    assertThat(test.table().properties()).doesNotContainKey("mine").isNotEmpty();
    assertThat(test.table().currentSnapshot().summary())
        .doesNotContainKey("mine")
        .containsKey("total-records");
  }

  @Test
  void landsACommitAfterItsClientWasCutOff() {
    try (Injection late = test.horizon.faults().once(COMMITS, Fault.landLate(Fault.drop()))) {
      assertThatThrownBy(test.table().updateProperties().set("late", "1")::commit)
          .isInstanceOf(RESTException.class);
      assertThat(test.table().properties()).doesNotContainKey("late");

      late.release();
      Await.until("the landing", Duration.ofMinutes(1), () -> late.finished() == 1);
    }
    assertThat(test.table().properties()).containsKey("late");
    assertThat(test.horizon.calls().count(COMMITS)).isOne();
  }

  @Test
  void answersARenameAsHorizonDoes() throws Exception {
    Reply reply =
        test.call(
            "POST",
            "/v1/LAKE/tables/rename",
            "{'source': {'namespace': ['db'], 'name': 't'},"
                + " 'destination': {'namespace': ['db'], 'name': 'u'}}");

    assertThat(reply).isEqualTo(Reply.ok("NO_CONTENT"));
    assertThat(test.client.tableExists(TableIdentifier.of("db", "u"))).isTrue();
  }

  private void assertRefused(DataFile file, Metrics metrics, String reason) {
    DataFile wrong =
        DataFiles.builder(PartitionSpec.unpartitioned()).copy(file).withMetrics(metrics).build();
    assertThatThrownBy(test.table().newAppend().appendFile(wrong)::commit)
        .isInstanceOf(BadRequestException.class)
        .hasMessageContaining(reason);
  }

  private int commit(String update) throws Exception {
    return test.call("POST", TABLES + "/t", "{'requirements': [], 'updates': [" + update + "]}")
        .status();
  }
}
