package org.brokercast.app.campaign.running;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.brokercast.model.Progress;

/** Passes on the progress of one broker, and keeps its warnings. Several may share one {@link Progress}, each from a thread of its own. */
public final class CellProgress implements Progress {
    private final Progress progress;
    private final String subject;
    private final Consumer<String> activity;
    private final Set<String> warnings = new LinkedHashSet<>();
    private boolean decisive = true;
    private boolean staged;

    /**
     * @param subject names the broker in front of each message; empty where it is the only one
     * @param activity hears what the broker is doing
     */
    public CellProgress(Progress progress, String subject, Consumer<String> activity) {
        this.progress = progress;
        this.subject = subject.isEmpty() ? "" : subject + ": ";
        this.activity = activity;
    }

    /** Says whether the answer rests on the work that follows. If not, its notes and warnings are shown only on request. */
    void decides(boolean fromNowOn) {
        decisive = fromNowOn;
    }

    /** Among several cells, the notes of each are detail. */
    @Override
    public void note(String message) {
        pass(decisive && subject.isEmpty() ? progress::note : progress::detail, message);
    }

    @Override
    public void preview(String message) {
        if (staged) {
            note(message);
        }
    }

    @Override
    public void detail(String message) {
        pass(progress::detail, message);
    }

    @Override
    public void warn(String message) {
        warnings.add(message);
        pass(decisive ? progress::warn : progress::remark, message);
    }

    private void pass(Consumer<String> listener, String message) {
        synchronized (progress) {
            listener.accept(subject + message);
        }
    }

    /** Tells of a stage, where this is the only cell. */
    void begin(int stage, int stages, String work) {
        if (subject.isEmpty()) {
            staged = true;
            pass(progress::note, "Stage " + stage + " of " + stages + ": " + work + ".");
        }
    }

    @Override
    public void update(String doing, Duration left) {
        activity.accept(doing);
    }

    /** The warnings since the last call, which are those of one cell. */
    public List<String> takeWarnings() {
        List<String> taken = List.copyOf(warnings);
        warnings.clear();
        return taken;
    }
}
