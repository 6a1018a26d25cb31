package org.brokercast.app.campaign;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;

/** Passes on a cell's progress, under its label and with the time left for it and all later cells, and keeps its warnings. */
public final class CellProgress implements Progress {
    private final Progress progress;
    private final String label;
    private final Countdown expected;
    private final Set<String> warnings = new LinkedHashSet<>();

    public CellProgress(Progress progress, String label, Duration expected) {
        this.progress = progress;
        this.label = label;
        this.expected = new Countdown(expected);
    }

    @Override
    public void note(String message) {
        progress.note(message);
    }

    @Override
    public void warn(String message) {
        warnings.add(message);
        progress.warn(message);
    }

    @Override
    public void update(String activity, Duration left) {
        progress.update(label + activity, Collections.max(List.of(left, expected.left())));
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }
}
