package io.tidewater.source.mysql;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a slow query from a connection that hangs, by asking the server on another connection. */
final class Watchdog implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
  // After only one, the answer may be on its way.
  private static final int MISSES = 2;

  private final Links links;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1,
          new ThreadFactoryBuilder()
              .setDaemon(true)
              .setNameFormat("tidewater-watchdog-%d")
              .build());

  Watchdog(Links links) {
    this.links = links;
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Until cancelled, drops the link once the server has done nothing for it for about so long. */
  Future<?> watch(Link link, Duration patience) {
    AtomicInteger misses = new AtomicInteger();
    long period = patience.dividedBy(MISSES).toNanos();
    return timer.scheduleWithFixedDelay(
        () -> {
          if (isServed(link)) {
            misses.set(0);
          } else if (misses.incrementAndGet() == MISSES) {
            LOG.warn("Dropping connection {}: it waits for a query that has ended", link.id());
            link.close();
          }
        },
        period,
        period,
        TimeUnit.NANOSECONDS);
  }

  private boolean isServed(Link watched) {
    try {
      // Any user sees its own connections here.
      return links.use(
          "the list of connections",
          link ->
              link.list(
                      "SHOW PROCESSLIST",
                      row ->
                          row.getLong("Id") == watched.id()
                              && !"Sleep".equals(row.getString("Command"))
                              && !"Sending to client".equals(row.getString("State")))
                  .contains(true));
    } catch (RuntimeException e) {
      LOG.warn("Cannot ask whether a query still runs: {}", e.getMessage());
      return false;
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
