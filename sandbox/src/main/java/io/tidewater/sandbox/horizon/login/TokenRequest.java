package io.tidewater.sandbox.horizon.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.tidewater.sandbox.horizon.calls.Refusal;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.rest.RESTUtil;

/** A request to a token endpoint. The client may be named in the form or by basic auth. */
public record TokenRequest(
    String grantType, String clientId, String secret, String scope, String workloadProvider) {
  private static final String BASIC = "Basic ";

  /** {@code header} gives an empty text for an absent header. */
  public static TokenRequest parse(String body, UnaryOperator<String> header) {
    try {
      Map<String, String> form = RESTUtil.decodeFormData(body);
      String id = form.getOrDefault("client_id", "");
      String secret = form.getOrDefault("client_secret", "");
      String authorization = header.apply("Authorization");
      if (authorization.startsWith(BASIC)) {
        byte[] decoded = Base64.getDecoder().decode(authorization.substring(BASIC.length()));
        List<String> parts = Splitter.on(':').limit(2).splitToList(new String(decoded, UTF_8));
        id = RESTUtil.decodeString(parts.get(0));
        secret = RESTUtil.decodeString(Iterables.get(parts, 1, ""));
      }
      return new TokenRequest(
          form.getOrDefault("grant_type", ""),
          id,
          secret,
          form.getOrDefault("scope", ""),
          header.apply("X-Snowflake-Workload-Identity-Provider"));
    } catch (IllegalArgumentException e) {
      throw Refusal.oauth(400, "invalid_request", "The request is not form-encoded");
    }
  }
}
