package io.tidewater.sandbox.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LocalMysqldTest {
  @Test
  void acceptsOnlyMySqlOfTheWantedVersion() {
    String mysql = "mysqld  Ver 8.4.21 for Linux on x86_64 (MySQL Community Server - GPL)";

    assertThat(List.of("8", "8.4", "8.4.21"))
        .allMatch(version -> LocalMysqld.isMySql(mysql, version));
    assertThat(List.of("8.0", "8.4.2", "4", "9"))
        .noneMatch(version -> LocalMysqld.isMySql(mysql, version));
    assertThat(LocalMysqld.isMySql("mysqld  Ver 10.11.6-MariaDB for Linux", "10")).isFalse();
  }
}
