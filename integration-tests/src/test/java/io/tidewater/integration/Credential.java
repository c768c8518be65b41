package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.horizon.Horizon;
import io.tidewater.sandbox.horizon.calls.Call;
import io.tidewater.sandbox.horizon.login.Account;
import io.tidewater.sandbox.horizon.login.User;
import io.tidewater.sandbox.horizon.storage.Lease;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.interfaces.RSAPublicKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Predicate;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.OutputEncryptor;
import org.jspecify.annotations.Nullable;

/** A user of the double whom one pipeline has to itself, and the ways for its sink to log in. */
final class Credential {
  static final String ACCESS_TOKEN = "snowflake.access.token";
  static final String CLIENT_SECRET = "snowflake.oauth.client.secret";

  private final Horizon horizon;
  private final Pipeline pipeline;
  private final Path directory;
  private final User user;
  private final List<String> secrets = new ArrayList<>();

  /** Starts out with the user's access token. Files go to {@code directory}. */
  Credential(Sandbox sandbox, Pipeline pipeline, Path directory) {
    this.horizon = sandbox.horizon();
    this.pipeline = pipeline;
    this.directory = directory;
    user = horizon.account().createUser(pipeline.database());
    pipeline.sink("snowflake.role", user.role().toLowerCase(Locale.ROOT));
    pipeline.sink(ACCESS_TOKEN, user.accessToken());
    secrets.addAll(List.of(user.accessToken(), user.clientSecret()));
  }

  User user() {
    return user;
  }

  int logins() {
    return horizon.account().bearersOf(user).size();
  }

  Predicate<Call> calls() {
    return call -> call.user().equals(user.name());
  }

  void useAccessTokenFromFile() {
    pipeline.sink(ACCESS_TOKEN, inFile(user.accessToken()));
  }

  void useKeyPair() {
    useKey(newKey(null));
    pipeline.sink(
        "snowflake.account",
        "https://" + Account.NAME.toLowerCase(Locale.ROOT) + ".snowflakecomputing.com/console");
  }

  void useEncryptedKeyFromFile() {
    String passphrase = "phrase " + UUID.randomUUID();
    secrets.add(passphrase);
    useKey(inFile(newEncryptedKey(passphrase)));
    pipeline.sink("snowflake.private.key.passphrase", inFile(passphrase));
  }

  /** Registers a key, and gives it encrypted as Snowflake's instructions have it. */
  String newEncryptedKey(String passphrase) {
    try {
      return newKey(
          new JceOpenSSLPKCS8EncryptorBuilder(PKCS8Generator.DES3_CBC)
              .setProvider(new BouncyCastleProvider())
              .setPassword(passphrase.toCharArray())
              .build());
    } catch (OperatorCreationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Registers another key in place of the one that the sink has. */
  void replacePublicKey() {
    var _ = newKey(null);
  }

  void useExternalOAuth() {
    pipeline
        .sink(ACCESS_TOKEN, "")
        .sink("snowflake.oauth.token.url", horizon.identityProviderUrl())
        .sink("snowflake.oauth.client.id", user.name())
        .sink(CLIENT_SECRET, inFile(user.clientSecret()));
  }

  /** Puts a new token in the file, as the platform would, and returns it. */
  String useWorkloadIdentity(Duration life) {
    String token = horizon.account().workloadToken(user, life);
    secrets.add(token);
    Path file = directory.resolve("identity");
    try {
      Files.move(
          Files.writeString(directory.resolve("next"), token + "\n"),
          file,
          StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    pipeline.sink(ACCESS_TOKEN, "").sink("snowflake.workload.identity.token.file", file.toString());
    return token;
  }

  /** Checks for the user's own secrets, and for all that the double has given it. */
  void assertNoSecretIn(String text) {
    List<String> all = new ArrayList<>(secrets);
    all.addAll(horizon.account().bearersOf(user));
    for (Lease lease : horizon.storage().leases(calls())) {
      all.addAll(List.of(lease.secretKey(), lease.sessionToken()));
    }
    // Each signed token starts with its header in Base64.
    all.add("eyJhbGciOi");
    assertThat(all).as("secrets that were shown").filteredOn(text::contains).isEmpty();
  }

  private void useKey(String key) {
    pipeline
        .sink(ACCESS_TOKEN, "")
        .sink("snowflake.user", user.name().toLowerCase(Locale.ROOT))
        .sink("snowflake.private.key", key);
  }

  private String newKey(@Nullable OutputEncryptor encryptor) {
    StringWriter pem = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(pem)) {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      KeyPair pair = generator.generateKeyPair();
      user.registerKey((RSAPublicKey) pair.getPublic());
      writer.writeObject(new JcaPKCS8Generator(pair.getPrivate(), encryptor));
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
    secrets.add(pem.toString().lines().toList().get(10));
    return pem.toString();
  }

  private String inFile(String secret) {
    return inFile(UUID.randomUUID().toString(), secret);
  }

  /** A reference that Connect's FileConfigProvider resolves to the last secret of that name. */
  String inFile(String name, String secret) {
    Path file = directory.resolve(name + ".properties");
    Properties properties = new Properties();
    properties.setProperty("secret", secret);
    try (Writer out = Files.newBufferedWriter(file)) {
      properties.store(out, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "${file:" + file + ":secret}";
  }
}
