package io.tidewater.format;

/** A value that its Iceberg type cannot hold, such as a zero date, as MySQL prints it. */
public record Invalid(String text) {}
