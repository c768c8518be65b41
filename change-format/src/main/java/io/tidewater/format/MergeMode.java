package io.tidewater.format;

/** What copied rows do to a table that has rows. A row equal to the table's does nothing. */
public enum MergeMode {
  /** Adds rows of new keys, and leaves the others. */
  INSERT,
  /** Replaces rows of known keys, and adds rows only to an empty table. */
  UPDATE,
  /** Adds and replaces. A whole copy also removes the rows that it lacks. */
  UPSERT
}
