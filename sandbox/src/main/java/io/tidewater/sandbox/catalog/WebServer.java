package io.tidewater.sandbox.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidewater.sandbox.process.Loopback;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import org.eclipse.jetty.ee10.servlet.FilterHolder;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.component.LifeCycle;

/** One servlet and its filters, on a free loopback port. */
public final class WebServer implements AutoCloseable {
  // A fault may hold a call for as long as a test needs.
  private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(10);

  /** A servlet filter for HTTP. */
  @FunctionalInterface
  public interface Interceptor {
    void handle(HttpServletRequest request, HttpServletResponse response, FilterChain next)
        throws IOException;
  }

  private final int port = Loopback.freePort();
  private final Server server = new Server();
  private final ServletContextHandler context = new ServletContextHandler();

  public WebServer() {
    // Names with slashes, percent signs or dots make paths that Jetty refuses by default. That
    // guards files, and no path is mapped to a file here.
    HttpConfiguration http = new HttpConfiguration();
    http.setUriCompliance(UriCompliance.UNSAFE);
    ServerConnector connector = new ServerConnector(server, new HttpConnectionFactory(http));
    connector.setHost(Loopback.HOST);
    connector.setPort(port);
    connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
    server.addConnector(connector);
    context.getServletHandler().setDecodeAmbiguousURIs(true);
    context.setDefaultRequestCharacterEncoding(UTF_8.name());
    context.setDefaultResponseCharacterEncoding(UTF_8.name());
    server.setHandler(context);
  }

  public String url() {
    return "http://" + Loopback.HOST + ":" + port;
  }

  /** Adds a filter, before or after the start. */
  public void filter(String paths, Interceptor interceptor) {
    Filter filter =
        (request, response, next) ->
            interceptor.handle((HttpServletRequest) request, (HttpServletResponse) response, next);
    FilterHolder holder = new FilterHolder(filter);
    holder.setAsyncSupported(true);
    context.addFilter(holder, paths, EnumSet.of(DispatcherType.REQUEST));
  }

  public void start(ServletHolder servlet) {
    servlet.setInitOrder(0);
    context.addServlet(servlet, "/*");
    LifeCycle.start(server);
  }

  @Override
  public void close() {
    LifeCycle.stop(server);
  }
}
