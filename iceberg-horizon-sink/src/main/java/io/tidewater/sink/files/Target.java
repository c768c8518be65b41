package io.tidewater.sink.files;

import io.tidewater.sink.layout.Layout;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/**
 * What the rows of one data file share.
 *
 * @param syncedMicros null for the time at which each is written
 */
public record Target(
    Layout layout,
    PartitionSpec spec,
    @Nullable StructLike partition,
    @Nullable Long syncedMicros) {}
