package io.tidewater.sink.commit;

import io.tidewater.format.Json;
import io.tidewater.sink.layout.Form;
import io.tidewater.sink.layout.Layout;
import io.tidewater.sink.layout.WriteMode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableMetadata;

/**
 * The form that a table has, which may differ from what the settings now ask for.
 *
 * @param hashed the fields that its column with the key's hash is made from
 */
public record StoredForm(Form form, List<Integer> hashed) {
  private static final String KEY = "tidewater.form";

  static StoredForm of(Layout layout) {
    return new StoredForm(
        layout.form(),
        layout.form().keyHash().isEmpty() || !layout.shape().keyed()
            ? List.of()
            : layout.identity());
  }

  /**
   * A plain table has no such property. One that has lost all its properties is taken to be as the
   * settings ask, in the mode that its columns show.
   */
  public static StoredForm read(TableMetadata metadata, Form wanted) {
    String json = metadata.properties().get(KEY);
    if (json != null) {
      return Json.read(json, StoredForm.class);
    }
    WriteMode mode =
        Arrays.stream(WriteMode.values())
            .filter(candidate ->
                candidate
                    .state()
                    .filter(state -> metadata.schema().columns().stream().anyMatch(state::is))
                    .isPresent())
            .findFirst()
            .orElse(WriteMode.MIRROR);
    return new StoredForm(
        mode == WriteMode.MIRROR
                && metadata.properties().containsKey(PinnedTable.SOURCE)
                && metadata.currentSnapshot() != null
            ? Form.plain(wanted.names())
            : new Form(wanted.names(), mode, wanted.renames(), wanted.keyHash()),
        List.of());
  }

  void addTo(Map<String, String> properties, TableMetadata base) {
    if (!form.equals(Form.plain(form.names())) || base.properties().containsKey(KEY)) {
      properties.put(KEY, Json.write(this));
    }
  }
}
