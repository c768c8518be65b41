package io.tidewater.source.ddl;

import io.tidewater.source.schema.TableDef;
import java.util.Map;

/**
 * A table after a change in place.
 *
 * @param fills by column id, the value that old rows have in a new column, unless it is NULL
 * @param keyRedefined the order of the key may have changed
 */
public record Altered(TableDef table, Map<Integer, Object> fills, boolean keyRedefined) {}
