package io.tidewater.source.tunnel;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.channel.ClientChannel;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.util.net.SshdSocketAddress;
import org.apache.sshd.core.CoreModuleProperties;
import org.jspecify.annotations.Nullable;

/**
 * The way to MySQL through an SSH server. Each connection has an SSH session of its own, so there
 * is no local port, and a lost session is no more than a lost connection.
 */
public final class Tunnel {
  private static final Duration KEEP_ALIVE = Duration.ofSeconds(30);

  /** Stopping the client ends the channel. */
  record Passage(SshClient client, ClientChannel channel) {}

  private final SshSettings settings;
  private final SshdSocketAddress mysql;
  private final HostKeys hostKeys;
  private final List<String> kinds;

  public Tunnel(SshSettings settings, String host, int port) {
    Ed25519.enable();
    this.settings = settings;
    this.mysql = new SshdSocketAddress(host, port);
    this.hostKeys = settings.hostKeys();
    this.kinds = new ArrayList<>(hostKeys.kinds());
  }

  /** A socket that leads to MySQL, whatever address it is connected to. */
  public Socket socket() throws SocketException {
    return ChannelSocket.through(this);
  }

  // One at a time, since OpenSSH drops connections when ten are logging in.
  synchronized Passage open(Duration patience) throws IOException {
    Map<String, String> problems = settings.problems();
    if (!problems.isEmpty()) {
      throw new TunnelException(
          problems.keySet().iterator().next(),
          "the tunnel is not set up",
          String.join(". ", problems.values()),
          true);
    }
    Set<String> strangers = new CopyOnWriteArraySet<>();
    for (int tries = 0; tries < kinds.size(); tries++) {
      SshClient client = newClient(kinds.get(0));
      Passage passage = null;
      try {
        ClientSession session = logIn(client, strangers, patience);
        if (session != null) {
          passage = new Passage(client, forward(session, patience));
          return passage;
        }
      } finally {
        if (passage == null) {
          client.stop();
        }
      }
      Collections.rotate(kinds, -1);
    }
    throw new TunnelException(
        SshSettings.HOST_KEY,
        server() + " does not have the pinned key, but " + String.join(" and ", strangers),
        "Someone may be in between. Only if that server's own /etc/ssh/ssh_host_*_key.pub agree,"
            + " set "
            + SshSettings.HOST_KEY
            + " to one of them",
        true);
  }

  private static SshClient newClient(String kind) {
    SshClient client = SshClient.setUpDefaultClient();
    // Nothing is taken from ~/.ssh.
    client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
    client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
    client.setSignatureFactories(
        client.getSignatureFactories().stream()
            .filter(signature -> !signature.getName().contains("-cert-"))
            .sorted(Comparator.comparing(signature -> !signature.getName().contains(kind)))
            .toList());
    CoreModuleProperties.NIO_WORKERS.set(client, 1);
    // A query may rightly be silent for long. The socket's timeout is what finds a lost session.
    CoreModuleProperties.IDLE_TIMEOUT.set(client, Duration.ZERO);
    CoreModuleProperties.NIO2_READ_TIMEOUT.set(client, Duration.ZERO);
    CoreModuleProperties.HEARTBEAT_INTERVAL.set(client, KEEP_ALIVE);
    CoreModuleProperties.TCP_NODELAY.set(client, true);
    return client;
  }

  /** Null if the server shows a key that is not pinned. It is then sent no credential. */
  private @Nullable ClientSession logIn(SshClient client, Set<String> strangers, Duration patience)
      throws TunnelException {
    AtomicBoolean stranger = new AtomicBoolean();
    client.setServerKeyVerifier((session, address, key) -> {
      String fingerprint = KeyUtils.getFingerPrint(key);
      if (hostKeys.contains(fingerprint)) {
        return true;
      }
      strangers.add(fingerprint);
      stranger.set(true);
      return false;
    });
    client.start();
    String user = settings.get(SshSettings.USER);
    boolean byKey = settings.has(SshSettings.PRIVATE_KEY);
    try {
      ClientSession session =
          client
              .connect(user, settings.get(SshSettings.HOSTNAME), settings.port())
              .verify(patience)
              .getSession();
      if (byKey) {
        session.addPublicKeyIdentity(settings.key());
      }
      if (settings.has(SshSettings.PASSWORD)) {
        session.addPasswordIdentity(settings.get(SshSettings.PASSWORD));
      }
      session.auth().verify(patience);
      return session;
    } catch (IOException | RuntimeException e) {
      if (stranger.get()) {
        return null;
      }
      if (Throwables.getRootCause(e) instanceof SshException refusal
          && refusal.getDisconnectCode()
              == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE) {
        throw new TunnelException(
            byKey ? SshSettings.PRIVATE_KEY : SshSettings.PASSWORD,
            server() + " refused the login of " + user,
            byKey
                ? "Check ssh.user, and that its authorized_keys has the key "
                    + KeyUtils.getFingerPrint(settings.key().getPublic())
                : "Check ssh.user and ssh.password, and that the server takes passwords",
            true);
      }
      throw new TunnelException(
          SshSettings.HOSTNAME,
          server() + " does not answer (" + Throwables.getRootCause(e) + ")",
          "Check ssh.hostname and ssh.port, and that the workers may connect there",
          false);
    }
  }

  private ClientChannel forward(ClientSession session, Duration patience) throws TunnelException {
    try {
      ClientChannel channel =
          session.createDirectTcpipChannel(SshdSocketAddress.LOCALHOST_ADDRESS, mysql);
      channel.open().verify(patience);
      return channel;
    } catch (IOException e) {
      throw new TunnelException(
          "database.hostname",
          server() + " does not connect to it (" + Throwables.getRootCause(e).getMessage() + ")",
          "Give database.hostname and database.port as that server knows them, and check its"
              + " AllowTcpForwarding and PermitOpen",
          false);
    }
  }

  private String server() {
    return "the SSH server " + settings.get(SshSettings.HOSTNAME) + ":" + settings.port();
  }
}
