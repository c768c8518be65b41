package io.tidewater.integration;

import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.SandboxOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives tests one sandbox, started at first use. {@code -Dmysql}, {@code -Dgtids}, {@code
 * -Dcatalog} and {@code -Dstorage} choose its kind.
 */
final class SharedSandbox implements ParameterResolver {
  /** Asks for a second sandbox, whose MySQL has no GTIDs. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface WithoutGtids {}

  /** Asks for a sandbox with the double of Horizon over S3, and so with vended credentials. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface HorizonOnS3 {}

  private static SandboxOptions options(String name) {
    return SandboxOptions.in(Path.of("target", name))
        // Tests move few rows, so the optimising compiler would cost more than it saves.
        .withWorkerOptions(List.of("-XX:TieredStopAtLevel=1"))
        .withMysql(System.getProperty("mysql", SandboxOptions.DEFAULT_MYSQL))
        .withGtids(Boolean.parseBoolean(System.getProperty("gtids", "true")))
        .withCatalog(
            SandboxOptions.CatalogKind.valueOf(
                System.getProperty("catalog", "horizon").toUpperCase(Locale.ROOT)))
        .withStorage(
            SandboxOptions.Storage.valueOf(
                System.getProperty("storage", "file").toUpperCase(Locale.ROOT)));
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Sandbox.class;
  }

  @Override
  public Sandbox resolveParameter(ParameterContext parameter, ExtensionContext context) {
    SandboxOptions options =
        parameter.isAnnotated(WithoutGtids.class)
            ? options("sandbox-without-gtids").withGtids(false)
            : options("sandbox");
    if (parameter.isAnnotated(HorizonOnS3.class)) {
      options =
          options("sandbox-horizon")
              .withCatalog(SandboxOptions.CatalogKind.HORIZON)
              .withStorage(SandboxOptions.Storage.S3);
    }
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.GLOBAL)
        .computeIfAbsent(options, SharedSandbox::start, Sandbox.class);
  }

  private static Sandbox start(SandboxOptions options) {
    try {
      return Sandbox.start(options);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
