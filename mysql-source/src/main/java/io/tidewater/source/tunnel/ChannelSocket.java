package io.tidewater.source.tunnel;

import static java.util.Objects.requireNonNull;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketImpl;
import java.time.Duration;
import org.apache.sshd.common.channel.ChannelPipedInputStream;
import org.jspecify.annotations.Nullable;

/** An SSH channel as a socket, so that drivers and TLS work over it as they do over TCP. */
final class ChannelSocket extends SocketImpl {
  private static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(30);
  private static final Duration GOODBYE = Duration.ofMillis(500);

  private final Tunnel tunnel;
  private volatile Tunnel.@Nullable Passage passage;
  private volatile int timeoutMillis;

  private ChannelSocket(Tunnel tunnel) {
    this.tunnel = tunnel;
  }

  static Socket through(Tunnel tunnel) throws SocketException {
    return new Socket(new ChannelSocket(tunnel)) {
      // MySQL's name need not be known on this side.
      @Override
      public void connect(SocketAddress ignored, int timeout) throws IOException {
        super.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), timeout);
      }
    };
  }

  @Override
  protected void connect(SocketAddress ignored, int timeout) throws IOException {
    address = InetAddress.getLoopbackAddress();
    passage = tunnel.open(timeout == 0 ? DEFAULT_PATIENCE : Duration.ofMillis(timeout));
  }

  @Override
  protected InputStream getInputStream() {
    return new FilterInputStream(input()) {
      @Override
      public int read() throws IOException {
        input().setTimeout(timeoutMillis);
        return in.read();
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        input().setTimeout(timeoutMillis);
        return in.read(bytes, offset, length);
      }

      @Override
      public int available() throws IOException {
        return ChannelSocket.this.available();
      }
    };
  }

  @Override
  protected OutputStream getOutputStream() {
    // Those who write to a socket need not flush it.
    return new FilterOutputStream(requireNonNull(passage).channel().getInvertedIn()) {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
        out.flush();
      }
    };
  }

  @Override
  protected int available() throws IOException {
    return Math.max(0, input().available());
  }

  @Override
  protected void shutdownInput() {
    input().eof();
  }

  @Override
  protected void shutdownOutput() {}

  @Override
  protected void close() throws IOException {
    Tunnel.Passage open = passage;
    if (open != null) {
      try {
        // MySQL counts a connection as aborted unless its last words arrive.
        open.channel().close(false).await(GOODBYE);
      } finally {
        input().close();
        open.client().stop();
      }
    }
  }

  @Override
  public void setOption(int option, Object value) {
    if (option == SO_TIMEOUT) {
      timeoutMillis = (Integer) value;
    }
  }

  @Override
  public @Nullable Object getOption(int option) {
    return option == SO_TIMEOUT ? timeoutMillis : null;
  }

  private ChannelPipedInputStream input() {
    return (ChannelPipedInputStream) requireNonNull(passage).channel().getInvertedOut();
  }

  @Override
  protected void create(boolean stream) {}

  @Override
  protected void connect(String host, int port) throws IOException {
    throw unsupported();
  }

  @Override
  protected void connect(InetAddress host, int port) throws IOException {
    throw unsupported();
  }

  @Override
  protected void bind(InetAddress host, int port) throws IOException {
    throw unsupported();
  }

  @Override
  protected void listen(int backlog) throws IOException {
    throw unsupported();
  }

  @Override
  protected void accept(SocketImpl socket) throws IOException {
    throw unsupported();
  }

  @Override
  protected void sendUrgentData(int data) throws IOException {
    throw unsupported();
  }

  private static SocketException unsupported() {
    return new SocketException("An SSH channel cannot do this");
  }
}
