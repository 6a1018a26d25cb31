package org.brokercast.engine.workers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.brokercast.model.Progress;
import org.brokercast.model.document.Documents;

/** A worker's side: it writes numbered entries to its log, and reads its leader's latest signal from a file. */
public final class Reporter implements Progress {
    /** The start of an entry's line, with the version of the format. */
    static final String MARK = "brokercast-worker/1";

    public static final String READY = "ready";
    public static final String DONE = "done";
    public static final String FAILED = "failed";

    /** With a number after it, this is a signal that tries the way to a worker, and the kind of the entry that answers it. */
    static final String TRIAL = "trial";

    static final String NOTE = "note";
    static final String WARNING = "warning";

    private final Consumer<String> log;
    private final Path signalFile;
    private long entries;
    private String lastTrial = "";

    public Reporter(Consumer<String> log, Path signalFile) {
        this.log = log;
        this.signalFile = signalFile;
    }

    public synchronized void say(String kind, Object body) {
        log.accept(MARK + " " + entries++ + " " + kind + " " + Documents.toTree(body));
    }

    /** The leader's latest signal. One that only tries the way is answered here. */
    public <T> Optional<T> signal(Class<T> type) {
        try {
            return Optional.of(Files.readString(signalFile))
                    .filter(text -> !text.isBlank() && !answersTrial(text.strip()))
                    .map(text -> Documents.fromJson(text, type, "The leader's signal"));
        } catch (IOException noneYet) {
            return Optional.empty();
        }
    }

    private synchronized boolean answersTrial(String text) {
        boolean trial = text.startsWith(TRIAL);
        if (trial && !text.equals(lastTrial)) {
            lastTrial = text;
            say(text, true);
        }
        return trial;
    }

    /** For work whose notes would be the same from every worker. */
    public Progress withoutNotes() {
        return new Progress() {

            @Override
            public void warn(String message) {
                Reporter.this.warn(message);
            }
        };
    }

    @Override
    public void note(String message) {
        say(NOTE, message);
    }

    @Override
    public void warn(String message) {
        say(WARNING, message);
    }
}
