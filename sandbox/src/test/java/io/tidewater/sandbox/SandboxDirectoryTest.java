package io.tidewater.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SandboxDirectoryTest {
  @TempDir Path root;

  @Test
  void rerunClearsOnlyWhatTheSandboxMade(@TempDir Path elsewhere) throws IOException {
    Path linked = Files.writeString(elsewhere.resolve("plugin.jar"), "mine");
    Path stale;
    try (SandboxDirectory first = new SandboxDirectory(root)) {
      stale = Files.writeString(first.data().resolve("stale"), "");
      Files.createSymbolicLink(first.data().resolve("plugin"), elsewhere);
    }
    Path notes = Files.writeString(root.resolve("logs/notes.txt"), "mine");

    new SandboxDirectory(root).close();

    assertThat(stale).doesNotExist();
    assertThat(notes).hasContent("mine");
    assertThat(linked).hasContent("mine");
  }

  @Test
  void refusesAFolderWhereItsNamesAreTaken() throws IOException {
    Path theirs = Files.writeString(root.resolve("sandbox.json"), "mine");

    assertThatThrownBy(() -> new SandboxDirectory(root)).hasMessageContaining("no sandbox made");
    assertThat(theirs).hasContent("mine");
  }

  @Test
  void refusesAFolderInUse() throws IOException {
    try (SandboxDirectory first = new SandboxDirectory(root)) {
      first.describe(Map.of());

      assertThatThrownBy(() -> new SandboxDirectory(root)).hasMessageContaining("another sandbox");
      assertThat(first.description()).exists();
    }
  }
}
