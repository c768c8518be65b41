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
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * Gives tests one sandbox, started at first use. {@code -Dmysql}, {@code -Dgtids}, {@code
 * -Dcatalog} and {@code -Dstorage} choose its kind. A test in a {@link Lane.Side side lane} has its
 * sandbox alone, so it may kill the servers.
 */
final class SharedSandbox implements ParameterResolver {
  /** Asks for a second sandbox, whose MySQL has no GTIDs. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface WithoutGtids {}

  /** Asks for a sandbox with the double of Horizon over S3, and so with vended credentials. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface HorizonOnS3 {}

  static SandboxOptions options(String name) {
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
    boolean alone = AnnotationSupport.isAnnotated(context.getRequiredTestClass(), Lane.Side.class);
    SandboxOptions options = options(alone ? "sandbox-side" : "sandbox");
    if (parameter.isAnnotated(WithoutGtids.class)) {
      options = options("sandbox-without-gtids").withGtids(false);
    } else if (parameter.isAnnotated(HorizonOnS3.class)) {
      options =
          options("sandbox-horizon")
              .withCatalog(SandboxOptions.CatalogKind.HORIZON)
              .withStorage(SandboxOptions.Storage.S3);
    }
    Shared shared =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .computeIfAbsent(options, Shared::start, Shared.class);
    // JUnit closes what a test has stored when the test ends.
    context
        .getStore(ExtensionContext.Namespace.create(SharedSandbox.class))
        .computeIfAbsent(options, _ -> shared.enter(alone));
    return shared.sandbox;
  }

  /** A sandbox, with a seat for each test that is using it. */
  private record Shared(Sandbox sandbox, Semaphore seats) implements AutoCloseable {
    private static final int SEATS = Integer.MAX_VALUE;

    static Shared start(SandboxOptions options) {
      try {
        return new Shared(Sandbox.start(options), new Semaphore(SEATS));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    AutoCloseable enter(boolean alone) {
      int wanted = alone ? SEATS : 1;
      seats.acquireUninterruptibly(wanted);
      return () -> seats.release(wanted);
    }

    @Override
    public void close() throws IOException {
      sandbox.close();
    }
  }
}
