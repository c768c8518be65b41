package io.tidewater.benchmarks;

/** What can be measured. Sizes are multiplied by the command's scale. */
enum Work {
  ORDERS,
  SYSBENCH,
  UUID,
  WIDE,
  JSON,
  READINGS,
  MESSAGES,
  KEYLESS,
  MODES,
  STOCK,
  UPKEEP,
  FRESHNESS,
  TABLES,
  HUGE,
  INDEX
}
