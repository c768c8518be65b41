package io.tidewater.sandbox.horizon.rules;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What an administrator has done to one Snowflake schema, which need not exist yet. */
public final class SchemaSettings {
  private final Set<String> nativeTables = ConcurrentHashMap.newKeySet();
  private final Set<String> guardedTables = ConcurrentHashMap.newKeySet();
  private volatile boolean hasVolume = true;
  private volatile boolean dropsCustomState;
  private volatile boolean refusesUnseenChanges;
  private volatile Duration storageLifetime = Duration.ofHours(1);

  /** Leaves new tables with no default external volume. */
  public void unsetVolume() {
    hasVolume = false;
  }

  /** Takes a name with a table that is not an Iceberg table. */
  public void addNativeTable(String name) {
    nativeTables.add(name);
  }

  /** Refuses commits to the table, as a masking or row policy does. */
  public void addPolicy(String table) {
    guardedTables.add(table);
  }

  /** While on, a commit removes custom properties and stores no custom summary key. */
  public void dropCustomState(boolean on) {
    dropsCustomState = on;
  }

  /**
   * Refuses the schema changes that nobody has reported Horizon to take: moves and wider decimals.
   */
  public void refuseUnseenSchemaChanges() {
    refusesUnseenChanges = true;
  }

  boolean refusesUnseenChanges() {
    return refusesUnseenChanges;
  }

  /** Sets the life of the storage credentials that are vended from now on. */
  public void storageCredentialsLast(Duration lifetime) {
    storageLifetime = lifetime;
  }

  public Duration storageLifetime() {
    return storageLifetime;
  }

  boolean hasVolume() {
    return hasVolume;
  }

  boolean hasNativeTable(String name) {
    return nativeTables.contains(name);
  }

  boolean hasPolicy(String table) {
    return guardedTables.contains(table);
  }

  boolean dropsCustomState() {
    return dropsCustomState;
  }
}
