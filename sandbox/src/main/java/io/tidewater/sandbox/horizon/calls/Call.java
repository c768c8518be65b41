package io.tidewater.sandbox.horizon.calls;

import java.util.List;
import java.util.function.Predicate;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Who asks for what. A part that does not apply is empty.
 *
 * @param target the path and the query
 */
public record Call(
    Operation operation, String user, String namespace, String table, String target) {
  /** Matches the calls about a namespace or its tables: all, or those of the given operations. */
  public static Predicate<Call> in(String namespace, Operation... operations) {
    List<Operation> wanted = List.of(operations);
    return call ->
        call.namespace.equals(namespace) && (wanted.isEmpty() || wanted.contains(call.operation));
  }

  /** The same for one table. */
  public static Predicate<Call> on(String namespace, String table, Operation... operations) {
    return in(namespace, operations).and(call -> call.table.equals(table));
  }

  public Call by(String name) {
    return new Call(operation, name, namespace, table, target);
  }

  public TableIdentifier identifier() {
    return TableIdentifier.of(Namespace.of(namespace), table);
  }
}
