package io.tidewater.sandbox.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A loopback port that leads to another, like an address that can move to another server. Its
 * connections can be made to hang: they then carry nothing either way, not even their end.
 */
public final class Relay implements AutoCloseable {
  private static final int BUFFER_BYTES = 64 << 10;

  private final ServerSocket listener = new ServerSocket();
  private final List<Connection> connections = new CopyOnWriteArrayList<>();
  private final AtomicReference<@Nullable String> trigger = new AtomicReference<>();
  private volatile int target;

  public Relay(int target) throws IOException {
    this.target = target;
    listener.bind(address(Loopback.freePort()));
    spawn(this::acceptAll);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Breaks all connections, and leads new ones to another port. */
  public void moveTo(int port) {
    target = port;
    connections.forEach(Connection::close);
  }

  /** Makes the present connections hang. New ones work. */
  public void hangAll() {
    connections.forEach(connection -> connection.hung = true);
  }

  /** Makes the next connection whose client sends this text hang, once the server has it. */
  public void hangAt(String text) {
    trigger.set(text);
  }

  /** Whether a connection has been made to hang. */
  public boolean hasHung() {
    return connections.stream().anyMatch(connection -> connection.hung);
  }

  private void acceptAll() {
    try {
      while (true) {
        Connection connection = new Connection(listener.accept());
        connections.add(connection);
        spawn(connection::run);
      }
    } catch (IOException closed) {
      connections.forEach(Connection::close);
    }
  }

  @SuppressWarnings("AddressSelection") // HOST is a literal, so it has one address.
  private static InetSocketAddress address(int port) {
    return new InetSocketAddress(Loopback.HOST, port);
  }

  private static void spawn(Runnable work) {
    Thread thread = new Thread(work, "relay");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private final class Connection {
    private final Socket client;
    private final Socket server = new Socket();
    private volatile boolean hung;

    Connection(Socket client) {
      this.client = client;
    }

    void run() {
      try {
        server.connect(address(target));
        server.setTcpNoDelay(true);
        client.setTcpNoDelay(true);
      } catch (IOException refused) {
        close();
        return;
      }
      spawn(() -> carry(server, client));
      carry(client, server);
    }

    private void carry(Socket from, Socket to) {
      byte[] buffer = new byte[BUFFER_BYTES];
      try {
        for (int count; (count = from.getInputStream().read(buffer)) > 0 && !hung; ) {
          String text = trigger.get();
          if (text != null
              && from.equals(client)
              && new String(buffer, 0, count, ISO_8859_1).contains(text)
              && trigger.compareAndSet(text, null)) {
            hung = true;
          }
          to.getOutputStream().write(buffer, 0, count);
        }
      } catch (IOException broken) {
        // As if that side had closed.
      }
      if (!hung) {
        close();
      }
    }

    void close() {
      try (client;
          server) {
        connections.remove(this);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
