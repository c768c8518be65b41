package io.tidewater.sink.horizon;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's REST catalog, but logging in again when a token is refused. An auth session never sees
 * a reply.
 */
public final class HorizonCatalog extends RESTCatalog {
  public HorizonCatalog() {
    super(
        properties ->
            wrap(
                HTTPClient.builder(properties)
                    .uri(properties.get("uri"))
                    .withHeaders(RESTUtil.configHeaders(properties))
                    .build(),
                null));
  }

  private static RESTClient wrap(RESTClient client, @Nullable TokenSession session) {
    return Reflection.newProxy(
        RESTClient.class,
        (proxy, method, arguments) -> {
          if (method.getName().equals("withAuthSession")) {
            return wrap(
                (RESTClient) requireNonNull(invoke(client, method, arguments)),
                arguments[0] instanceof TokenSession next ? next : null);
          }
          // Each request has arguments; close has none.
          return session == null || arguments == null
              ? invoke(client, method, arguments)
              : session.call(() -> invoke(client, method, arguments));
        });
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
