package io.tidewater.trials.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.trials.soak.Ledger.Row;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LedgerTest {
  private static final Row FIRST = new Row(0, 7, 3);
  private static final Row SECOND = new Row(1, 13, 3);

  private final Ledger ledger = new Ledger(2, 10);

  @BeforeEach
  void passTheFirstCopy() {
    assertThat(ledger.fault(List.of(FIRST))).isEmpty();
    assertThat(ledger.fault(List.of(FIRST, SECOND))).isEmpty();
    assertThat(ledger.checked()).isOne();
  }

  @Test
  void noticesALostRowAndADoubledOne() {
    assertThat(ledger.fault(List.of(FIRST))).contains("it has 1 rows for 1 of 2 accounts");
    assertThat(ledger.fault(List.of(FIRST, FIRST))).contains("it has 2 rows for 1 of 2 accounts");
  }

  @Test
  void noticesHalfATransfer() {
    assertThat(ledger.fault(List.of(new Row(0, 5, 4), SECOND)))
        .contains("its total balance is 18, and not 20");
  }

  @Test
  void noticesAnOlderState() {
    assertThat(ledger.fault(List.of(new Row(0, 10, 2), new Row(1, 10, 2))))
        .contains("account 0 went back from version 3 to 2");
  }
}
