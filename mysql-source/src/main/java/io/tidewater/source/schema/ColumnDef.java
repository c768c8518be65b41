package io.tidewater.source.schema;

import java.util.EnumSet;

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

  /** Whether a column is an input is a guess on the safe side, so the two may differ in that. */
  boolean matches(ColumnDef listed) {
    boolean sameRole =
        role == listed.role
            || EnumSet.of(role, listed.role).equals(EnumSet.of(Role.PLAIN, Role.INPUT));
    return name.equals(listed.name)
        && type.matches(listed.type)
        && nullable == listed.nullable
        && sameRole;
  }
}
