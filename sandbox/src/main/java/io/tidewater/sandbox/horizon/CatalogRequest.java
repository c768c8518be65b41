package io.tidewater.sandbox.horizon;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import io.tidewater.sandbox.horizon.calls.Call;
import io.tidewater.sandbox.horizon.calls.Operation;
import io.tidewater.sandbox.horizon.calls.Refusal;
import io.tidewater.sandbox.horizon.calls.Reply;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Map;
import java.util.TreeMap;

/** A request to the double, read whole, so that it can land after its client has gone. */
final class CatalogRequest {
  private final HttpServletRequest request;
  private final HttpServletResponse response;
  private final FilterChain catalog;
  private final Route route;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, String[]> query;
  private final String text;
  private final ObjectNode json;

  CatalogRequest(HttpServletRequest request, HttpServletResponse response, FilterChain catalog)
      throws IOException {
    this.request = request;
    this.response = response;
    this.catalog = catalog;
    route = Route.of(request.getMethod(), request.getRequestURI().substring(Horizon.PATH.length()));
    Collections.list(request.getHeaderNames())
        .forEach(name -> headers.put(name, request.getHeader(name)));
    // The body comes first, or Jetty would take a form for parameters.
    text = new String(request.getInputStream().readAllBytes(), UTF_8);
    query = Map.copyOf(request.getParameterMap());
    json = parse(text);
  }

  private static ObjectNode parse(String text) {
    try {
      return Reply.JSON.readValue(text, ObjectNode.class);
    } catch (JsonProcessingException e) {
      return Reply.JSON.createObjectNode();
    }
  }

  Route route() {
    return route;
  }

  /** The call, by no user yet. */
  Call call() {
    Operation operation = route.operation();
    return new Call(
        operation,
        "",
        operation == Operation.CREATE_NAMESPACE
            ? json.at("/namespace/0").asText()
            : route.variable("namespace"),
        operation == Operation.CREATE_TABLE ? json.path("name").asText() : route.variable("table"),
        request.getRequestURI());
  }

  String header(String name) {
    return headers.getOrDefault(name, "");
  }

  String parameter(String name) {
    String[] values = query.get(name);
    return values == null ? "" : values[0];
  }

  String text() {
    return text;
  }

  /** The body, or an empty object. Changes to it are passed on. */
  ObjectNode json() {
    return json;
  }

  /** Asks Iceberg's own server, without the paging, purging and caching that Horizon ignores. */
  Reply passOn() {
    Captured captured = new Captured(response);
    try {
      catalog.doFilter(new Rewritten(), captured);
      JsonNode body = Reply.JSON.readTree(captured.body.toString());
      if (body.path("error") instanceof ObjectNode error) {
        error.remove("stack");
      }
      return new Reply(captured.status, body);
    } catch (IOException | ServletException e) {
      throw Refusal.badRequest(e.toString());
    }
  }

  private final class Rewritten extends HttpServletRequestWrapper {
    Rewritten() {
      super(request);
    }

    @Override
    public String getRequestURI() {
      return route.plainPath();
    }

    @Override
    public BufferedReader getReader() {
      return new BufferedReader(new StringReader(json.toString()));
    }

    @Override
    public Map<String, String[]> getParameterMap() {
      return Maps.filterKeys(query, "snapshots"::equals);
    }

    @Override
    public Enumeration<String> getHeaderNames() {
      return Collections.emptyEnumeration();
    }
  }

  private static final class Captured extends HttpServletResponseWrapper {
    private final StringWriter body = new StringWriter();
    private int status;

    Captured(HttpServletResponse response) {
      super(response);
    }

    @Override
    public void setStatus(int code) {
      // As in a real response, the status is fixed once the body is sent.
      if (body.getBuffer().isEmpty()) {
        status = code;
      }
    }

    @Override
    public void setHeader(String name, String value) {}

    @Override
    public PrintWriter getWriter() {
      return new PrintWriter(body);
    }
  }
}
