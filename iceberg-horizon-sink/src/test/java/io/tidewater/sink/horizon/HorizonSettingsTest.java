package io.tidewater.sink.horizon;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jwt.SignedJWT;
import java.io.IOException;
import java.io.StringWriter;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.interfaces.RSAPublicKey;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HorizonSettingsTest {
  private static final String PASSPHRASE = " open sesame ";
  private static KeyPair keys;

  @BeforeAll
  static void makeKeys() throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    keys = generator.generateKeyPair();
  }

  static Stream<String> formsOfTheKey() throws Exception {
    String plain = pem(new JcaPKCS8Generator(keys.getPrivate(), null));
    return Stream.of(
        plain,
        plain.replace("\n", "\r\n"),
        plain.replace("\n", "\\n"),
        plain.replace("\n", " "),
        Base64.getEncoder().encodeToString(keys.getPrivate().getEncoded()),
        pem(keys.getPrivate()),
        encrypted(PKCS8Generator.DES3_CBC),
        encrypted(PKCS8Generator.AES_256_CBC),
        encrypted(PKCS8Generator.PBE_SHA1_3DES));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("formsOfTheKey")
  void signsTheTokenThatSnowflakeAsksFor(String key) throws Exception {
    HorizonSettings settings = keyPair(key, PASSPHRASE);
    SignedJWT token = SignedJWT.parse(settings.login("url", "scope").secret().get());

    assertThat(settings.problems()).isEmpty();
    assertThat(token.verify(new RSASSAVerifier((RSAPublicKey) keys.getPublic()))).isTrue();
    assertThat(token.getJWTClaimsSet().getSubject()).isEqualTo("ORG-MY_BOOKS.LOADER");
    assertThat(token.getJWTClaimsSet().getIssuer())
        .isEqualTo(
            "ORG-MY_BOOKS.LOADER.SHA256:"
                + Base64.getEncoder()
                    .encodeToString(
                        Hashing.sha256().hashBytes(keys.getPublic().getEncoded()).asBytes()));
  }

  @Test
  void saysWhatIsWrongWithAKey() throws Exception {
    String encrypted = encrypted(PKCS8Generator.AES_256_CBC);

    assertThat(keyProblem(encrypted, ""))
        .contains("It is encrypted", "snowflake.private.key.passphrase");
    assertThat(keyProblem(encrypted, "wrong"))
        .contains("cannot be decrypted")
        .doesNotContain("wrong");
    assertThat(keyProblem(pem(keys.getPublic()), "")).contains("public key");
    assertThat(keyProblem("/keys/rsa_key.p8", "")).contains("not its path");
    assertThat(keyProblem(encrypted.substring(0, 500), "")).contains("not a key");
  }

  @Test
  void derivesTheCatalogsProperties() {
    assertThat(settings("snowflake.access.token", "secret").catalogProperties())
        .containsEntry("uri", "https://org-my-books.snowflakecomputing.com/polaris/api/catalog")
        .containsEntry("warehouse", "LAKE")
        .containsEntry("scope", "session:role:Mixed Case")
        .containsEntry("header.X-Iceberg-Access-Delegation", "vended-credentials");
  }

  @Test
  void needsOneWholeLogin() {
    assertThat(new HorizonSettings(Map.of("snowflake.account", " ")).problems()).isEmpty();
    assertThat(new HorizonSettings(Map.of("snowflake.role", "r")).problems())
        .containsOnlyKeys("snowflake.account", "snowflake.database", "snowflake.access.token");
    assertThat(
            settings("snowflake.access.token", "a", "snowflake.workload.identity.token.file", "b")
                .problems()
                .values())
        .singleElement()
        .asString()
        .contains("exactly one");
    assertThat(
            settings(
                    "snowflake.oauth.client.secret",
                    "a",
                    "snowflake.oauth.token.url",
                    "http://idp/token")
                .problems())
        .containsOnlyKeys("snowflake.oauth.client.id", "snowflake.oauth.token.url");
  }

  private static String keyProblem(String key, String passphrase) {
    return keyPair(key, passphrase).problems().get("snowflake.private.key");
  }

  private static HorizonSettings keyPair(String key, String passphrase) {
    return settings(
        "snowflake.user",
        "loader",
        "snowflake.private.key",
        key,
        "snowflake.private.key.passphrase",
        passphrase);
  }

  private static HorizonSettings settings(String... more) {
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "snowflake.account",
                "org-my_books",
                "snowflake.database",
                " lake ",
                "snowflake.role",
                "\"Mixed Case\""));
    for (int i = 0; i < more.length; i += 2) {
      settings.put(more[i], more[i + 1]);
    }
    return new HorizonSettings(settings);
  }

  private static String encrypted(ASN1ObjectIdentifier cipher) throws Exception {
    return pem(
        new JcaPKCS8Generator(
            keys.getPrivate(),
            new JceOpenSSLPKCS8EncryptorBuilder(cipher)
                .setProvider(new BouncyCastleProvider())
                .setPassword(PASSPHRASE.toCharArray())
                .build()));
  }

  private static String pem(Object key) throws IOException {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
      writer.writeObject(key);
    }
    return text.toString();
  }
}
