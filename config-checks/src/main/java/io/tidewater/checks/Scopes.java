package io.tidewater.checks;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/**
 * Settings that hold for all tables, as {@code <all><setting>}, unless {@code
 * <named><database>.<table>.<setting>} is given for one.
 */
public final class Scopes {
  private final String all;
  private final String named;
  private final NavigableMap<String, String> settings = new TreeMap<>();

  public Scopes(Map<String, String> settings, String all, String named) {
    this.all = all;
    this.named = named;
    settings.forEach((key, value) -> {
      if (value != null && (key.startsWith(all) || key.startsWith(named))) {
        this.settings.put(key, value.strip());
      }
    });
  }

  /** The value for one table, or else for all, or else empty. */
  public String get(Object table, String setting) {
    return own(table, setting).orElseGet(() -> settings.getOrDefault(all + setting, ""));
  }

  /** The value for one table. Its name may be in any case, but its own goes first. */
  public Optional<String> own(Object table, String setting) {
    String key = named + table + "." + setting;
    return Optional.ofNullable(settings.get(key))
        .or(() ->
            settings.entrySet().stream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(key))
                .map(Map.Entry::getValue)
                .findFirst());
  }

  /** By the rest of their names, the settings that start with a prefix. */
  public Map<String, String> withPrefix(Object table, String prefix) {
    Map<String, String> found = new HashMap<>();
    for (String start : List.of(all + prefix, named + table + "." + prefix)) {
      settings.forEach((key, value) -> {
        if (key.regionMatches(true, 0, start, 0, start.length())) {
          found.put(key.substring(start.length()), value);
        }
      });
    }
    return found;
  }

  /** By table, as it was typed, the values of a setting. */
  public Map<String, String> named(String setting) {
    Map<String, String> found = new TreeMap<>();
    settings.forEach((key, value) -> {
      if (key.startsWith(named) && key.substring(named.length()).endsWith("." + setting)) {
        found.put(key.substring(named.length(), key.length() - setting.length() - 1), value);
      }
    });
    return found;
  }

  /**
   * By key, what is wrong with the settings of named tables. Each is checked as the definition's
   * for all tables would be.
   *
   * @param open those to take unchecked, by the part of the key after the named prefix
   */
  public Map<String, String> problems(ConfigDef definition, Predicate<String> open) {
    List<String> known =
        definition.names().stream()
            .filter(name -> name.startsWith(all))
            .map(name -> name.substring(all.length()))
            .toList();
    Map<String, String> problems = new TreeMap<>();
    Maps.filterKeys(settings, key -> key.startsWith(named))
        .forEach((key, value) -> {
          String rest = key.substring(named.length());
          Optional<String> setting =
              known.stream()
                  .filter(name -> rest.matches("(?s).+\\..+\\." + Pattern.quote(name)))
                  .max(Comparator.comparingInt(String::length));
          if (setting.isPresent()) {
            ConfigDef.ConfigKey model =
                requireNonNull(definition.configKeys().get(all + setting.get()));
            try {
              Object parsed = ConfigDef.parseType(key, value, model.type);
              if (model.validator != null) {
                model.validator.ensureValid(key, parsed);
              }
            } catch (ConfigException e) {
              problems.put(key, String.valueOf(e.getMessage()));
            }
          } else if (!open.test(rest)) {
            problems.put(
                key,
                "%s is no setting. Write %s<database>.<table>. and then one of %s"
                    .formatted(key, named, String.join(", ", known)));
          }
        });
    return problems;
  }

  /** The keys for named tables that name none of these. */
  public List<String> strays(Collection<?> tables) {
    Set<String> starts =
        tables.stream()
            .map(table -> (named + table + ".").toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());
    return settings.keySet().stream()
        .filter(key ->
            key.startsWith(named)
                && starts.stream().noneMatch(key.toLowerCase(Locale.ROOT)::startsWith))
        .toList();
  }
}
