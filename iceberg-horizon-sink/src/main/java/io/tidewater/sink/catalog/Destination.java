package io.tidewater.sink.catalog;

import io.tidewater.format.TableName;
import io.tidewater.sink.horizon.Refusals;
import io.tidewater.sink.horizon.Refusals.Call;
import io.tidewater.sink.stream.Rewind;
import io.tidewater.sink.tables.TableRules;
import io.tidewater.sink.tables.TableSettings;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The catalog as the writers of one task use it. It is opened by the first call. */
public final class Destination implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Destination.class);

  private final Supplier<Catalog> opener;
  private final TableRules rules;
  private final Refusals refusals;
  private final Semaphore permits;
  private final Set<Namespace> namespaces = ConcurrentHashMap.newKeySet();
  private final Map<TableName, Integer> createFailures = new ConcurrentHashMap<>();
  private volatile @Nullable Catalog catalog;
  private volatile boolean closed;

  /** No more than {@code concurrency} calls are under way at a time. */
  public Destination(
      Supplier<Catalog> opener, TableRules rules, Refusals refusals, int concurrency) {
    this.opener = opener;
    this.rules = rules;
    this.refusals = refusals;
    this.permits = new Semaphore(concurrency, true);
  }

  public TableSettings settings(TableName name) {
    return rules.of(name);
  }

  public synchronized Catalog open() {
    Catalog open = catalog;
    if (open == null) {
      open = call(Call.OPEN, "to the catalog", opener);
      catalog = open;
      if (closed) {
        close();
      }
    }
    return open;
  }

  public @Nullable BaseTable load(TableName name) {
    Catalog open = open();
    TableIdentifier identifier = identifier(name);
    try {
      // Iceberg would take a missing table called "history" for a view of a table called as its
      // namespace, and ask for that.
      if (MetadataTableType.from(identifier.name()) != null
          && !call(Call.LOAD, name, () -> open.tableExists(identifier))) {
        return null;
      }
      return (BaseTable) call(Call.LOAD, name, () -> open.loadTable(identifier));
    } catch (NoSuchTableException | NoSuchNamespaceException e) {
      return null;
    }
  }

  /** After a fault the table may exist all the same, which the next load shows. */
  public BaseTable create(TableName name, TableMetadata draft, Map<String, String> ownProperties) {
    Catalog open = open();
    TableIdentifier identifier = identifier(name);
    if (open instanceof SupportsNamespaces supported) {
      ensureNamespace(supported, name, identifier.namespace());
    }
    Map<String, String> properties = new HashMap<>(Map.of("format-version", "2"));
    properties.putAll(settings(name).createProperties());
    properties.putAll(ownProperties);
    Integer failures = createFailures.remove(name);
    try {
      return (BaseTable)
          call(
              Call.CREATE_TABLE,
              name,
              () ->
                  open.buildTable(identifier, draft.schema())
                      .withPartitionSpec(draft.spec())
                      .withSortOrder(draft.sortOrder())
                      .withProperties(properties)
                      .create());
    } catch (NoSuchNamespaceException e) {
      namespaces.remove(identifier.namespace());
      throw e;
    } catch (ServiceFailureException e) {
      int inARow = failures == null ? 1 : failures + 1;
      createFailures.put(name, inARow);
      refusals.checkNameIsFree(name, identifier, e, inARow);
      throw e;
    }
  }

  /** One request, which fails if the table has a newer snapshot than {@code base}. */
  public TableMetadata commit(
      TableName name, TableOperations table, TableMetadata base, TableMetadata next) {
    return call(
        Call.COMMIT,
        name,
        () -> {
          table.commit(base, next);
          return table.current();
        });
  }

  private void ensureNamespace(SupportsNamespaces open, TableName name, Namespace namespace) {
    Supplier<Boolean> exists =
        () -> call(Call.CREATE_NAMESPACE, name, () -> open.namespaceExists(namespace));
    synchronized (namespaces) {
      if (!namespaces.contains(namespace) && !exists.get()) {
        try {
          call(
              Call.CREATE_NAMESPACE,
              name,
              () -> {
                open.createNamespace(namespace);
                return namespace;
              });
        } catch (RuntimeException e) {
          // Tasks race to make a namespace, and catalogs differ in what they tell the loser.
          if (!exists.get()) {
            throw e;
          }
        }
      }
      namespaces.add(namespace);
    }
  }

  private <T> T call(Call call, Object subject, Supplier<T> request) {
    permits.acquireUninterruptibly();
    try {
      if (closed) {
        throw new Rewind("the task is stopping");
      }
      return request.get();
    } catch (RuntimeException e) {
      throw refusals.explain(call, subject, e);
    } finally {
      permits.release();
    }
  }

  private TableIdentifier identifier(TableName name) {
    return rules.identifier(name);
  }

  @Override
  public void close() {
    closed = true;
    try {
      if (catalog instanceof Closeable closeable) {
        closeable.close();
      }
    } catch (IOException e) {
      LOG.warn("Cannot close the catalog", e);
    }
  }
}
