package io.tidewater.source.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewater.format.TableName;
import io.tidewater.source.schema.ColumnDef;
import io.tidewater.source.schema.ColumnDef.Role;
import io.tidewater.source.schema.Key;
import io.tidewater.source.schema.TableDef;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementsTest {
  private static final TableName T = new TableName("db", "t");
  private static final TableDef TABLE =
      new TableDef(
          T,
          List.of(
              column(1, "id", "int"),
              column(2, "a", "varchar(9)"),
              column(3, "b", "decimal(6,2)"),
              column(4, "e", "enum('x','y')")),
          4,
          new Key(Key.PRIMARY, List.of("id"), List.of(false), false),
          List.of(),
          new TableDef.Options("innodb", "utf8mb4", ""));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ADD c INT, ADD d TEXT FIRST                              | 6:d 1:id 2:a 3:b 4:e 5:c
          ADD COLUMN (c INT, `d e` BLOB), DROP A                   | 1:id 3:b 4:e 5:c 6:d e
          RENAME COLUMN a TO b, RENAME COLUMN b TO a               | 1:id 2:b 3:a 4:e
          CHANGE a z VARCHAR(20) AFTER e, ADD a INT AFTER z        | 1:id 3:b 4:e 2:z 5:a
          MODIFY id BIGINT AFTER b, ALGORITHM=COPY, LOCK=SHARED    | 2:a 3:b 1:id 4:e
          /* , DROP a */ ADD c INT /*!80023 INVISIBLE */ -- , DROP b | 1:id 2:a 3:b 4:e 5:c
          ADD UNIQUE KEY u (a, b), ALTER a SET DEFAULT 'x, DROP b' | 1:id 2:a 3:b 4:e
          MODIFY b NUMERIC(9,2) NOT NULL, MODIFY e ENUM('z','y','x') | 1:id 2:a 3:b 4:e
          """)
  void followsColumnsByTheirIds(String clauses, String expected) {
    assertThat(
            alter(clauses, Session.STRICT).table().columns().stream()
                .map(column -> column.id() + ":" + column.name())
                .collect(Collectors.joining(" ")))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "MODIFY a VARCHAR(8)",
        "MODIFY a CHAR(9)",
        "MODIFY a VARCHAR(9) CHARSET latin1",
        "MODIFY b DECIMAL(7,3)",
        "MODIFY id INT UNSIGNED",
        "MODIFY id INT AUTO_INCREMENT",
        "MODIFY e ENUM('x')",
        "DROP id",
        "DROP PRIMARY KEY",
        "DROP INDEX `PRIMARY`",
        "DROP PARTITION p",
        "TRUNCATE PARTITION p",
        "CONVERT TO CHARACTER SET latin1",
        "ENGINE=BLACKHOLE",
        "IMPORT TABLESPACE",
        "ADD c INT AS (id + 1)",
        "ADD c DATETIME DEFAULT NOW()",
        "ADD c INT DEFAULT (RAND())",
        "ADD c INT DEFAULT 1.5",
        "ADD c TIMESTAMP DEFAULT '2020-01-01 00:00:00'",
        "ADD c SERIAL",
        "ADD c TEXT DEFAULT ''",
        "REORGANIZE PARTITION a INTO (PARTITION a VALUES IN (1))",
        "ADD FOREIGN KEY (id) REFERENCES p (id) ON DELETE SET NULL"
      })
  void leavesAnythingThatMayChangeValuesToACopy(String clauses) {
    assertThatThrownBy(() -> alter(clauses, Session.STRICT)).isInstanceOf(Unsure.class);
  }

  @Test
  void theFirstPlaceIsInDoubtBesideAGeneratedKey() {
    TableDef table =
        TABLE.withColumns(
            List.of(column(1, "id", "int"), column(2, "my_row_id", "bigint unsigned")));

    assertThatThrownBy(() ->
            ((Statement.Alter) parse("ALTER TABLE t ADD c INT FIRST", Session.STRICT))
                .applyTo(table))
        .hasMessageContaining("before my_row_id");
  }

  @Test
  void notNullIsInPlaceOnlyInStrictMode() {
    assertThatThrownBy(() -> alter("MODIFY a VARCHAR(9) NOT NULL", 0))
        .hasMessageContaining("may replace NULLs");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          INT DEFAULT -8                           | -8
          BIGINT UNSIGNED DEFAULT 18446744073709551615 | 18446744073709551615
          DECIMAL(5,2) DEFAULT '1.5'               | 1.50
          BOOL NOT NULL DEFAULT TRUE               | 1
          BIT(4) DEFAULT b'101'                    | 5
          VARCHAR(9) DEFAULT 'it''s\\t' "!"        | it's\t!
          ENUM('p','q') NOT NULL                   | p
          DATE NOT NULL                            | Invalid[text=0000-00-00]
          DATETIME(3) DEFAULT '1970-01-01 00:00:01.5' | 1500000
          TIME(2) DEFAULT '-100:00:00'             | -100:00:00.00
          """)
  void knowsAConstantDefault(String definition, String expected) {
    assertThat(alter("ADD c " + definition, Session.STRICT).fills().get(5)).hasToString(expected);
  }

  @Test
  void readsNamesAsTheSessionQuotedThem() {
    assertThat(parse("truncate \"d\"\"b\".`t``;`", Session.ANSI_QUOTES))
        .isEqualTo(new Statement.Truncate(new TableName("d\"b", "t`;")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "RENAME TABLE t TO x.u",
        "ALTER TABLE t RENAME TO x.u",
        "DROP TABLE IF EXISTS `t`,x.u /* generated by server */",
        "ALTER TABLE t EXCHANGE PARTITION p WITH TABLE x.u"
      })
  void findsBothTablesOfASwap(String sql) {
    assertThat(((Statement.Replace) parse(sql, 0)).tables())
        .containsExactlyInAnyOrder(T, new TableName("x", "u"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE DEFINER=`a`@`%` TRIGGER x BEFORE INSERT ON t FOR EACH ROW SET @a = 1",
            "ANALYZE TABLE t", "GRANT SELECT ON t TO u", "DROP VIEW t",
        "DROP /*!40005 TEMPORARY */ TABLE IF EXISTS t", "RENAME USER t TO u",
            "CREATE SPATIAL REFERENCE SYSTEM 5 NAME 't'", "ALTER DATABASE db CHARSET latin1"
      })
  void passesOverWhatChangesNoRow(String sql) {
    assertThat(parse(sql, 0)).isInstanceOf(Statement.Harmless.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"REPAIR TABLE 1st", "TRUNCATE db.1ST", "TRUNCATE /*!99999999999 */ 1st"})
  void suspectsTheTablesThatAnUnreadStatementMentions(String sql) {
    Predicate<TableName> suspects = ((Statement.Opaque) parse(sql, 0)).tables();

    assertThat(suspects).accepts(new TableName("db", "1st")).rejects(new TableName("db", "orders"));
  }

  private static Altered alter(String clauses, long sqlMode) {
    return ((Statement.Alter) parse("ALTER TABLE t " + clauses, sqlMode)).applyTo(TABLE);
  }

  private static Statement parse(String sql, long sqlMode) {
    return Statements.parse(
        sql, new Session("db", sqlMode, true, true, false, Set.of(), UnaryOperator.identity()));
  }

  private static ColumnDef column(int id, String name, String type) {
    return new ColumnDef(id, name, TypeSyntax.listed(type, "utf8mb4"), id > 1, Role.PLAIN, "");
  }
}
