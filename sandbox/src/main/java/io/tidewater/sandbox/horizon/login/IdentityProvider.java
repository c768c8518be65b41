package io.tidewater.sandbox.horizon.login;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.Optional;
import java.util.UUID;

/** Signs the tokens of external OAuth and of workload identity, and knows them again. */
final class IdentityProvider {
  static final String OAUTH_AUDIENCE = "external-oauth";
  static final String WORKLOAD_AUDIENCE = "snowflakecomputing.com";

  private final MACSigner signer;
  private final MACVerifier verifier;

  IdentityProvider() {
    String key = UUID.randomUUID().toString();
    try {
      signer = new MACSigner(key);
      verifier = new MACVerifier(key);
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }

  String sign(User user, String audience, Duration lifetime) {
    SignedJWT jwt =
        new SignedJWT(
            new JWSHeader(JWSAlgorithm.HS256),
            new JWTClaimsSet.Builder()
                .subject(user.name())
                .audience(audience)
                .jwtID(UUID.randomUUID().toString())
                // A JWT counts whole seconds, and rounding down would cut its life short.
                .expirationTime(Date.from(Instant.now().plus(lifetime).plusSeconds(1)))
                .build());
    try {
      jwt.sign(signer);
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
    return jwt.serialize();
  }

  /** The user whom a valid token for this audience names. */
  Optional<String> subject(String token, String audience) {
    return Jwt.parse(token)
        .filter(jwt -> jwt.isValid(JWSAlgorithm.HS256, verifier))
        .filter(jwt -> jwt.claims().getAudience().contains(audience))
        .map(Jwt::subject);
  }
}
