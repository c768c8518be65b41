package io.tidewater.sandbox.horizon.login;

import com.google.common.hash.Hashing;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jwt.JWTClaimsSet;
import java.security.interfaces.RSAPublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;

/** Snowflake's rules for a JWT that is signed with a user's RSA key. */
final class KeyPairLogin {
  private static final Duration LONGEST_LIFE = Duration.ofHours(1);
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

  private KeyPairLogin() {}

  static boolean proves(Jwt jwt, String account, User user) {
    String subject = account + "." + user.name();
    return jwt.subject().equals(subject)
        && user.publicKey()
            .filter(
                key -> (subject + ".SHA256:" + fingerprint(key)).equals(jwt.claims().getIssuer()))
            .filter(key -> jwt.isValid(JWSAlgorithm.RS256, new RSASSAVerifier(key)))
            .isPresent()
        && hasShortLife(jwt.claims());
  }

  private static boolean hasShortLife(JWTClaimsSet claims) {
    if (claims.getIssueTime() == null) {
      return false;
    }
    Instant issued = claims.getIssueTime().toInstant();
    return issued.isBefore(Instant.now().plus(CLOCK_SKEW))
        && !claims.getExpirationTime().toInstant().isAfter(issued.plus(LONGEST_LIFE));
  }

  private static String fingerprint(RSAPublicKey key) {
    return Base64.getEncoder()
        .encodeToString(Hashing.sha256().hashBytes(key.getEncoded()).asBytes());
  }
}
