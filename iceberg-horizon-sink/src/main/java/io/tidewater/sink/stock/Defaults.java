package io.tidewater.sink.stock;

/** Whether a cell that equals its column's default can have been NULL in MySQL. */
public enum Defaults {
  /** The sink's own converter and transforms keep NULL. */
  KEPT,
  DOUBTED,
  /** The operator says that it cannot. */
  TRUSTED
}
