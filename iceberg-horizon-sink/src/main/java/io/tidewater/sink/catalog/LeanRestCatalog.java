package io.tidewater.sink.catalog;

import com.google.common.base.Throwables;
import com.google.common.reflect.Reflection;
import io.tidewater.sink.horizon.TokenSession;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's REST catalog, with a look at each reply, for which it has no hook. Tables keep only a
 * {@link ShortHistory}, and a token that Horizon refuses is replaced.
 */
public final class LeanRestCatalog extends RESTCatalog {
  private static final ThreadLocal<Boolean> WHOLE = ThreadLocal.withInitial(() -> false);

  public LeanRestCatalog() {
    super(properties ->
        wrap(
            HTTPClient.builder(properties)
                .uri(properties.get("uri"))
                .withHeaders(RESTUtil.configHeaders(properties))
                .build(),
            null));
  }

  /** Runs work whose calls, on this thread, get every snapshot. */
  public static void withWholeHistory(Runnable work) {
    WHOLE.set(true);
    try {
      work.run();
    } finally {
      WHOLE.remove();
    }
  }

  private static RESTClient wrap(RESTClient client, @Nullable TokenSession session) {
    return Reflection.newProxy(
        RESTClient.class,
        (proxy, method, arguments) -> {
          // Each request has arguments; close has none.
          Object result =
              session == null || arguments == null || method.getReturnType() == RESTClient.class
                  ? invoke(client, method, arguments)
                  : session.call(() -> invoke(client, method, arguments));
          if (result instanceof RESTClient withSession) {
            return wrap(withSession, arguments[0] instanceof TokenSession next ? next : null);
          }
          return result instanceof LoadTableResponse reply && !WHOLE.get()
              ? shorten(reply)
              : result;
        });
  }

  private static LoadTableResponse shorten(LoadTableResponse reply) {
    return LoadTableResponse.builder()
        .withTableMetadata(ShortHistory.of(reply.tableMetadata()))
        .addAllConfig(reply.config())
        .addAllCredentials(reply.credentials())
        .withRemoteSigningConfig(reply.remoteSigningConfig())
        .build();
  }

  private static @Nullable Object invoke(
      RESTClient client, Method method, Object @Nullable [] arguments) {
    try {
      return method.invoke(client, arguments);
    } catch (InvocationTargetException e) {
      Throwables.throwIfUnchecked(e.getTargetException());
      throw new IllegalStateException(e.getTargetException());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
