package io.tidewater.source.outbox;

import static java.util.Objects.requireNonNull;

import io.tidewater.format.Change;
import io.tidewater.format.CopyStart;
import io.tidewater.format.Envelope;
import io.tidewater.format.Mark;
import io.tidewater.format.Position;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import io.tidewater.format.batch.BatchWriter;
import io.tidewater.format.batch.ChangeBuffer;
import io.tidewater.format.batch.ChangeCodec;
import io.tidewater.source.journal.History;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One table's records. Whole transactions share a record; one that outgrows a batch is sent as it
 * comes, in a unit of its own that the sink holds back until its end.
 */
public final class TableStream {
  private final Outbox outbox;
  private final TableName table;
  private History.@Nullable Published published;
  private Mark last;
  private ChangeBuffer whole = new ChangeBuffer(new ChangeCodec(TableShape.EMPTY));
  private ChangeBuffer open = new ChangeBuffer(new ChangeCodec(TableShape.EMPTY));
  private boolean inTransaction;
  private boolean unitOpen;
  private boolean endsBatch;

  TableStream(Outbox outbox, TableName table, Mark last, History.@Nullable Published published) {
    this.outbox = outbox;
    this.table = table;
    this.last = last;
    this.published = published;
  }

  public Mark last() {
    return last;
  }

  /** Empty until the first copy starts. */
  public String topic() {
    return published == null ? "" : published.topic();
  }

  /** The last generation that any run may have started. */
  public String generation() {
    return published == null ? Envelope.NO_GENERATION : published.generation();
  }

  /** Goes on with the last generation, in a shape. */
  public void resume(TableShape shape) {
    flush();
    ChangeCodec codec = new ChangeCodec(shape);
    whole = new ChangeBuffer(codec);
    open = new ChangeBuffer(codec);
  }

  /** To be called between transactions. */
  public void startGeneration(TableShape shape, CopyStart start) {
    flush();
    published = outbox.publish(table, published, UUID.randomUUID().toString());
    resume(shape);
    send(whole, generation(), true, true, start);
  }

  /** To be called between transactions. */
  public void dropped() {
    if (published != null) {
      flush();
      whole.add(new Change.Dropped());
      send(whole, Envelope.NO_GENERATION, true, true, null);
    }
  }

  /** Keeps a later run from going on with the last generation, whatever its offset says. */
  public void disown() {
    if (published != null) {
      published = outbox.publish(table, published, UUID.randomUUID().toString());
    }
  }

  /**
   * Repeats the mark of the last record. A sink that has that record drops this one; any other
   * learns of records that expired unread, though the table may never change again.
   */
  public void remind() {
    Envelope envelope =
        new Envelope(outbox.start().stream(), table, last, last, generation(), true, true, null);
    ChangeBuffer nothing = new ChangeBuffer(new ChangeCodec(TableShape.EMPTY));
    outbox.send(
        requireNonNull(published).topic(),
        BatchWriter.write(nothing, new Position(), (index, end) -> envelope).get(0));
  }

  /** Takes a copied row or the end of a copy, between transactions. */
  public void add(Change change) {
    append(whole, change);
    if (whole.size() >= outbox.batchBytes()) {
      flush();
    }
  }

  public void add(Change.Begin transaction, Change.Logged change) {
    if (!inTransaction) {
      inTransaction = true;
      outbox.joined(this);
      open.add(transaction);
    }
    append(open, change);
    if (open.size() >= outbox.batchBytes()) {
      flush();
    }
  }

  /** Takes a polled row. Those of one run are applied together, after {@link #endRun}. */
  public void addToRun(Change.Copied row) {
    append(open, row);
    if (open.size() >= outbox.batchBytes()) {
      flush();
    }
  }

  public void endRun() {
    if (unitOpen || !open.isEmpty()) {
      send(open, generation(), !unitOpen, true, null);
      unitOpen = false;
    }
  }

  /** A change of shape is alone in its batch. */
  public void alter(Change.Begin transaction, TableShape shape, Change.Alter alter) {
    resume(shape);
    add(transaction, alter);
    endsBatch = true;
  }

  /** Takes back what the open transaction did, and sends what came before it. */
  public void abort() {
    open.clear();
    inTransaction = false;
    unitOpen = false;
    endsBatch = false;
    flush();
  }

  void commit() {
    if (!inTransaction) {
      return;
    }
    inTransaction = false;
    if (unitOpen) {
      send(open, generation(), false, true, null);
      unitOpen = false;
    } else {
      whole.drain(open);
      if (endsBatch || whole.size() >= outbox.batchBytes()) {
        flush();
      }
    }
    endsBatch = false;
  }

  void flush() {
    if (!whole.isEmpty()) {
      send(whole, generation(), true, true, null);
    }
    if (!open.isEmpty()) {
      send(open, generation(), !unitOpen, false, null);
      unitOpen = true;
    }
  }

  private void append(ChangeBuffer buffer, Change change) {
    int before = buffer.size();
    buffer.add(change);
    outbox.buffered(this, buffer.size() - before);
  }

  private void send(
      ChangeBuffer changes,
      String generation,
      boolean opens,
      boolean closes,
      @Nullable CopyStart start) {
    long epoch = outbox.start().epoch();
    Mark before = last;
    long first = before.epoch() == epoch ? before.sequence() + 1 : 1;
    List<byte[]> records =
        BatchWriter.write(
            changes,
            outbox.position(),
            (index, end) ->
                new Envelope(
                    outbox.start().stream(),
                    table,
                    new Mark(epoch, first + index),
                    index == 0 ? before : new Mark(epoch, first + index - 1),
                    generation,
                    opens && index == 0,
                    closes && end,
                    index == 0 ? start : null));
    changes.clear();
    last = new Mark(epoch, first + records.size() - 1);
    for (byte[] record : records) {
      outbox.send(requireNonNull(published).topic(), record);
    }
  }
}
