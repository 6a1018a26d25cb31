package org.brokercast.engine.workers;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.engine.tally.Tally;
import org.brokercast.engine.tally.Timeline;
import org.brokercast.engine.tally.WorkerSecond;
import org.brokercast.model.Units;
import org.brokercast.model.workload.LoadStage;

/** Adds the workers' seconds up into those of one timeline. It keeps only the few seconds that some worker has yet to report. */
public final class MergedSeconds {
    /** A worker that is further behind than this still counts in the totals, but no longer in its own second. */
    private static final int MOST_OPEN = 10;

    /** A worker's second ends within this of the whole second. */
    private static final double SLACK_MS = 100;

    private static final int BEFORE = 0;
    private static final int MEASURING = 1;
    private static final int DRAINING = 2;

    public final Timeline timeline;
    private final LoadPlan plan;
    private final NavigableMap<Slot, Sum> open = new TreeMap<>();

    /** The first slot to which each worker that is still there may add. */
    private final Map<Integer, Slot> reached = new HashMap<>();

    private final Map<Integer, WorkerSecond> latest = new HashMap<>();
    private final Deque<Tally> spare = new ArrayDeque<>();
    private Slot closedUpTo = new Slot(BEFORE, Long.MIN_VALUE);
    private double measureAtMs = Double.POSITIVE_INFINITY;
    private int nextStage;
    private double nextStageMs;

    private record Slot(int part, long second) implements Comparable<Slot> {
        @Override
        public int compareTo(Slot other) {
            return part != other.part ? Integer.compare(part, other.part) : Long.compare(second, other.second);
        }
    }

    private static final class Sum {
        final Tally tally;
        final Map<Integer, WorkerSecond> last = new HashMap<>();

        /** The earliest phase that any worker was in. */
        LoadWatcher.Phase phase = LoadWatcher.Phase.DRAINING;

        Sum(Tally tally) {
            this.tally = tally;
        }
    }

    public MergedSeconds(LoadPlan plan, List<Integer> workers, Broker broker, LoadWatcher watcher) {
        this.plan = plan;
        this.timeline = new Timeline(plan, broker, watcher);
        workers.forEach(worker -> reached.put(worker, closedUpTo));
    }

    public void measureAt(double ms) {
        measureAtMs = ms;
        nextStageMs = ms;
    }

    /** Ends the warm-up's seconds once the time has come. */
    public void reach(double nowMs) {
        Slot first = new Slot(MEASURING, Long.MIN_VALUE);
        if (nowMs >= measureAtMs && closedUpTo.compareTo(first) < 0) {
            closeBefore(first);
            timeline.resumeNow(measureAtMs);
        }
    }

    public void add(int worker, WorkerSecond second) {
        if (second.phase().counts()) {
            reach(measureAtMs);
        }
        Slot slot = slotAt(second.phase(), (second.startMs() + second.endMs()) / 2);
        if (slot.compareTo(closedUpTo) < 0) {
            Tally late = spareTally();
            late.add(second.tally());
            timeline.addToTotal(late, second.phase());
            keep(late);
        } else {
            Sum sum = open.computeIfAbsent(slot, first -> new Sum(spareTally()));
            sum.tally.add(second.tally());
            sum.last.put(worker, second);
            sum.phase = Collections.min(List.of(sum.phase, second.phase()));
        }
        reached.put(worker, slotAt(second.phase(), second.endMs() + SLACK_MS));
        closeFinished();
    }

    /** A worker is done or lost. */
    public void leave(int worker) {
        reached.remove(worker);
        latest.remove(worker);
        closeFinished();
    }

    private Slot slotAt(LoadWatcher.Phase phase, double ms) {
        int part = !phase.counts() ? BEFORE : phase == LoadWatcher.Phase.MEASURING ? MEASURING : DRAINING;
        double sinceMs = part == BEFORE ? 0 : measureAtMs + (part == MEASURING ? 0 : Units.toMs(plan.duration()));
        return new Slot(part, (long) Math.max(0, (ms - sinceMs) / 1000));
    }

    private void closeFinished() {
        closeBefore(reached.values().stream().min(Comparator.naturalOrder()).orElse(new Slot(DRAINING + 1, 0)));
        if (open.size() > MOST_OPEN) {
            closeBefore(Objects.requireNonNull(open.higherKey(open.firstKey())));
        }
    }

    private void closeBefore(Slot slot) {
        while (!open.isEmpty() && open.firstKey().compareTo(slot) < 0) {
            close(open.pollFirstEntry().getValue());
        }
        closedUpTo = Collections.max(List.of(closedUpTo, slot));
    }

    private void close(Sum sum) {
        latest.putAll(sum.last);
        double endMs = sum.last.values().stream()
                .mapToDouble(WorkerSecond::endMs)
                .max()
                .orElseThrow();
        LoadWatcher.Phase phase = sum.phase;
        if (phase == LoadWatcher.Phase.MEASURING) {
            beginStagesBefore(endMs - SLACK_MS);
        }
        if (phase.counts()) {
            timeline.recoveries.look(endMs, latest.values().stream().allMatch(second -> second.away() == 0));
        }
        timeline.current.add(sum.tally);
        timeline.endSecond(
                endMs,
                phase,
                latest.values().stream().mapToInt(WorkerSecond::connected).sum());
        latest.keySet().retainAll(reached.keySet());
        keep(sum.tally);
    }

    private void beginStagesBefore(double ms) {
        for (List<LoadStage> stages = plan.profile().stages();
                nextStage < stages.size() && nextStageMs < ms;
                nextStage++) {
            LoadStage stage = stages.get(nextStage);
            if (stage.disturbs()) {
                timeline.recoveries.begin(stage, nextStageMs);
            }
            nextStageMs += Units.toMs(stage.length());
        }
    }

    private Tally spareTally() {
        return spare.isEmpty() ? new Tally() : spare.remove();
    }

    private void keep(Tally used) {
        used.clear();
        spare.add(used);
    }
}
