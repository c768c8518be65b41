package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.format.Json;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.mysql.MySqlServer;
import io.tidewater.sandbox.pipeline.Pipeline;
import io.tidewater.sink.stream.Progress;
import java.time.Duration;
import org.apache.iceberg.Table;

/** A pipeline under a small bank's writes, with an operator's cures and the checks at the end. */
final class Drill implements AutoCloseable {
  static final String PROGRESS = "tidewater.progress";

  private final Sandbox sandbox;
  private final Pipeline pipeline;
  private final Bank bank;
  private String firstGeneration = "";

  Drill(Sandbox sandbox, String label) {
    this(sandbox, sandbox.mysql(), label);
  }

  Drill(Sandbox sandbox, MySqlServer mysql, String label) {
    this.sandbox = sandbox;
    this.pipeline =
        Pipeline.fresh(sandbox, mysql, label)
            .patience(Duration.ofMinutes(3))
            .sink("tasks.max", "1")
            .sink("commit.interval.ms", "2000");
    this.bank = Bank.small(mysql, pipeline);
  }

  Pipeline pipeline() {
    return pipeline;
  }

  Bank bank() {
    return bank;
  }

  Table table() {
    return Observed.table(pipeline, Bank.TABLE);
  }

  TableTopic topic() {
    return new TableTopic(sandbox.broker(), pipeline, Bank.TABLE);
  }

  Progress progress() {
    return Json.read(table().properties().get(PROGRESS), Progress.class);
  }

  /** Deploys, and waits until the copy has ended and the source has stored that. */
  void start() {
    pipeline.deploy();
    bank.awaitCopy();
    awaitOffset();
    firstGeneration = progress().generation();
  }

  void awaitOffset() {
    OperatorIT.awaitOffset(sandbox, pipeline);
  }

  /** Stops the source, and waits until the sink has committed all that it sent. */
  void drain() {
    pipeline.stopSource();
    long end = topic().end();
    pipeline.await("the sink to catch up", () -> progress().offset() >= end);
  }

  /** Stops the sink, and waits until there are records that the source will not send again. */
  void leaveRecordsUnread() {
    stopSink();
    long end = topic().end();
    pipeline.await("unread records", () -> topic().end() > end + 2);
    awaitOffset();
  }

  void stopSink() {
    sandbox.connect().stop(pipeline.sinkName());
  }

  void resumeSink() {
    sandbox.connect().resume(pipeline.sinkName());
  }

  void restartSink() {
    stopSink();
    resumeSink();
  }

  /** Waits for the sink to fail, and returns the message without the stack below it. */
  String sinkFailure() {
    return messages(pipeline.awaitFailure(pipeline.sinkName()));
  }

  String sourceFailure() {
    return messages(pipeline.awaitFailure(pipeline.sourceName()));
  }

  private static String messages(String trace) {
    return trace.replaceAll("(?m)^\\t.*\\n?", "");
  }

  /** The cure for a table that the sink has stopped at. */
  void recopy() {
    stopSink();
    pipeline.source("recopy.tables", pipeline.database() + "." + Bank.TABLE).deploy();
    resumeSink();
    awaitNewCopy();
  }

  /** The cure for a server that the source has stopped at. */
  void resetOffsets() {
    sandbox.connect().stop(pipeline.sourceName());
    sandbox.connect().resetOffsets(pipeline.sourceName());
    pipeline.resumeSource();
    awaitNewCopy();
  }

  private void awaitNewCopy() {
    pipeline.await(
        "the new copy",
        () ->
            pipeline.table(Bank.TABLE).filter(t -> t.properties().containsKey(PROGRESS)).isPresent()
                && !progress().generation().equals(firstGeneration));
  }

  /** Checks that changes still arrive, that all cells end equal, and that no snapshot was torn. */
  void endEqual() {
    bank.awaitCommits(2);
    bank.stopWriting();
    pipeline.awaitEqual();
    bank.assertWholeSnapshots(2);
  }

  void endEqualWithoutNewCopy() {
    endEqual();
    assertThat(progress().generation()).as("the generation").isEqualTo(firstGeneration);
  }

  @Override
  public void close() {
    try (pipeline) {
      bank.close();
    }
  }
}
