package io.tidewater.sandbox.horizon.calls;

import com.google.common.collect.ImmutableList;
import java.util.EnumSet;
import java.util.List;
import org.apache.iceberg.rest.Endpoint;

/** What a call asks for. */
public enum Operation {
  TOKEN(Endpoint.create("POST", "/v1/oauth/tokens")),
  CONFIG(Endpoint.create("GET", "/v1/config")),
  CREDENTIALS(Endpoint.V1_TABLE_CREDENTIALS),
  LIST_NAMESPACES(Endpoint.V1_LIST_NAMESPACES),
  CREATE_NAMESPACE(Endpoint.V1_CREATE_NAMESPACE),
  LOAD_NAMESPACE(Endpoint.V1_LOAD_NAMESPACE, Endpoint.V1_NAMESPACE_EXISTS),
  DROP_NAMESPACE(Endpoint.V1_DELETE_NAMESPACE),
  LIST_TABLES(Endpoint.V1_LIST_TABLES),
  CREATE_TABLE(Endpoint.V1_CREATE_TABLE),
  LOAD_TABLE(Endpoint.V1_LOAD_TABLE, Endpoint.V1_TABLE_EXISTS),
  COMMIT(Endpoint.V1_UPDATE_TABLE),
  DROP_TABLE(Endpoint.V1_DELETE_TABLE),
  RENAME_TABLE(Endpoint.V1_RENAME_TABLE),
  METRICS(Endpoint.V1_REPORT_METRICS),
  /** Endpoints that Horizon advertises and then refuses. */
  UNSUPPORTED(
      Endpoint.V1_UPDATE_NAMESPACE,
      Endpoint.V1_REGISTER_TABLE,
      Endpoint.V1_COMMIT_TRANSACTION,
      Endpoint.V1_LIST_VIEWS,
      Endpoint.V1_LOAD_VIEW,
      Endpoint.V1_VIEW_EXISTS,
      Endpoint.V1_CREATE_VIEW,
      Endpoint.V1_UPDATE_VIEW,
      Endpoint.V1_DELETE_VIEW,
      Endpoint.V1_RENAME_VIEW),
  /** A path that is none of the catalog's. */
  UNKNOWN,
  STORAGE_READ,
  STORAGE_WRITE,
  STORAGE_DELETE;

  @SuppressWarnings("ImmutableEnumChecker") // An endpoint is two strings.
  private final ImmutableList<Endpoint> endpoints;

  Operation(Endpoint... endpoints) {
    this.endpoints = ImmutableList.copyOf(endpoints);
  }

  public List<Endpoint> endpoints() {
    return endpoints;
  }

  public boolean isStorage() {
    return this == STORAGE_READ || this == STORAGE_WRITE || this == STORAGE_DELETE;
  }

  /** What the config lists. As at Horizon, the credentials endpoint works but is left out. */
  public static List<String> advertised() {
    return EnumSet.complementOf(EnumSet.of(TOKEN, CONFIG, CREDENTIALS)).stream()
        .flatMap(operation -> operation.endpoints.stream())
        .map(Endpoint::toString)
        .toList();
  }
}
