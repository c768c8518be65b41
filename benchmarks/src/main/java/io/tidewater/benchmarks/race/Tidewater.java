package io.tidewater.benchmarks.race;

import io.tidewater.sandbox.pipeline.Pipeline;
import io.tidewater.sink.stream.Progress;
import java.util.function.Predicate;

/** Our own connectors. The table's stored progress tells when they are done. */
public final class Tidewater implements Contender {
  private final Pipeline pipeline;
  private final String table;

  public Tidewater(Pipeline pipeline, String table) {
    this.pipeline = pipeline;
    this.table = table;
  }

  @Override
  public void copy(long rows) {
    pipeline.deploy();
    await(progress -> progress.phase() == Progress.Phase.LIVE);
  }

  @Override
  public void stopSource() {
    pipeline.stopSource();
  }

  @Override
  public void catchUp(long changes) {
    pipeline.resumeSource();
    awaitLastTransaction();
  }

  /** The server's last transaction must have changed the table. */
  public void awaitLastTransaction() {
    String server = Gtids.server(pipeline.session());
    long last = Gtids.last(pipeline.session());
    await(progress -> progress.position().contains(server, last));
  }

  @Override
  public String topicPrefix() {
    return pipeline.database() + ".";
  }

  private void await(Predicate<Progress> reached) {
    Finish.await(
        pipeline,
        () ->
            pipeline
                .table(table)
                .map(found -> found.currentSnapshot())
                .map(Gtids::progress)
                .filter(reached)
                .isPresent());
  }
}
