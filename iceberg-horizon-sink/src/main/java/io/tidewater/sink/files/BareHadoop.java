package io.tidewater.sink.files;

import java.net.URL;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg makes a Hadoop configuration for each Parquet file, which would parse Hadoop's XML of
 * defaults every time: half the CPU of a small commit. Parquet needs none of them. A configuration
 * keeps the class loader that its thread had, so this one hides the XML.
 */
final class BareHadoop extends ClassLoader {
  private static final BareHadoop LOADER = new BareHadoop();

  private BareHadoop() {
    super(BareHadoop.class.getClassLoader());
  }

  static <T> T configure(Supplier<T> builder) {
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    thread.setContextClassLoader(LOADER);
    try {
      return builder.get();
    } finally {
      thread.setContextClassLoader(own);
    }
  }

  @Override
  public @Nullable URL getResource(String name) {
    return name.endsWith(".xml") ? null : super.getResource(name);
  }
}
