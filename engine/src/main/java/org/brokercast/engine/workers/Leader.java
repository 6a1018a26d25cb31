package org.brokercast.engine.workers;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;

/** The leader's side: it waits for its workers, passes their entries on, and keeps the account of those that were lost. */
public final class Leader implements AutoCloseable {
    public static final int TRIALS = 2;

    private static final Duration POLL = Duration.ofMillis(50);

    private final WorkerLogs logs = new WorkerLogs();
    private final Workers workers;
    private final Progress progress;
    private final Set<Integer> working = new TreeSet<>();
    private final Map<Integer, String> lost = new TreeMap<>();
    private final Map<Integer, Set<String>> said = new HashMap<>();
    private final Map<Integer, Countdown> silences = new HashMap<>();
    private final List<String> failures = new ArrayList<>();

    /** Follows the workers of one job, on the leader's thread. */
    public interface Listener {
        /** An entry of a worker that is not lost. */
        void heard(WorkerLogs.Entry entry);

        default void lost(int worker) {}

        /** Comes after each entry, and several times a second without one. */
        default void tick() {}
    }

    /** Starts workers that are numbered from 0. */
    public Leader(int count, Function<WorkerLogs, Workers> start, Progress progress) {
        this.progress = progress;
        IntStream.range(0, count).forEach(working::add);
        this.workers = start.apply(logs);
    }

    /** Those that are neither done nor lost. */
    public List<Integer> working() {
        return List.copyOf(working);
    }

    /** A sentence on each worker that was lost. */
    public List<String> lost() {
        return List.copyOf(lost.values());
    }

    public void signal(int worker, Object signal) {
        workers.signal(worker, Documents.toTree(signal).toString());
    }

    /** Waits until all have started, and gives up those that take too long. Throws where none could, and one has said why. */
    public void awaitReady(Duration patience, Listener listener) {
        Countdown time = new Countdown(patience);
        while (!time.expired() && !lacking(Reporter.READY).isEmpty()) {
            progress.update(
                    "Waiting for " + Units.counted(lacking(Reporter.READY).size(), "worker") + " to start",
                    time.left());
            next(listener);
        }
        for (int worker : lacking(Reporter.READY)) {
            lose(
                    worker,
                    "it had not started after " + Units.clock(patience)
                            + workers.obstacle(worker)
                                    .map(why -> " (" + why + ")")
                                    .orElse(""),
                    listener);
        }
        if (working.isEmpty() && !failures.isEmpty()) {
            throw new MachineException(failures.get(0));
        }
    }

    /**
     * Finds out how long a signal takes to the slowest worker, and gives up those that hear none. A node may pass signals on
     * only now and then. The first trial takes a part of that period, and the second, which follows it at once, the whole.
     */
    public Duration trySignals(Duration patience, Listener listener) {
        Duration slowest = Duration.ZERO;
        for (int number = 1; number <= TRIALS; number++) {
            String trial = Reporter.TRIAL + number;
            Countdown time = new Countdown(patience);
            working().forEach(worker -> workers.signal(worker, trial));
            for (int waiting = lacking(trial).size(); waiting > 0 && !time.expired(); ) {
                next(listener);
                int still = lacking(trial).size();
                slowest = still < waiting ? Collections.max(List.of(slowest, time.spent())) : slowest;
                waiting = still;
            }
            lacking(trial)
                    .forEach(worker ->
                            lose(worker, "a signal had not reached it after " + Units.clock(patience), listener));
        }
        return slowest;
    }

    /** Waits until every worker has written an entry of a kind, and gives up those that take too long or fall silent. */
    public void await(String kind, Duration patience, Duration mostSilence, Listener listener) {
        Countdown time = new Countdown(patience);
        for (Countdown look = new Countdown(Duration.ZERO);
                !look.expired() || !lacking(kind).isEmpty(); ) {
            if (look.expired()) {
                look = new Countdown(POLL);
                for (int worker : lacking(kind)) {
                    boolean silent =
                            Objects.requireNonNull(silences.get(worker)).spent().compareTo(mostSilence) > 0;
                    if (silent || time.expired()) {
                        lose(
                                worker,
                                silent ? "it was silent for " + Units.clock(mostSilence) : "it was late",
                                listener);
                    }
                }
            }
            next(listener);
        }
    }

    private List<Integer> lacking(String kind) {
        return working.stream()
                .filter(worker -> !said.getOrDefault(worker, Set.of()).contains(kind))
                .toList();
    }

    private void next(Listener listener) {
        try {
            logs.poll(POLL).filter(entry -> working.contains(entry.worker())).ifPresent(entry -> take(entry, listener));
        } catch (InterruptedException e) {
            throw new CancellationException("interrupted");
        }
        listener.tick();
    }

    private void take(WorkerLogs.Entry entry, Listener listener) {
        int worker = entry.worker();
        said.computeIfAbsent(worker, first -> new HashSet<>()).add(entry.kind());
        silences.put(worker, new Countdown(Duration.ZERO));
        switch (entry.kind()) {
            case Reporter.NOTE -> progress.note("Worker " + worker + ": " + entry.body(String.class));
            case Reporter.WARNING -> progress.warn(entry.body(String.class));
            case WorkerLogs.ENDED -> lose(worker, entry.body(String.class), listener);
            case Reporter.FAILED -> {
                failures.add(entry.body(String.class));
                lose(worker, entry.body(String.class), listener);
            }
            default -> {
                if (entry.kind().equals(Reporter.DONE)) {
                    working.remove(worker);
                }
                listener.heard(entry);
            }
        }
    }

    private void lose(int worker, String cause, Listener listener) {
        working.remove(worker);
        String sentence = "Worker " + worker + " was lost: " + cause + (cause.endsWith(".") ? "" : ".");
        lost.put(worker, sentence);
        progress.note(sentence);
        listener.lost(worker);
    }

    @Override
    public void close() {
        logs.close();
        workers.close();
    }
}
