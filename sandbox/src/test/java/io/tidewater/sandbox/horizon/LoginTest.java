package io.tidewater.sandbox.horizon;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.tidewater.sandbox.catalog.Warehouse;
import io.tidewater.sandbox.horizon.calls.Reply;
import io.tidewater.sandbox.horizon.login.Account;
import io.tidewater.sandbox.horizon.login.User;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.interfaces.RSAPublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.Map;
import org.apache.iceberg.rest.RESTUtil;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoginTest {
  private static final String FORM = "application/x-www-form-urlencoded";

  @AutoClose TestHorizon test;
  User user;

  @BeforeEach
  void start(@TempDir Path directory) {
    test = new TestHorizon(directory, Warehouse.local(directory));
    user = test.horizon.account().createUser("ann");
  }

  @Test
  void exchangesAnAccessTokenForABearerThatExpires() throws Exception {
    assertThat(config(user.accessToken())).isEqualTo(401);
    assertThat(config(bearer(logIn(user.accessToken(), Map.of())))).isEqualTo(200);

    user.tokensLast(Duration.ZERO);
    assertThat(config(bearer(logIn(user.accessToken(), Map.of())))).isEqualTo(401);
    user.expireAccessToken();
    assertThat(logIn(user.accessToken(), Map.of()).status()).isEqualTo(401);
  }

  @Test
  void refusesAClientIdAnotherRoleAndTokenExchange() throws Exception {
    assertThat(error(Map.of("client_id", "ann"))).isEqualTo("invalid_scope");
    assertThat(error(Map.of("scope", "session:role:PUBLIC"))).isEqualTo("invalid_scope");
    assertThat(error(Map.of("grant_type", "urn:ietf:params:oauth:grant-type:token-exchange")))
        .isEqualTo("unsupported_grant_type");
  }

  @Test
  void verifiesAKeyPairToken() throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    KeyPair own = generator.generateKeyPair();
    KeyPair other = generator.generateKeyPair();
    user.registerKey((RSAPublicKey) own.getPublic());
    String subject = Account.NAME + ".ANN";

    assertThat(keyPairLogin(subject, own, own, 59)).isEqualTo(200);
    assertThat(keyPairLogin(subject, own, other, 59)).as("wrong signature").isEqualTo(401);
    assertThat(keyPairLogin(subject, other, own, 59)).as("wrong fingerprint").isEqualTo(401);
    assertThat(keyPairLogin(Account.NAME + ".ann", own, own, 59)).as("lower case").isEqualTo(401);
    assertThat(keyPairLogin(subject, own, own, 61)).as("too long a life").isEqualTo(401);
    assertThat(keyPairLogin(subject, own, own, -1)).as("expired").isEqualTo(401);
  }

  @Test
  void takesAWorkloadTokenOnlyWithItsHeaderAndInItsTime() throws Exception {
    Account account = test.horizon.account();
    String live = account.workloadToken(user, Duration.ofMinutes(5));
    String old = account.workloadToken(user, Duration.ofMinutes(-5));
    String header = "X-Snowflake-Workload-Identity-Provider";

    assertThat(logIn(live, Map.of(), header, "OIDC").status()).isEqualTo(200);
    assertThat(logIn(live, Map.of()).status()).isEqualTo(401);
    assertThat(logIn(old, Map.of(), header, "OIDC").status()).isEqualTo(401);
  }

  private int keyPairLogin(String subject, KeyPair named, KeyPair signing, int minutes)
      throws Exception {
    byte[] digest = Hashing.sha256().hashBytes(named.getPublic().getEncoded()).asBytes();
    Instant now = Instant.now();
    SignedJWT jwt =
        new SignedJWT(
            new JWSHeader(JWSAlgorithm.RS256),
            new JWTClaimsSet.Builder()
                .subject(subject)
                .issuer(subject + ".SHA256:" + Base64.getEncoder().encodeToString(digest))
                .issueTime(Date.from(now))
                .expirationTime(Date.from(now.plus(Duration.ofMinutes(minutes))))
                .build());
    jwt.sign(new RSASSASigner(signing.getPrivate()));
    return logIn(jwt.serialize(), Map.of()).status();
  }

  private String error(Map<String, String> fields) throws Exception {
    return logIn(user.accessToken(), fields).body().path("error").asText();
  }

  private Reply logIn(String secret, Map<String, String> fields) throws Exception {
    return logIn(secret, fields, "Content-Type", FORM);
  }

  private Reply logIn(String secret, Map<String, String> fields, String header, String value)
      throws Exception {
    Map<String, String> form =
        RESTUtil.merge(
            Map.of(
                "grant_type", "client_credentials", "scope", user.scope(), "client_secret", secret),
            fields);
    return test.send("POST", "/v1/oauth/tokens", RESTUtil.encodeFormData(form), header, value);
  }

  private static String bearer(Reply reply) {
    return reply.body().required("access_token").asText();
  }

  private int config(String bearer) throws Exception {
    return test.send("GET", "/v1/config?warehouse=LAKE", "", "Authorization", "Bearer " + bearer)
        .status();
  }
}
