package org.brokercast.engine.workers;

import java.io.IOException;
import java.io.Reader;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.model.document.Documents;

/**
 * The logs of all workers, as one queue of entries. A log may be read again from an earlier place, and each entry still
 * comes once. Any thread may write, and waits while the one that reads is behind.
 */
public final class WorkerLogs {
    static final String ENDED = "ended";

    private static final Pattern ENTRY = Pattern.compile(Reporter.MARK + " (\\d{1,18}) (\\w+) (.*)", Pattern.DOTALL);
    private static final int MOST_WAITING = 2048;
    private static final int QUOTED_CHARACTERS = 300;

    private final BlockingQueue<Entry> entries = new LinkedBlockingQueue<>(MOST_WAITING);
    private final Map<Integer, Long> nextNumbers = new ConcurrentHashMap<>();
    private final Map<Integer, String> lastWords = new ConcurrentHashMap<>();
    private volatile boolean closed;

    /** One entry of a worker's log, and when it was read here. */
    public record Entry(int worker, long readNanos, String kind, String json) {
        public <T> T body(Class<T> type) {
            return Documents.fromJson(json, type, "The log of worker " + worker);
        }
    }

    /** Reads a log to its end. A last line that was cut off is left out. */
    public void read(int worker, Reader log) throws IOException {
        StringBuilder line = new StringBuilder();
        char[] buffer = new char[1 << 13];
        for (int length = log.read(buffer); length >= 0; length = log.read(buffer)) {
            for (int i = 0; i < length; i++) {
                if (buffer[i] == '\n') {
                    line(worker, line.toString());
                    line.setLength(0);
                } else {
                    line.append(buffer[i]);
                }
            }
        }
    }

    public void line(int worker, String line) {
        Matcher entry = ENTRY.matcher(line);
        if (!entry.matches()) {
            if (!line.isBlank() && !line.startsWith("\t")) {
                lastWords.put(worker, StringUtils.abbreviate(line.replaceAll("\\p{Cntrl}", " "), QUOTED_CHARACTERS));
            }
            return;
        }
        long number = Long.parseLong(entry.group(1));
        long next = nextNumbers.getOrDefault(worker, 0L);
        if (number > next) {
            ended(worker, "a part of its log is missing");
        }
        if (number >= next) {
            nextNumbers.put(worker, number + 1);
            add(new Entry(worker, System.nanoTime(), entry.group(2), entry.group(3)));
        }
    }

    /** Nothing more will come of a worker. Unless it was done, it has failed for this cause. */
    public void ended(int worker, String cause) {
        String words = lastWords.get(worker);
        add(new Entry(
                worker,
                System.nanoTime(),
                ENDED,
                Documents.toJson(words == null ? cause : cause + ". Its last line was: " + words)));
    }

    private void add(Entry entry) {
        try {
            while (!closed && !entries.offer(entry, 1, TimeUnit.SECONDS)) {
                Thread.onSpinWait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    Optional<Entry> poll(Duration patience) throws InterruptedException {
        return Optional.ofNullable(entries.poll(patience.toNanos(), TimeUnit.NANOSECONDS));
    }

    /** Nobody reads any more, so no writer must wait. */
    void close() {
        closed = true;
    }
}
