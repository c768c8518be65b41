package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.mysql.Session;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Checks what the other tests take for granted about the servers. */
@ExtendWith(SharedSandbox.class)
class SandboxIT {
  @Test
  void mysqlKeepsItsDataAndDaylightSavingOverARestart(Sandbox sandbox) {
    try (Session before = sandbox.mysql().session()) {
      before.execute("CREATE DATABASE kept; CREATE TABLE kept.t (id INT PRIMARY KEY)");
    }

    sandbox.mysql().restart();

    try (Session after = sandbox.mysql().session()) {
      assertThat(after.tables("kept")).containsExactly("t");
      assertThat(localTime(after, "2025-01-01")).isEqualTo("10:30");
      assertThat(localTime(after, "2025-07-01")).isEqualTo("09:30");
    }
  }

  @Test
  void sourceUserHasOnlyThreePrivileges(Sandbox sandbox) {
    try (Session mysql = sandbox.mysql().session()) {
      assertThat(mysql.strings("SHOW GRANTS FOR " + sandbox.sourceConfig().get("database.user")))
          .singleElement()
          .asString()
          .startsWith("GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO");
    }
  }

  private static String localTime(Session mysql, String utc) {
    return mysql
        .strings("SELECT DATE_FORMAT(CONVERT_TZ(?, '+00:00', @@time_zone), '%H:%i')", utc)
        .get(0);
  }
}
