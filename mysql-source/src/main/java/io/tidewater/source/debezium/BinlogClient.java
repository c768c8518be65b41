package io.tidewater.source.debezium;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.network.HostnameChecker;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import io.debezium.connector.mysql.MySqlConnectorConfig;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;

/**
 * The binlog connection, by the same way and with the same checks as those for queries. The
 * library's own check of identity knows no IP addresses, and takes the name from a reverse lookup.
 */
final class BinlogClient extends BinaryLogClient {
  private static final Integer DNS_NAME = 2;
  private static final Integer IP_ADDRESS = 7;

  private final DebeziumSettings settings;

  BinlogClient(DebeziumSettings settings) {
    this(settings, settings.connector());
  }

  private BinlogClient(DebeziumSettings settings, MySqlConnectorConfig config) {
    super(config.getHostName(), config.getPort(), config.getUserName(), config.getPassword());
    this.settings = settings;
    super.setSSLMode(
        switch (settings.tls().mode()) {
          case DISABLED -> SSLMode.DISABLED;
          case PREFERRED -> SSLMode.PREFERRED;
          case REQUIRED, VERIFY_CA, VERIFY_IDENTITY -> SSLMode.REQUIRED;
        });
    setSslSocketFactory(this::secure);
    setSocketFactory(() -> {
      Socket socket = settings.socket();
      socket.setSoTimeout(settings.silenceMillis());
      return socket;
    });
  }

  /** Debezium would turn the library's own check back on. */
  @Override
  public void setSSLMode(SSLMode ignored) {}

  private SSLSocket secure(Socket socket) throws SocketException {
    try {
      return (SSLSocket)
          settings
              .tls()
              .context(this::checkName)
              .getSocketFactory()
              .createSocket(socket, settings.bareHost(), settings.port(), true);
    } catch (IOException | GeneralSecurityException e) {
      throw (SocketException)
          new SocketException("Cannot start TLS: " + e.getMessage()).initCause(e);
    }
  }

  /** The common name counts only if the certificate has no other names. */
  private void checkName(X509Certificate certificate) throws CertificateException {
    Collection<List<?>> entries = certificate.getSubjectAlternativeNames();
    String[] names =
        entries == null
            ? new String[0]
            : entries.stream()
                .filter(entry -> DNS_NAME.equals(entry.get(0)) || IP_ADDRESS.equals(entry.get(0)))
                .map(entry -> (String) entry.get(1))
                .toArray(String[]::new);
    try {
      HostnameChecker.STRICT.check(
          settings.bareHost(),
          names.length == 0 ? HostnameChecker.AbstractChecker.getCNs(certificate) : null,
          names);
    } catch (SSLException e) {
      throw new CertificateException(e.getMessage(), e);
    }
  }
}
