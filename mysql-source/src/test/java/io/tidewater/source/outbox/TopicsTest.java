package io.tidewater.source.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.format.TableName;
import io.tidewater.source.journal.History;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TopicsTest {
  @Test
  void namesThatKafkaWouldConfuseStayApart() {
    Topics topics =
        new Topics("p", List.of(new History.Published(new TableName("a", "b_c"), "p.a.b_c", "g")));
    List<String> names =
        Stream.of(
                new TableName("a_b", "c"),
                new TableName("a", "b.c"),
                new TableName("a.b", "c"),
                new TableName("a", "b c"),
                new TableName("a", "é"),
                new TableName("a", "è"))
            .map(topics::assign)
            .toList();

    assertThat(names)
        .allMatch(name -> name.matches("p\\.\\w+\\.\\w+-[0-9a-f]{12}"))
        .doesNotHaveDuplicates();
    assertThat(topics.assign(new TableName("Shop", "order-lines"))).isEqualTo("p.Shop.order-lines");
  }
}
