package io.tidewater.sink.commit;

import io.tidewater.sink.catalog.Destination;
import io.tidewater.sink.files.Threads;
import io.tidewater.sink.stream.Patience;
import java.nio.file.Path;

/** What the stores of one task share. */
public record Workplace(
    Destination destination,
    Path cacheDirectory,
    HeapBudget heap,
    Threads threads,
    Patience patience) {}
