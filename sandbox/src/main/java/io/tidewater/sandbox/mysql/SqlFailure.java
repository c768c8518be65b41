package io.tidewater.sandbox.mysql;

import com.google.common.base.Ascii;
import java.sql.SQLException;

/** A statement that MySQL refused, or a connection that broke. */
public final class SqlFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int code;

  SqlFailure(String statement, SQLException cause) {
    super(cause.getMessage() + " in: " + Ascii.truncate(statement.strip(), 300, "..."), cause);
    this.code = cause.getErrorCode();
  }

  /** MySQL's error number, or 0 if the server gave none. */
  public int code() {
    return code;
  }
}
