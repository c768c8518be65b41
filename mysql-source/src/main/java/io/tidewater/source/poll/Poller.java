package io.tidewater.source.poll;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.tidewater.format.SourceStatus;
import io.tidewater.format.TableName;
import io.tidewater.source.copy.Copiers;
import io.tidewater.source.journal.Checkpoint;
import io.tidewater.source.outbox.Outbox;
import io.tidewater.source.value.TypeOptions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Drives all syncs of a run of the source. For one thread at a time, between the binlog's
 * transactions.
 */
public final class Poller implements AutoCloseable {
  /** What all syncs share. */
  public record Context(
      SyncRules rules,
      Predicate<TableName> included,
      TypeOptions types,
      PollQueries polls,
      Copiers copiers,
      Outbox outbox) {}

  private final @Nullable Context context;
  private final Map<TableName, PolledTable> tables = new LinkedHashMap<>();
  private final List<SourceStatus.Table> dropped = new ArrayList<>();
  private Instant nextRefresh = Instant.MAX;

  private Poller(@Nullable Context context) {
    this.context = context;
  }

  /** One with nothing to poll. */
  public static Poller idle() {
    return new Poller(null);
  }

  public static Poller start(Context context, Checkpoint start, Instant now) {
    if (!context.rules.pollsAny()) {
      return idle();
    }
    Poller poller = new Poller(context);
    for (Checkpoint.Table state : start.tables()) {
      TableName name = state.name();
      // One that MySQL no longer lists is dropped below. One that the settings no longer take is
      // just left.
      if (context.rules.isPolled(name)
          && (context.included.test(name) || context.rules.queries().contains(name))) {
        poller.tables.put(name, new PolledTable(context, context.rules.of(name), state, now));
      }
    }
    poller.refresh(context, now);
    return poller;
  }

  /** Returns the tables that were found to be dropped. */
  public List<SourceStatus.Table> tick(Instant now) {
    if (context != null && !now.isBefore(nextRefresh)) {
      refresh(context, now);
    }
    // Those that have waited longest get a thread first.
    tables.values().stream()
        .filter(table -> table.hasWork(now))
        .sorted(Comparator.comparing(PolledTable::due))
        .forEach(table -> table.tick(now));
    List<SourceStatus.Table> gone = List.copyOf(dropped);
    dropped.clear();
    return gone;
  }

  public boolean has(TableName table) {
    return tables.containsKey(table);
  }

  /** Has these tables read whole at once, and returns whether there are any. */
  public boolean request(Predicate<TableName> named) {
    Collection<PolledTable> found = Maps.filterKeys(tables, named::test).values();
    found.forEach(table -> table.request(Instant.now()));
    return !found.isEmpty();
  }

  public void remind() {
    tables.values().forEach(PolledTable::remind);
  }

  public Stream<Checkpoint.Table> states() {
    return tables.values().stream().map(PolledTable::state);
  }

  public Stream<SourceStatus.Table> statuses(Instant now) {
    return tables.values().stream().map(table -> table.status(now));
  }

  private void refresh(Context shared, Instant now) {
    nextRefresh = now.plus(shared.rules.schemaRefresh());
    Map<TableName, Sync> listed =
        Maps.uniqueIndex(shared.rules.list(shared.polls, shared.included), Sync::name);
    for (TableName gone : Sets.difference(tables.keySet(), listed.keySet()).immutableCopy()) {
      dropped.add(requireNonNull(tables.remove(gone)).drop());
    }
    listed.forEach((name, sync) ->
        tables.computeIfAbsent(name, unused -> new PolledTable(shared, sync, null, now)).refresh());
  }

  @Override
  public void close() {
    tables.values().forEach(PolledTable::cancel);
  }
}
