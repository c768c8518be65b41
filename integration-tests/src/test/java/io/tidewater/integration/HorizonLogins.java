package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.sandbox.horizon.calls.Call;
import io.tidewater.sandbox.horizon.calls.Fault;
import io.tidewater.sandbox.horizon.calls.Injection;
import io.tidewater.sandbox.horizon.calls.Operation;
import io.tidewater.sandbox.horizon.storage.Lease;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each kind of login goes on working while its tokens and storage credentials expire. */
@Execution(ExecutionMode.CONCURRENT)
abstract class HorizonLogins extends HorizonDrill {
  private static final Duration SHORT = Duration.ofSeconds(6);
  private static final Duration LONG = Duration.ofHours(1);

  static Stream<Named<Consumer<Credential>>> logins() {
    return Stream.of(
        Named.of("access token from a file", Credential::useAccessTokenFromFile),
        Named.of("key pair and pasted URL", Credential::useKeyPair),
        Named.of("encrypted key from a file", Credential::useEncryptedKeyFromFile),
        Named.of("external OAuth", Credential::useExternalOAuth));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("logins")
  void outlastsItsTokens(Consumer<Credential> login) {
    login.accept(credential);
    credential.user().tokensLast(SHORT);
    schema.storageCredentialsLast(SHORT);
    drill.start();

    Lease first = horizon.storage().leases(bank()).get(0);
    pipeline.await("storage credentials to expire", () -> first.expiry().isBefore(Instant.now()));
    int logins = credential.logins();
    pipeline.await("another login", () -> credential.logins() > logins);

    drill.endEqual();
  }

  @Test
  void readsTheWorkloadTokenAgainAndLogsInWhenASessionEndsEarly() {
    String first = credential.useWorkloadIdentity(LONG);
    drill.start();
    int logins = credential.logins();

    credential.useWorkloadIdentity(LONG);
    horizon.account().withdraw(first);
    horizon.account().endSessions(credential.user());

    drill.endEqual();
    assertThat(credential.logins()).isGreaterThan(logins);
  }

  @Test
  void finishesAnUploadInWhichItsCredentialsExpire() {
    String table = "blobs";
    Predicate<Call> uploads = Call.on(pipeline.database(), table, Operation.STORAGE_WRITE);
    pipeline.execute("CREATE TABLE blobs (id INT PRIMARY KEY, noise BLOB)");
    pipeline.sink("iceberg.catalog.s3.multipart.part-size-bytes", Integer.toString(5 << 20));
    schema.storageCredentialsLast(SHORT);
    Injection begun =
        inject(uploads.and(call -> call.target().endsWith("?uploads")), 1, Fault.holdReply());
    drill.start();
    pipeline.await("the empty table", () -> pipeline.table(table).isPresent());

    pipeline.execute(
        "INSERT INTO blobs SELECT n, RANDOM_BYTES(1024) FROM " + Observed.numbers(9000));
    awaitHeld(begun);
    schema.storageCredentialsLast(LONG);
    Instant expiry = Instant.now().plus(SHORT);
    pipeline.await("the credentials to expire", () -> Instant.now().isAfter(expiry));
    begun.release();

    drill.endEqual();
    assertThat(horizon.calls().refused(uploads))
        .as("parts that were sent with the expired credentials")
        .anyMatch(entry -> entry.call().target().contains("partNumber"));
  }
}
