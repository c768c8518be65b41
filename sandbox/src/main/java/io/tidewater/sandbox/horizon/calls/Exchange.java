package io.tidewater.sandbox.horizon.calls;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;

/** One call in flight, and what a fault can do with it. */
public abstract class Exchange {
  protected final HttpServletRequest request;
  protected final HttpServletResponse response;

  protected Exchange(HttpServletRequest request, HttpServletResponse response) {
    this.request = request;
    this.response = response;
  }

  /** Lets the call take effect, once, and tells the client nothing. */
  public abstract void apply() throws IOException;

  /** Lets the call take effect, unless it has, and sends the true reply. */
  public abstract void pass() throws IOException;

  /** Sends an error, whatever became of the call. */
  public abstract void answer(int status) throws IOException;

  /** Closes the connection without a reply. */
  public void drop() {
    ServletContextRequest.getServletContextRequest(request)
        .getConnectionMetaData()
        .getConnection()
        .getEndPoint()
        .close();
  }

  /** Keeps the client from queueing its next call behind this one. */
  void endKeepAlive() {
    response.setHeader("Connection", "close");
  }
}
