package io.tidewater.sink.commit;

import io.tidewater.sink.catalog.Destination;
import io.tidewater.sink.stream.Patience;
import java.nio.file.Path;
import java.util.concurrent.Executor;

/**
 * What the stores of one task share.
 *
 * @param helpers must start each job at once
 */
public record Workplace(
    Destination destination,
    Path cacheDirectory,
    HeapBudget heap,
    Executor helpers,
    Patience patience) {}
