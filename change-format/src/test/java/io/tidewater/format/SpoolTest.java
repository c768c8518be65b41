package io.tidewater.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
  @Test
  void givesItemsBackInOrderAndLeavesNoFile(@TempDir Path directory) {
    List<Integer> sizes = List.of(0, 10, 70_000, 5, 200_000, 3);
    List<Integer> read = new ArrayList<>();
    try (Spool spool = new Spool(directory)) {
      sizes.forEach(size -> spool.add(new byte[size]));
      spool.forEach(item -> read.add(item.length));
    }
    assertThat(read).isEqualTo(sizes);
    assertThat(directory).isEmptyDirectory();
  }
}
