package io.tidewater.sandbox.horizon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewater.sandbox.catalog.Minio;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.io.OutputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VendedCredentialsTest {
  @Test
  void credentialsWriteTheirOwnTableOnlyCannotDeleteAndExpire(@TempDir Path directory)
      throws Exception {
    try (Minio minio = new Minio(directory.resolve("minio"), directory.resolve("minio.log"));
        TestHorizon test = new TestHorizon(directory, minio.createWarehouse())) {
      Table table = test.table();
      DataFile file = TestHorizon.write(table);
      table.newAppend().appendFile(file).commit();
      OutputFile outside = table.io().newOutputFile(table.location() + "-other/file");

      assertThat(IcebergGenerics.read(table).build()).hasSize(1);
      assertThatThrownBy(() -> table.io().deleteFile(file.location())).hasMessageContaining("403");
      assertThatThrownBy(() -> outside.createOrOverwrite().close()).hasMessageContaining("403");
      assertThat(
              test.call("GET", "/v1/LAKE/namespaces/db/tables/t/credentials", "")
                  .body()
                  .at("/storage-credentials/0/config")
                  .fieldNames())
          .toIterable()
          .containsExactlyInAnyOrder(
              "s3.access-key-id", "s3.secret-access-key", "s3.session-token", "expiration-time");

      test.horizon.schema("db").storageCredentialsLast(Duration.ZERO);
      OutputFile late = test.table().io().newOutputFile(table.location() + "/late");
      assertThatThrownBy(() -> late.createOrOverwrite().close())
          .hasMessageContaining("ExpiredToken");
    }
  }
}
