package org.brokercast.model.lifecycle;

import java.util.ArrayList;
import java.util.List;
import org.brokercast.model.Units;
import org.brokercast.model.workload.LoadStage;

/**
 * How the level of a load changes over its stages. Clients keep their schedules in <em>work</em>, which is the ms that
 * would have passed at the profile's own rates, and this turns work into time and back. It allocates nothing.
 */
public final class Pace {
    /** Before a ramp from nothing, the warm-up runs at this share of the ramp's end. */
    private static final double WARMUP_BEFORE_RAMP = 0.1;

    private final List<Segment> segments = new ArrayList<>();

    /** A level that changes by {@code slope} per ms. */
    private record Segment(double startMs, double startWork, double level, double slope) {
        double workAt(double ms) {
            return startWork + (ms - startMs) * (level + slope * (ms - startMs) / 2);
        }

        double timeOf(double work) {
            double more = work - startWork;
            double mean = (level + Math.sqrt(Math.max(0, level * level + 2 * slope * more))) / 2;
            return mean > 0 ? startMs + more / mean : Double.POSITIVE_INFINITY;
        }
    }

    /**  After the last stage, the level stays. */
    public Pace(List<LoadStage> stages, double factor) {
        double level = LoadStage.levelBefore(stages);
        double ms = 0;
        double work = 0;
        for (LoadStage stage : stages) {
            double lengthMs = Units.toMs(stage.length());
            LoadStage.Levels levels = stage.levels(level);
            double rise = levels.last() - levels.first();
            Segment segment = new Segment(ms, work, factor * levels.first(), rise == 0 ? 0 : factor * rise / lengthMs);
            segments.add(segment);
            level = levels.after();
            ms += lengthMs;
            work = segment.workAt(ms);
        }
        segments.add(new Segment(ms, work, factor * level, 0));
    }

    /** The steady level that leads up to these stages. */
    public static Pace before(List<LoadStage> stages, double factor) {
        double level = LoadStage.levelBefore(stages);
        return new Pace(
                List.of(),
                factor
                        * (level > 0
                                ? level
                                : WARMUP_BEFORE_RAMP * stages.get(0).levels(0).last()));
    }

    /** Where the stages end at next to nothing, the profile's own level follows them, so that the last sessions can end. */
    Pace thenResumed() {
        Segment last = segments.remove(segments.size() - 1);
        segments.add(last.level < WARMUP_BEFORE_RAMP ? new Segment(last.startMs, last.startWork, 1, 0) : last);
        return this;
    }

    /** The highest level that it reaches. */
    public double peak() {
        return segments.stream().mapToDouble(Segment::level).max().orElseThrow();
    }

    public double workAt(double ms) {
        int at = segments.size() - 1;
        while (at > 0 && segments.get(at).startMs > ms) {
            at--;
        }
        return segments.get(at).workAt(ms);
    }

    public double timeOf(double work) {
        int at = segments.size() - 1;
        while (at > 0 && segments.get(at).startWork > work) {
            at--;
        }
        return segments.get(at).timeOf(work);
    }
}
