package io.tidewater.integration;

import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.SandboxOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives tests one sandbox, started at first use. {@code -Dmysql} and {@code -Dstorage} choose its
 * kind.
 */
final class SharedSandbox implements ParameterResolver {
  static SandboxOptions options(String name) {
    return SandboxOptions.in(Path.of("target", name))
        .withMysql(System.getProperty("mysql", SandboxOptions.DEFAULT_MYSQL))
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
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.GLOBAL)
        .computeIfAbsent(Sandbox.class, type -> start(), Sandbox.class);
  }

  private static Sandbox start() {
    try {
      return Sandbox.start(options("sandbox"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
