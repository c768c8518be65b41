package io.tidewater.format;

/**
 * The start of a generation: from here on the table is built anew.
 *
 * @param exact the copied rows are the table as it was at this record, and may arrive after changes
 *     to them; otherwise each is current where it stands in the stream
 * @param requested an operator asked for the copy, so it may replace a table of unknown origin
 */
public record CopyStart(boolean exact, boolean requested, String reason) {}
