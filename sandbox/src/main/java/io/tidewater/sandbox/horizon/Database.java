package io.tidewater.sandbox.horizon;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidewater.sandbox.horizon.calls.Call;
import io.tidewater.sandbox.horizon.calls.Operation;
import io.tidewater.sandbox.horizon.calls.Refusal;
import io.tidewater.sandbox.horizon.calls.Reply;
import io.tidewater.sandbox.horizon.login.User;
import io.tidewater.sandbox.horizon.rules.Commits;
import io.tidewater.sandbox.horizon.rules.Creations;
import io.tidewater.sandbox.horizon.rules.Names;
import io.tidewater.sandbox.horizon.rules.Pacing;
import io.tidewater.sandbox.horizon.rules.SchemaSettings;
import io.tidewater.sandbox.horizon.storage.Gateway;
import io.tidewater.sandbox.horizon.storage.Lease;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jspecify.annotations.Nullable;

/** Answers the calls of a user who has logged in. */
final class Database {
  private static final String NAMESPACE_SEPARATOR = "\u001f";

  private final Catalog tables;
  private final @Nullable Gateway storage;
  private final Creations creations;
  private final Commits commits;
  private final Map<String, SchemaSettings> schemas = new ConcurrentHashMap<>();

  Database(Catalog tables, String warehouse, @Nullable Gateway storage) {
    this.tables = tables;
    this.storage = storage;
    Pacing pacing = new Pacing();
    creations = new Creations(warehouse + "/" + Horizon.DATABASE, pacing);
    commits = new Commits(tables, pacing);
  }

  SchemaSettings schema(String name) {
    return schemas.computeIfAbsent(name, _ -> new SchemaSettings());
  }

  Reply answer(User user, Call call, CatalogRequest request) {
    if (call.operation() == Operation.UNKNOWN) {
      return Reply.error(404, "NotFoundException", "No such endpoint");
    }
    String database =
        call.operation() == Operation.CONFIG
            ? request.parameter("warehouse")
            : request.route().variable("prefix");
    if (!database.equals(Horizon.DATABASE)) {
      return Reply.error(404, "NotFoundException", "Unable to find warehouse " + database);
    }
    Refusal.unless(user.has(User.Grant.USAGE) && user.has(grantFor(call.operation())), 403);
    if (call.namespace().contains(NAMESPACE_SEPARATOR)) {
      return Reply.error(404, "NoSuchNamespaceException", "Namespace does not exist");
    }
    try {
      return dispatch(call, request);
    } catch (NoSuchTableException e) {
      return Reply.error(404, "NoSuchTableException", "Table does not exist: " + call.identifier());
    } catch (IllegalArgumentException | NotFoundException e) {
      throw Refusal.badRequest(e.toString());
    }
  }

  private static User.Grant grantFor(Operation operation) {
    return switch (operation) {
      case CREATE_NAMESPACE, DROP_NAMESPACE -> User.Grant.CREATE_SCHEMA;
      case CREATE_TABLE -> User.Grant.CREATE_TABLE;
      case COMMIT, DROP_TABLE, RENAME_TABLE -> User.Grant.WRITE;
      default -> User.Grant.USAGE;
    };
  }

  private Reply dispatch(Call call, CatalogRequest request) {
    SchemaSettings settings = schema(call.namespace());
    return switch (call.operation()) {
      case CONFIG ->
          Reply.ok(
              Map.of(
                  "defaults", Map.of(),
                  "overrides", Map.of("prefix", Horizon.DATABASE),
                  "endpoints", Operation.advertised()));
      case LIST_NAMESPACES ->
          request.parameter("parent").isEmpty()
              ? request.passOn()
              : Reply.ok(Map.of("namespaces", List.of()));
      case CREATE_NAMESPACE -> {
        Names.checkNamespace(request.json());
        yield request.passOn();
      }
      case CREATE_TABLE ->
          withStorage(
              call, request, creations.create(call, request.json(), settings, request::passOn));
      case LOAD_TABLE -> withStorage(call, request, request.passOn());
      case CREDENTIALS ->
          Reply.ok(
              Map.of(
                  "storage-credentials",
                  vend(call, tables.loadTable(call.identifier()).location())));
      case COMMIT -> commits.commit(call, request.json(), settings, request::passOn);
      case RENAME_TABLE -> {
        Names.check(request.json().at("/destination/name").asText());
        Reply reply = request.passOn();
        yield reply.isOk() ? Reply.ok("NO_CONTENT") : reply;
      }
      case UNSUPPORTED -> Reply.error(403);
      default -> request.passOn();
    };
  }

  private Reply withStorage(Call call, CatalogRequest request, Reply reply) {
    if (storage != null && reply.isOk() && reply.body() instanceof ObjectNode body) {
      ObjectNode config = body.withObjectProperty("config");
      storage.addressing().forEach(config::put);
      if (request.header("X-Iceberg-Access-Delegation").contains("vended-credentials")) {
        ArrayNode vended = vend(call, body.at("/metadata/location").asText());
        body.set("storage-credentials", vended);
        config.setAll((ObjectNode) vended.at("/0/config"));
      }
    }
    return reply;
  }

  private ArrayNode vend(Call call, String location) {
    ArrayNode credentials = Reply.JSON.createArrayNode();
    if (storage != null) {
      Lease lease = storage.vend(call, location, schema(call.namespace()).storageLifetime());
      credentials
          .addObject()
          .put("prefix", location)
          .set("config", Reply.JSON.valueToTree(lease.config()));
    }
    return credentials;
  }
}
