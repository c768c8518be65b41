package io.tidewater.source.debezium;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import io.debezium.connector.binlog.BinlogEventMetadataProvider;
import io.debezium.connector.mysql.MySqlConnector;
import io.debezium.connector.mysql.MySqlConnectorConfig;
import io.debezium.connector.mysql.MySqlDatabaseSchema;
import io.debezium.connector.mysql.MySqlOffsetContext;
import io.debezium.connector.mysql.MySqlPartition;
import io.debezium.connector.mysql.MySqlStreamingChangeEventSource;
import io.debezium.connector.mysql.MySqlStreamingChangeEventSourceMetrics;
import io.debezium.connector.mysql.MySqlTaskContext;
import io.debezium.connector.mysql.jdbc.MySqlConnection;
import io.debezium.connector.mysql.jdbc.MySqlFieldReaderResolver;
import io.debezium.connector.mysql.jdbc.MySqlValueConverters;
import io.debezium.pipeline.ErrorHandler;
import io.debezium.pipeline.source.spi.ChangeEventSource.ChangeEventSourceContext;
import io.debezium.relational.CustomConverterRegistry;
import io.debezium.util.Clock;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's streaming engine, with its connection and replication protocol. Events leave it
 * undecoded, before the per-row path that would cost ten times the rest of the pipeline.
 */
public final class BinlogStream {
  private static final long HEARTBEAT_MILLIS = 500;

  /** Takes what the stream brings, on the stream's own thread. */
  public interface Receiver {
    /** Takes one whole event off the connection. */
    byte @Nullable [] read(InputStream in) throws IOException;

    void connected(long serverId);

    void accept(byte[] event);

    /** Nothing more is given to {@link #accept} after a failure. */
    void failed(Throwable failure);
  }

  /** After a GTID set, or else at an offset of a file. */
  public record Start(@Nullable String gtids, String file, long offset) {}

  private final DebeziumSettings settings;
  private final Receiver receiver;
  private volatile boolean running = true;

  public BinlogStream(DebeziumSettings settings, Receiver receiver) {
    this.settings = settings;
    this.receiver = receiver;
  }

  /** Returns after {@link #stop} or a failure. */
  public void run(Start start) {
    MySqlConnectorConfig config = settings.connector();
    try {
      BinaryLogClient client = new BinlogClient(settings);
      Engine engine;
      try (MySqlConnection connection =
          new MySqlConnection(settings.connection(), MySqlFieldReaderResolver.resolve(config)) {
            // With no version, Debezium leaves the client's TLS as it is.
            @Override
            public String getSessionVariableForSslVersion() {
              return "";
            }
          }) {
        engine =
            new Engine(
                config, connection, new MySqlTaskContext(config.getConfig(), config), client);
      }
      configure(client, start);
      MySqlOffsetContext offset = MySqlOffsetContext.initial(config);
      offset.setBinlogStartPoint(start.file, start.offset);
      engine.init(offset);
      engine.execute(new Context(), new MySqlPartition(config.getLogicalName(), ""), offset);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (SQLException | RuntimeException | LinkageError e) {
      fail(e);
    }
  }

  public void stop() {
    running = false;
  }

  private void configure(BinaryLogClient client, Start start) {
    if (start.gtids != null) {
      client.setGtidSet(start.gtids);
    }
    client.setHeartbeatInterval(HEARTBEAT_MILLIS);
    client.registerLifecycleListener(
        new BinaryLogClient.AbstractLifecycleListener() {
          @Override
          public void onConnect(BinaryLogClient connected) {
            guarded(() -> receiver.connected(connected.getMasterServerId()));
          }

          @Override
          public void onDisconnect(BinaryLogClient disconnected) {
            fail(new IOException("The binlog connection to " + settings.address() + " was closed"));
          }
        });
  }

  /** The binlog client would swallow an exception, and go on with the next event. */
  private void guarded(Runnable step) {
    try {
      if (running) {
        step.run();
      }
    } catch (RuntimeException | Error e) {
      fail(e);
    }
  }

  private void fail(Throwable failure) {
    if (running) {
      running = false;
      receiver.failed(failure);
    }
  }

  private static final class RawEvent implements EventData {
    private static final long serialVersionUID = 1L;
    private final byte[] bytes;

    RawEvent(byte[] bytes) {
      this.bytes = bytes;
    }
  }

  private final class Engine extends MySqlStreamingChangeEventSource {
    // Only Debezium's own event handlers use a dispatcher and a snapshotter.
    Engine(
        MySqlConnectorConfig config,
        MySqlConnection connection,
        MySqlTaskContext task,
        BinaryLogClient client) {
      super(
          config,
          connection,
          null,
          new ErrorHandler(MySqlConnector.class, config, null, null) {
            @Override
            public void setProducerThrowable(Throwable failure) {
              fail(failure);
            }
          },
          Clock.system(),
          task,
          emptySchema(config, task),
          new MySqlStreamingChangeEventSourceMetrics(
              task, null, new BinlogEventMetadataProvider(), Set::of, client),
          null,
          client);
    }

    @Override
    protected EventDeserializer createEventDeserializer() {
      // Of a type that the client has no interest in, so that it leaves the bytes alone.
      EventHeaderV4 header = new EventHeaderV4();
      header.setEventType(EventType.UNKNOWN);
      return new EventDeserializer() {
        @Override
        public @Nullable Event nextEvent(com.github.shyiko.mysql.binlog.io.ByteArrayInputStream in)
            throws IOException {
          try {
            byte[] bytes = receiver.read(in);
            return bytes == null ? null : new Event(header, new RawEvent(bytes));
          } catch (OutOfMemoryError e) {
            fail(e);
            throw e;
          }
        }
      };
    }

    @Override
    protected void handleEvent(
        MySqlPartition partition,
        MySqlOffsetContext offset,
        ChangeEventSourceContext context,
        Event event) {
      guarded(() -> receiver.accept(event.<RawEvent>getData().bytes));
    }

    @Override
    protected void onEvent(MySqlOffsetContext offset, Event event) {}

    /** Debezium would add purged GTIDs to those asked for, and so pass over lost transactions. */
    @Override
    protected boolean shouldRecoverUsingGtid() {
      return false;
    }
  }

  private static MySqlDatabaseSchema emptySchema(
      MySqlConnectorConfig config, MySqlTaskContext task) {
    MySqlValueConverters converters =
        new MySqlValueConverters(
            config.getDecimalMode(),
            config.getTemporalPrecisionMode(),
            config.getBigIntUnsignedHandlingMode().asBigIntUnsignedMode(),
            config.binaryHandlingMode(),
            time -> time,
            config.getEventConvertingFailureHandlingMode(),
            config.getServiceRegistry(),
            config.getUnavailableValuePlaceholder());
    MySqlDatabaseSchema schema =
        new MySqlDatabaseSchema(
            config,
            converters,
            config.getTopicNamingStrategy(MySqlConnectorConfig.TOPIC_NAMING_STRATEGY),
            config.schemaNameAdjuster(),
            false,
            new CustomConverterRegistry(List.of()),
            task) {
          @Override
          public void assureNonEmptySchema() {}
        };
    schema.close(); // Its history has registered metrics, under a name that the next run needs.
    return schema;
  }

  private final class Context implements ChangeEventSourceContext {
    @Override
    public boolean isRunning() {
      return running;
    }

    @Override
    public boolean isPaused() {
      return false;
    }

    @Override
    public void resumeStreaming() {}

    @Override
    public void waitSnapshotCompletion() {}

    @Override
    public void streamingPaused() {}

    @Override
    public void waitStreamingPaused() {}
  }
}
