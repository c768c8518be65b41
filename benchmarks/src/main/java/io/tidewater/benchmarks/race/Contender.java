package io.tidewater.benchmarks.race;

/** A source and a sink that replicate one table. Each step returns once its rows are committed. */
interface Contender {
  /** Deploys both connectors. */
  void copy(long rows);

  void stopSource();

  /** Resumes the source, which has missed that many changes. */
  void catchUp(long changes);

  /** What its topics are called. */
  String topicPrefix();
}
