package io.tidewater.sandbox.mysql;

import static java.util.Objects.requireNonNull;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import io.tidewater.sandbox.process.Await;
import io.tidewater.sandbox.process.Loopback;
import io.tidewater.sandbox.process.Programs;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/** A mysqld in the official Docker image. Testcontainers removes it if this JVM is killed. */
final class ContainerMysqld implements Mysqld {
  private static final int MYSQL_PORT = 3306;
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final GenericContainer<?> container;

  ContainerMysqld(String version, int port, List<String> settings) {
    PortBinding binding =
        new PortBinding(
            Ports.Binding.bindIpAndPort(Loopback.HOST, port), ExposedPort.tcp(MYSQL_PORT));
    container = new GenericContainer<>("mysql:" + version);
    container
        .withEnv("MYSQL_ALLOW_EMPTY_PASSWORD", "yes")
        .withEnv("MYSQL_INITDB_SKIP_TZINFO", "yes")
        .withCommand(settings.toArray(String[]::new))
        .withExposedPorts(MYSQL_PORT)
        .withStartupTimeout(PATIENCE)
        .withCreateContainerCmdModifier(
            create -> requireNonNull(create.getHostConfig()).withPortBindings(binding));
  }

  static boolean isAvailable() {
    // Testcontainers logs a long error when it finds no engine, so ask only where one is likely.
    boolean likely = Programs.onPath("docker").isPresent() || System.getenv("DOCKER_HOST") != null;
    return likely && DockerClientFactory.instance().isDockerAvailable();
  }

  @Override
  public void start(BooleanSupplier ready) {
    if (container.getContainerId() == null) {
      container.start();
    } else {
      container.getDockerClient().startContainerCmd(container.getContainerId()).exec();
    }
    Await.until("MySQL to start in its container", PATIENCE, ready);
  }

  @Override
  public void stop() {
    // GenericContainer.stop would remove the container, and the data with it.
    container
        .getDockerClient()
        .stopContainerCmd(container.getContainerId())
        .withTimeout((int) PATIENCE.toSeconds())
        .exec();
  }

  @Override
  public void kill() {
    if (container.isRunning()) {
      container.getDockerClient().killContainerCmd(container.getContainerId()).exec();
      Await.until("MySQL's container to end", PATIENCE, () -> !container.isRunning());
    }
  }

  @Override
  public void close() {
    container.stop();
  }
}
