package io.tidewater.integration;

import io.tidewater.sandbox.process.ChildProcess;
import io.tidewater.sandbox.process.Loopback;
import io.tidewater.sandbox.process.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An OpenSSH server that lets one key forward to one port of this machine, and nothing else. */
final class Bastion implements AutoCloseable {
  private static final String PASSPHRASE = "key secret";

  private final int port = Loopback.freePort();
  private final Path folder;
  private final String user;
  private final ChildProcess process;

  Bastion(Path folder, int target) throws IOException {
    this.folder = folder;
    Optional<Path> installed = Programs.onPath("sshd");
    Path sshd =
        installed.isPresent()
            ? installed.get()
            : Programs.fromCondaForge("openssh", "openssh", "sshd")
                .orElseThrow(() ->
                    new IOException("Cannot find sshd: install OpenSSH's server, or micromamba"));
    Path keygen = Programs.onPath("ssh-keygen").orElse(sshd.resolveSibling("ssh-keygen"));
    for (String[] key :
        new String[][] {
          {"host", "ed25519", ""}, {"host-ecdsa", "ecdsa", ""}, {"user", "ed25519", PASSPHRASE}
        }) {
      ChildProcess.run(
          "ssh-keygen",
          List.of(
              keygen.toString(),
              "-q",
              "-a",
              "2",
              "-t",
              key[1],
              "-N",
              key[2],
              "-f",
              folder.resolve(key[0]).toString()),
          log());
    }
    // As the manual has it.
    Files.writeString(
        folder.resolve("authorized_keys"),
        "restrict,port-forwarding,permitopen=\"*:%s\",command=\"/bin/false\" %s"
            .formatted(target, file("user.pub")));
    Path config =
        Files.writeString(
            folder.resolve("sshd_config"),
            """
            ListenAddress %1$s:%2$s
            HostKey "%3$s/host"
            HostKey "%3$s/host-ecdsa"
            AuthorizedKeysFile "%3$s/authorized_keys"
            AuthenticationMethods publickey
            MaxSessions 0
            StrictModes no
            PidFile none
            """
                .formatted(Loopback.HOST, port, folder));
    boolean root = System.getProperty("user.name").equals("root");
    this.user = root ? "nobody" : System.getProperty("user.name");
    // As root it would need an account and a folder of its own on this machine.
    List<String> command =
        new ArrayList<>(root ? List.of("unshare", "--map-user=nobody") : List.of());
    command.addAll(List.of(sshd.toString(), "-D", "-e", "-f", config.toString()));
    this.process = ChildProcess.start("sshd", command, Map.of(), log());
    process.awaitReady(() -> Loopback.answers(port));
  }

  int port() {
    return port;
  }

  Map<String, String> settings() throws IOException {
    return Map.of(
        "ssh.hostname",
        Loopback.HOST,
        "ssh.port",
        Integer.toString(port),
        "ssh.host.key",
        file("host.pub"),
        "ssh.user",
        user,
        "ssh.private.key",
        file("user"),
        "ssh.private.key.passphrase",
        PASSPHRASE);
  }

  /** One of host, host-ecdsa and user, or its .pub. */
  String file(String name) throws IOException {
    return Files.readString(folder.resolve(name));
  }

  private Path log() {
    return folder.resolve("sshd.log");
  }

  @Override
  public void close() {
    process.close();
  }
}
