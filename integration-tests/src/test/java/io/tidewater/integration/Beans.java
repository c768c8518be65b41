package io.tidewater.integration;

import io.tidewater.sandbox.kafka.Worker;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.util.List;

/** What the plugins show over JMX. */
final class Beans {
  private Beans() {}

  /** The table's state on a worker, which has none unless one of its tasks writes the table. */
  static List<String> tableState(Worker worker, Pipeline pipeline, String table) {
    return worker.attribute(
        "io.tidewater:type=sink-table,connector=%1$s,topic=%2$s.%2$s.%3$s"
            .formatted(pipeline.sinkName(), pipeline.database(), table),
        "state");
  }
}
