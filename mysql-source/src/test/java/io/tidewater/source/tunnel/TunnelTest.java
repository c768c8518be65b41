package io.tidewater.source.tunnel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.KeyPair;
import java.security.Security;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyEncryptionContext;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.forward.AcceptAllForwardingFilter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against SSHD's own server, which can take passwords without an account on this machine. */
@Timeout(60)
class TunnelTest {
  private static final String HOST = "127.0.0.1";
  private static final String PASSWORD = " open sesame ";
  private static List<KeyPair> hostKeys;
  private static KeyPair userKey;

  private final List<String> passwordsSeen = new CopyOnWriteArrayList<>();
  private final Map<String, String> settings = new HashMap<>();
  private SshServer server;
  private ServerSocket target;

  @BeforeAll
  static void makeKeys() throws Exception {
    Ed25519.enable();
    hostKeys =
        List.of(
            KeyUtils.generateKeyPair("ssh-ed25519", 256),
            KeyUtils.generateKeyPair("ecdsa-sha2-nistp256", 256),
            KeyUtils.generateKeyPair("ssh-rsa", 2048));
    userKey = KeyUtils.generateKeyPair("ssh-ed25519", 256);
  }

  @BeforeEach
  void start() throws IOException {
    target = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
    server = SshServer.setUpDefaultServer();
    server.setHost(HOST);
    server.setKeyPairProvider(KeyPairProvider.wrap(hostKeys));
    server.setForwardingFilter(AcceptAllForwardingFilter.INSTANCE);
    server.setPasswordAuthenticator(
        (user, password, session) -> passwordsSeen.add(password) && password.equals(PASSWORD));
    server.setPublickeyAuthenticator(
        (user, key, session) -> KeyUtils.compareKeys(key, userKey.getPublic()));
    server.start();
    settings.put("ssh.hostname", HOST);
    settings.put("ssh.port", Integer.toString(server.getPort()));
    settings.put("ssh.user", "u");
    settings.put("ssh.password", PASSWORD);
    settings.put("ssh.host.key", PublicKeyEntry.toString(hostKeys.get(0).getPublic()));
  }

  @AfterEach
  void stop() throws IOException {
    server.stop(true);
    target.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void anyOfTheServersKeysMayBePinnedInAnyForm(int kind) throws IOException {
    String line = PublicKeyEntry.toString(hostKeys.get(kind).getPublic());
    String other = PublicKeyEntry.toString(userKey.getPublic());
    for (String pin :
        List.of(
            line + " root@bastion\r\n",
            "# comment\nbastion,10.0.0.1 " + other + "\nbastion,10.0.0.1 " + line,
            "256 " + KeyUtils.getFingerPrint(hostKeys.get(kind).getPublic()) + " no comment")) {
      settings.put("ssh.host.key", pin);
      assertCarriesBothWays();
    }
    assertThat(Security.getProvider("BC")).as("a provider for the whole JVM").isNull();
  }

  @Test
  void aServerWithAnotherKeyIsSentNoPassword() {
    settings.put("ssh.host.key", PublicKeyEntry.toString(userKey.getPublic()));

    assertRefused("ssh.host.key", KeyUtils.getFingerPrint(hostKeys.get(0).getPublic()), true);
    assertThat(passwordsSeen).isEmpty();
  }

  @Test
  void thereIsNoTunnelWithoutAPinnedKey() {
    settings.remove("ssh.host.key");

    assertRefused("ssh.host.key", "needs the SSH server's public key", true);
    assertThat(passwordsSeen).isEmpty();
  }

  @Test
  void aWrongPasswordLastsAndAClosedPortMayPass() throws IOException {
    target.close();
    assertRefused("database.hostname", "AllowTcpForwarding", false);

    settings.put("ssh.password", "hunter2");
    assertRefused("ssh.password", "refused the login of u", true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\\n", " "})
  void aKeyWorksWhateverBecameOfItsLineBreaks(String lineBreak) throws Exception {
    settings.remove("ssh.password");
    settings.put("ssh.private.key", "\uFEFF" + text(null).replace("\n", lineBreak));

    assertCarriesBothWays();
  }

  @Test
  void anEncryptedKeyNeedsItsPassphrase() throws Exception {
    OpenSSHKeyEncryptionContext encryption = new OpenSSHKeyEncryptionContext();
    encryption.setPassword(PASSWORD);
    encryption.setCipherType("256");
    settings.remove("ssh.password");
    settings.put("ssh.private.key", text(encryption));
    assertThat(new SshSettings(settings).problems()).containsOnlyKeys("ssh.private.key.passphrase");
    settings.put("ssh.private.key.passphrase", "hunter2");
    assertThat(new SshSettings(settings).problems()).containsOnlyKeys("ssh.private.key.passphrase");

    settings.put("ssh.private.key.passphrase", PASSWORD);
    assertCarriesBothWays();
  }

  @Test
  void aReaderThatPausesHoldsTheSenderBackAndASilentSenderTimesOut() throws Exception {
    int length = 64 << 20;
    try (Socket near = connect();
        Socket far = target.accept()) {
      FutureTask<Boolean> sending =
          new FutureTask<>(() -> {
            far.getOutputStream().write(new byte[length]);
            return true;
          });
      new Thread(sending).start();

      assertThatThrownBy(() -> sending.get(1, TimeUnit.SECONDS))
          .isInstanceOf(TimeoutException.class);
      assertThat(near.getInputStream().available()).isBetween(1, 4 << 20);
      near.getInputStream().skipNBytes(length);

      near.setSoTimeout(100);
      assertThatThrownBy(() -> near.getInputStream().read()).hasMessageContaining("Timeout");
    }
  }

  private void assertCarriesBothWays() throws IOException {
    Socket near = connect();
    try (Socket far = target.accept()) {
      far.getOutputStream().write(1);
      assertThat(near.getInputStream().read()).isEqualTo(1);
      near.getOutputStream().write(2);
      near.close();
      assertThat(far.getInputStream().readAllBytes()).containsExactly(2);
    }
  }

  private void assertRefused(String setting, String text, boolean lasting) {
    assertThatThrownBy(this::connect)
        .hasMessageContaining(text)
        .hasMessageNotContaining("hunter2")
        .isInstanceOfSatisfying(
            TunnelException.class,
            refusal ->
                assertThat(refusal)
                    .returns(setting, TunnelException::setting)
                    .returns(lasting, TunnelException::isLasting));
  }

  private Socket connect() throws IOException {
    Socket socket = new Tunnel(new SshSettings(settings), HOST, target.getLocalPort()).socket();
    socket.connect(target.getLocalSocketAddress(), 20_000);
    return socket;
  }

  private static String text(OpenSSHKeyEncryptionContext encryption) throws Exception {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(userKey, "", encryption, out);
    return out.toString(UTF_8);
  }
}
