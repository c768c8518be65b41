package io.tidewater.sandbox.horizon.login;

import com.google.common.base.Strings;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSVerifier;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.text.ParseException;
import java.time.Instant;
import java.util.Optional;

/** A signed JSON web token whose signature has not been checked yet. */
record Jwt(SignedJWT signed, JWTClaimsSet claims) {
  static Optional<Jwt> parse(String text) {
    try {
      SignedJWT signed = SignedJWT.parse(text);
      return Optional.of(new Jwt(signed, signed.getJWTClaimsSet()));
    } catch (ParseException e) {
      return Optional.empty();
    }
  }

  /** Whether the signature is good and the token has not expired. */
  boolean isValid(JWSAlgorithm algorithm, JWSVerifier verifier) {
    try {
      return signed.getHeader().getAlgorithm().equals(algorithm)
          && signed.verify(verifier)
          && claims.getExpirationTime() != null
          && claims.getExpirationTime().toInstant().isAfter(Instant.now());
    } catch (JOSEException e) {
      return false;
    }
  }

  String subject() {
    return Strings.nullToEmpty(claims.getSubject());
  }
}
