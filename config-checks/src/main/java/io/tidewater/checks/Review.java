package io.tidewater.checks;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.tidewater.format.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;

/** The findings about one config. It starts with those about single values. */
public final class Review {
  /** How long a probe should wait for one answer of a server. */
  public static final Duration PATIENCE = Duration.ofSeconds(15);

  // Connect gives a request 90 s, and validates a forwarded one twice.
  private static final Duration LIMIT = Duration.ofSeconds(35);
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([\\w.-]+):[^}]+}");

  private record Probe(String setting, String server, FutureTask<List<Finding>> job) {}

  private final Map<String, String> settings = new HashMap<>();
  private final List<Finding> findings = new ArrayList<>();
  private final List<Probe> probes = new ArrayList<>();
  private final Duration limit;
  private final Instant deadline;

  public Review(ConfigDef definition, Map<String, String> candidate) {
    this(definition, candidate, LIMIT);
  }

  Review(ConfigDef definition, Map<String, String> candidate, Duration limit) {
    this.limit = limit;
    this.deadline = Instant.now().plus(limit);
    candidate.forEach((name, value) -> {
      if (value != null) {
        settings.put(name, value);
      }
    });
    var values = definition.validateAll(settings);
    for (ConfigDef.ConfigKey key : definition.configKeys().values()) {
      Matcher reference = REFERENCE.matcher(settings.getOrDefault(key.name, "").strip());
      List<String> errors = requireNonNull(values.get(key.name)).errorMessages();
      if (reference.matches()) {
        error(
            key.name,
            "Its reference was not resolved. Add '%s' to the workers' config.providers, and check the path and key that it names"
                .formatted(reference.group(1)));
      } else if (!settings.containsKey(key.name) && !key.hasDefault()) {
        error(key.name, "It is required. " + key.documentation);
      } else if (!settings.containsKey(key.name) && candidate.containsKey(key.name)) {
        error(key.name, "It is null. Give a value, or leave it out");
      } else if (!errors.isEmpty()) {
        error(key.name, errors.get(0));
      }
    }
  }

  /** The settings that no error has been found in so far. */
  public Map<String, String> soundSettings() {
    Map<String, String> sound = new HashMap<>(settings);
    errors().forEach(sound::remove);
    // It belongs on the workers. Here, Kafka's config classes would load what it names, or throw.
    sound.remove("config.providers");
    return sound;
  }

  /** Whether no setting that starts with one of these has an error so far. */
  public boolean isSound(String... prefixes) {
    return errors().stream().noneMatch(name -> Arrays.stream(prefixes).anyMatch(name::startsWith));
  }

  public void add(List<Finding> more) {
    findings.addAll(more);
  }

  /** Adds errors by setting, except those that only follow from an earlier one of that setting. */
  public void addErrors(Map<String, String> problems) {
    List<String> earlier = errors();
    problems.forEach((name, problem) -> {
      if (!earlier.contains(name)) {
        error(name, problem);
      }
    });
  }

  /** Starts a check of a server, beside the others. It must end by itself, sooner or later. */
  public void probe(String setting, String server, Supplier<List<Finding>> check) {
    FutureTask<List<Finding>> job = new FutureTask<>(check::get);
    Thread thread = new Thread(job, "tidewater-check");
    thread.setDaemon(true);
    thread.start();
    probes.add(new Probe(setting, server, job));
  }

  /** Waits for the probes. One that cannot finish has proved nothing, and says so. */
  public List<Finding> finish() {
    probes.forEach(probe -> findings.addAll(await(probe)));
    return List.copyOf(findings);
  }

  private List<Finding> await(Probe probe) {
    String cause;
    try {
      return probe.job.get(
          Duration.between(Instant.now(), deadline).toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      cause = "it took over " + limit.toSeconds() + " s";
    } catch (ExecutionException e) {
      cause = Throwables.getRootCause(e).toString();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      cause = "it was interrupted";
    }
    probe.job.cancel(true);
    return List.of(
        Finding.unchecked(
            probe.setting, "Cannot finish the check of " + probe.server + ": " + cause));
  }

  private void error(String setting, String message) {
    findings.add(Finding.error(setting, message));
  }

  private List<String> errors() {
    return findings.stream()
        .filter(finding -> finding.severity() == Finding.Severity.ERROR)
        .map(Finding::setting)
        .toList();
  }
}
