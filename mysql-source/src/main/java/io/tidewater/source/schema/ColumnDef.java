package io.tidewater.source.schema;

/** A MySQL column. Its id stays through changes made in place. */
public record ColumnDef(
    int id, String name, ColumnType type, boolean nullable, Role role, String comment) {
  public enum Role {
    PLAIN,
    AUTO_INCREMENT,
    GENERATED
  }

  public ColumnDef withName(String other) {
    return new ColumnDef(id, other, type, nullable, role, comment);
  }

  public ColumnDef withType(ColumnType other) {
    return new ColumnDef(id, name, other, nullable, role, comment);
  }

  boolean matches(ColumnDef listed) {
    return name.equals(listed.name)
        && type.matches(listed.type)
        && nullable == listed.nullable
        && role == listed.role;
  }
}
