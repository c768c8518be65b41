package io.tidewater.sink.delta;

import io.tidewater.sink.files.StoredRow;
import io.tidewater.sink.layout.Layout;
import java.util.List;

/** Several changes of layout as one edit of the committed rows. */
record Reshapes(List<Reshape> steps) implements RowEdit {
  @Override
  public Layout before() {
    return steps.get(0).before();
  }

  @Override
  public Layout after() {
    return steps.get(steps.size() - 1).after();
  }

  @Override
  public int[] cells() {
    return new int[0];
  }

  @Override
  public Fate judge(StoredRow row, long number) {
    StoredRow next = row;
    for (Reshape step : steps) {
      if (step.judge(next, number) == Fate.REWRITE) {
        return Fate.REWRITE;
      }
      next = step.rewrite(next, number);
    }
    return Fate.KEEP;
  }

  @Override
  public StoredRow rewrite(StoredRow row, long number) {
    StoredRow next = row;
    for (Reshape step : steps) {
      next = step.rewrite(next, number);
    }
    return next;
  }
}
