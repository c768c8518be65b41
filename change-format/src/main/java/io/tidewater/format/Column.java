package io.tidewater.format;

/** A column. Its id outlives renames, and is not reused within a generation. */
public record Column(int id, String name, ValueType type, String doc) {}
