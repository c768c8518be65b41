package io.tidewater.sink.horizon;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.hash.Hashing;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.RSAPublicKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8DecryptorProviderBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;

/** Signs the tokens of a key-pair login. */
final class KeyPairTokens {
  // Snowflake allows an hour. A token is used once, at once; the rest is for clocks that differ.
  private static final Duration LIFE = Duration.ofMinutes(10);
  private static final int LEAST_BITS = 2048;

  private final RSAPrivateCrtKey key;
  private final String fingerprint;

  /** Takes PEM, with its line breaks in any form, or just its Base64. */
  KeyPairTokens(String pem, String passphrase) {
    try {
      KeyFactory rsa = KeyFactory.getInstance("RSA");
      this.key =
          (RSAPrivateCrtKey)
              rsa.generatePrivate(new PKCS8EncodedKeySpec(decode(pem, passphrase).getEncoded()));
      byte[] publicKey =
          rsa.generatePublic(new RSAPublicKeySpec(key.getModulus(), key.getPublicExponent()))
              .getEncoded();
      this.fingerprint =
          "SHA256:"
              + Base64.getEncoder().encodeToString(Hashing.sha256().hashBytes(publicKey).asBytes());
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalArgumentException("It is not an RSA private key, which Snowflake needs");
    }
    checkArgument(
        key.getModulus().bitLength() >= LEAST_BITS, "Snowflake needs a key of 2048 bits or more");
  }

  /** As DESC USER shows it. */
  String fingerprint() {
    return fingerprint;
  }

  @SuppressWarnings("JavaUtilDate") // The library's type.
  String sign(String accountAndUser, Instant now) {
    SignedJWT token =
        new SignedJWT(
            new JWSHeader(JWSAlgorithm.RS256),
            new JWTClaimsSet.Builder()
                .issuer(accountAndUser + "." + fingerprint)
                .subject(accountAndUser)
                .issueTime(Date.from(now))
                .expirationTime(Date.from(now.plus(LIFE)))
                .build());
    try {
      token.sign(new RSASSASigner(key));
    } catch (JOSEException e) {
      throw new IllegalStateException("Cannot sign a login token", e);
    }
    return token.serialize();
  }

  // No exception is passed on as a cause, since its message might quote the key.
  private static PrivateKeyInfo decode(String pem, String passphrase) throws IOException {
    checkArgument(!pem.contains("PUBLIC KEY"), "It is the public key: give the private one");
    ASN1Sequence parts;
    try {
      parts =
          ASN1Sequence.getInstance(
              Base64.getDecoder()
                  .decode(pem.replaceAll("-----[A-Z ]+-----|\\\\[nr]|[\\s\"\\uFEFF]", "")));
      checkArgument(parts.size() >= 2);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "It is not a key in PKCS #8 or unencrypted PKCS #1. Give the text of the .p8 file, not"
              + " its path; openssl pkcs8 -topk8 makes one from other forms");
    }
    if (parts.getObjectAt(0) instanceof ASN1Sequence) {
      return decrypt(parts, passphrase);
    }
    return parts.getObjectAt(1) instanceof ASN1Sequence
        ? PrivateKeyInfo.getInstance(parts)
        : new PrivateKeyInfo(
            new AlgorithmIdentifier(PKCSObjectIdentifiers.rsaEncryption, DERNull.INSTANCE), parts);
  }

  private static PrivateKeyInfo decrypt(ASN1Sequence parts, String passphrase) throws IOException {
    checkArgument(!passphrase.isEmpty(), "It is encrypted: set %s", HorizonSettings.PASSPHRASE);
    try {
      return new PKCS8EncryptedPrivateKeyInfo(parts.getEncoded())
          .decryptPrivateKeyInfo(
              new JceOpenSSLPKCS8DecryptorProviderBuilder()
                  .setProvider(new BouncyCastleProvider())
                  .build(passphrase.toCharArray()));
    } catch (OperatorCreationException | PKCSException e) {
      throw new IllegalArgumentException(
          "It cannot be decrypted: check " + HorizonSettings.PASSPHRASE);
    }
  }
}
