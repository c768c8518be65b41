package io.tidewater.sandbox.horizon.calls;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;

/** A status and a JSON body, which is a missing node if there is none. */
public record Reply(int status, JsonNode body) {
  public static final ObjectMapper JSON = new ObjectMapper();

  public static Reply ok(Object body) {
    return new Reply(200, JSON.valueToTree(body));
  }

  public static Reply error(int status, String type, String message) {
    return new Reply(
        status,
        JSON.valueToTree(
            Map.of("error", Map.of("message", message, "type", type, "code", status))));
  }

  /** Horizon's usual error for a status. Its 403 gives no reason. */
  public static Reply error(int status) {
    return switch (status) {
      case 401 -> error(status, "NotAuthorizedException", "Not authorized");
      case 403 -> error(status, "ForbiddenException", "Forbidden");
      case 409 -> error(status, "CommitConflictException", "The table was concurrently modified");
      case 429 -> error(status, "TooManyRequestsException", "Too many requests");
      case 500 ->
          error(status, "IllegalStateException", "UNEXPECTED_ERROR_SIGNALED: Indeterminate result");
      default -> error(status, "ServiceFailureException", "The service did not answer");
    };
  }

  public boolean isOk() {
    return status < 300;
  }

  public void send(HttpServletResponse response) throws IOException {
    response.setStatus(status);
    if (!body.isMissingNode()) {
      byte[] bytes = JSON.writeValueAsBytes(body);
      response.setContentType("application/json");
      response.setContentLength(bytes.length);
      response.getOutputStream().write(bytes);
    }
    response.flushBuffer();
  }
}
