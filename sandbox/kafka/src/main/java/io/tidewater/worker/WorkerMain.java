package io.tidewater.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/**
 * Runs Kafka's worker, and shows its JMX attributes on a loopback port, which the JDK's own agent
 * cannot be kept to. It runs beside any release of Kafka, so it uses only the JDK.
 */
public final class WorkerMain {
  private WorkerMain() {}

  /** The arguments are the port, Kafka's main class and the worker's config file. */
  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0])), 0);
    server.createContext("/", WorkerMain::show);
    server.start();
    Class.forName(args[1])
        .getMethod("main", String[].class)
        .invoke(null, (Object) new String[] {args[2]});
  }

  /** Answers {@code /attribute?pattern} with a line for each matching bean. */
  private static void show(HttpExchange exchange) throws IOException {
    MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
    URI uri = exchange.getRequestURI();
    StringBuilder text = new StringBuilder();
    int status = 200;
    try {
      for (ObjectName name : beans.queryNames(new ObjectName(uri.getQuery()), null)) {
        text.append(beans.getAttribute(name, uri.getPath().substring(1))).append('\n');
      }
    } catch (JMException e) {
      status = 404;
    }
    try (exchange) {
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(text.toString().getBytes(UTF_8));
    }
  }
}
