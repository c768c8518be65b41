package io.tidewater.sink.stream;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The faults after which a topic is read again. They are retried for as long as patience lasts. */
public final class Restarts {
  private static final Logger LOG = LoggerFactory.getLogger(Restarts.class);

  private final Patience patience;
  private final String topic;
  private Patience.@Nullable Tries tries;

  public Restarts(Patience patience, String topic) {
    this.patience = patience;
    this.topic = topic;
  }

  /** Returns when it is time for a new writer, and throws if there is to be none. */
  public void after(RuntimeException fault) {
    RuntimeException counted =
        fault instanceof Rewind ? (RuntimeException) fault.getCause() : fault;
    if (counted == null) {
      LOG.info("Reading {} again from its table's progress: {}", topic, fault.getMessage());
    } else {
      tries = tries == null ? patience.toDo("write its table", "topic " + topic) : tries;
      tries.failed(counted);
    }
  }

  public void progressed() {
    tries = null;
  }
}
