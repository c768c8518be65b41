package io.tidewater.sink.stream;

import io.tidewater.format.Batch;
import io.tidewater.format.Change;
import io.tidewater.format.Envelope;
import io.tidewater.format.Position;
import io.tidewater.sink.stream.Progress.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** What one generation of a table has taken in, and so which changes are news to it. */
final class Generation {
  private final String id;
  private final Position position;
  private Phase phase;
  private boolean replayed;

  Generation(String id) {
    this.id = id;
    this.position = new Position();
    this.phase = Phase.COPYING;
  }

  Generation(Progress progress) {
    this.id = progress.generation();
    this.position = progress.position().copy();
    this.phase = progress.phase();
  }

  String id() {
    return id;
  }

  Phase phase() {
    return phase;
  }

  /** The changes of rows and shape in a batch that the table lacks. */
  List<Change> news(Batch batch) {
    List<Change> news = new ArrayList<>(batch.changes().size());
    for (Change change : batch.changes()) {
      if (change instanceof Change.Copied) {
        if (phase == Phase.COPYING || batch.shape().merge() != null) {
          news.add(change);
        }
      } else if (change instanceof Change.CopyEnd) {
        phase = phase == Phase.COPYING ? Phase.LIVE : phase;
      } else if (change instanceof Change.Dropped) {
        phase = Phase.DROPPED;
      } else {
        if (change instanceof Change.Begin begin) {
          // The replay check: a new run of the source streams recent transactions again.
          replayed = position.contains(begin.origin(), begin.number());
        }
        if (!replayed) {
          news.add(change);
        }
      }
    }
    return news;
  }

  /** Takes the end of a unit. */
  Progress closeUnit(String topic, long offset, Envelope last, Batch batch) {
    position.addAll(batch.position());
    return new Progress(
        Progress.VERSION,
        topic,
        offset + 1,
        last.stream(),
        last.mark(),
        position.copy(),
        id,
        phase,
        UUID.randomUUID().toString());
  }
}
