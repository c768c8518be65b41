package io.tidewater.source.schema;

/** A MySQL column. Its id stays through changes made in place. */
public record ColumnDef(
    int id, String name, ColumnType type, boolean nullable, Role role, String comment) {
  public enum Role {
    PLAIN,
    AUTO_INCREMENT,
    GENERATED,
    /** A generated column may be computed from it. */
    INPUT
  }

  public ColumnDef withName(String other) {
    return new ColumnDef(id, other, type, nullable, role, comment);
  }

  public ColumnDef withType(ColumnType other) {
    return new ColumnDef(id, name, other, nullable, role, comment);
  }

  public ColumnDef withRole(Role other) {
    return new ColumnDef(id, name, type, nullable, other, comment);
  }

  /** A column stays an input here after the generated column is dropped, which is safe. */
  boolean matches(ColumnDef listed) {
    boolean sameRole = role == listed.role || (role == Role.INPUT && listed.role == Role.PLAIN);
    return name.equals(listed.name)
        && type.matches(listed.type)
        && nullable == listed.nullable
        && sameRole;
  }
}
