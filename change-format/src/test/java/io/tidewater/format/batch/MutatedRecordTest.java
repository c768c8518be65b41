package io.tidewater.format.batch;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdInputStream;
import com.google.common.io.Resources;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The build runs this module's tests with a small heap, so trusting a length fails them. */
class MutatedRecordTest {
  private static final int MUTANTS = 30_000;
  // The longest forms of Avro's numbers: the largest int and long, the least int, and 256 MiB.
  private static final List<byte[]> NUMBERS =
      Stream.of("feffffff0f", "feffffffffffffffff01", "ffffffff0f", "8080808002")
          .map(HexFormat.of()::parseHex)
          .toList();

  private final Random random = new Random(4);

  @BeforeAll
  static void theHeapIsCapped() {
    assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(96 << 20);
  }

  @Test
  void everyMutantOfARecordIsRefused() {
    byte[] record = BatchFormatTest.example();
    for (int i = 0; i < MUTANTS; i++) {
      byte[] mutant = mutate(record);
      assertThat(outcome(mutant))
          .as("mutant %s", i)
          .matches(Arrays.equals(mutant, record) ? "read" : "it.*");
    }
  }

  @Test
  void everyPrefixOfARecordIsRefused() {
    byte[] record = BatchFormatTest.example();
    for (int length = 0; length < record.length; length++) {
      assertThat(outcome(Arrays.copyOf(record, length)))
          .matches("it is (damaged or cut short|not a Tidewater batch)");
    }
  }

  /** Without a seal, a change to the header can go unnoticed; it must do no other harm. */
  @Test
  void mutantsOfAnUnsealedRecordAreReadOrRefused() throws IOException {
    byte[] record = Resources.toByteArray(Resources.getResource("batch-version-1.avro"));
    assertThat(IntStream.range(0, MUTANTS).mapToObj(i -> outcome(mutate(record))))
        .allMatch(outcome -> outcome.matches("read|it.*"))
        .contains("it is damaged or cut short");
  }

  /** As a faulty writer would make them, so that the mutations get past every checksum. */
  @Test
  void soundRecordsWithMutatedContentAreReadOrRefused() throws IOException {
    Container example = Container.read(BatchFormatTest.example());
    ByteBuffer block = example.block();
    byte[] content =
        new ZstdInputStream(
                new ByteArrayInputStream(block.array(), block.arrayOffset(), block.remaining()))
            .readAllBytes();
    Map<String, String> metadata =
        Map.of(
            BatchWriter.VERSION_KEY,
            "1",
            BatchWriter.ENVELOPE_KEY,
            example.text(BatchWriter.ENVELOPE_KEY));
    assertThat(
            IntStream.range(0, MUTANTS / 2)
                .mapToObj(i -> {
                  byte[] mutant = mutate(content);
                  Output datum = new Output();
                  datum.writeFixed(mutant, 0, mutant.length);
                  return outcome(Container.write("\"null\"", true, metadata, datum));
                }))
        .containsOnly("read", "it is damaged or cut short");
  }

  /** Any fault but the decoder's own, running out of memory included, is passed on. */
  private static String outcome(byte[] record) {
    try {
      BatchReader.envelope(record);
      new BatchReader().read(record);
      return "read";
    } catch (Unreadable e) {
      return e.getMessage();
    }
  }

  private byte[] mutate(byte[] original) {
    int at = random.nextInt(original.length);
    byte[] inserted = new byte[random.nextInt(1, 9)];
    random.nextBytes(inserted);
    int removed = Math.min(original.length - at, random.nextInt(1, 9));
    switch (random.nextInt(5)) {
      case 0 -> {
        inserted = new byte[] {(byte) (original[at] ^ (1 << random.nextInt(8)))};
        removed = 1;
      }
      case 1 -> {
        inserted = NUMBERS.get(random.nextInt(NUMBERS.size()));
        removed = 1;
      }
      case 2 -> inserted = new byte[0];
      case 3 -> removed = 0;
      default -> inserted = Arrays.copyOf(inserted, removed);
    }
    ByteArrayOutputStream mutant = new ByteArrayOutputStream();
    mutant.write(original, 0, at);
    mutant.writeBytes(inserted);
    mutant.write(original, at + removed, original.length - at - removed);
    byte[] bytes = mutant.toByteArray();
    return random.nextInt(4) == 0 ? mutate(bytes) : bytes;
  }
}
