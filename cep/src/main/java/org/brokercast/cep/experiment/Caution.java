package org.brokercast.cep.experiment;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import org.brokercast.cep.node.Trace;
import org.brokercast.cep.scenario.Operator;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;

/**
 * A warning about an experiment. Its text alone is stored, since cautions are worked out again from the runs.
 *
 * @param doubt whether it bears on the experiment's answer
 */
public record Caution(@JsonValue String text, boolean doubt) {
    private static final double RATE_TOLERANCE = 0.01;
    private static final double SATURATED = 0.9;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Caution of(String text) {
        return new Caution(text, true);
    }

    /** What went wrong in the runs, of which so many configurations have none. */
    static List<Caution> about(Design design, List<Measurement> runs, long missing) {
        List<Caution> cautions = new ArrayList<>();
        if (missing > 0) {
            cautions.add(of(Units.counted(missing, "configuration") + " did not run. The same 'cep run' resumes."));
        }
        Cap cap = design.scenario().subject().cpu();
        boolean overloads = design.plan() != Design.Plan.PLAIN;
        if (overloads
                && runs.stream()
                        .map(Measurement::nodeCpuPercent)
                        .allMatch(used -> used != null && !(cap.limits() && used > SATURATED * cap.percent()))) {
            cautions.add(of("The node never reached a cap, so its operators hardly slowed each other down. Lower "
                    + Setting.NODE_CPU + ", or raise " + Setting.RATES + "."));
        }
        Map<Caution, BiPredicate<Measurement, Observed>> checks = new LinkedHashMap<>();
        checks.put(
                of("a producer fell more than 1 % short of its rate"),
                (run, seen) -> fellShort(design.scenario().operator(seen.name()), seen, run.seconds()));
        checks.put(of("a queue was full"), (run, seen) -> seen.count(Trace.Fate.OVERFLOW) > 0);
        String onPurpose = ". The plan overloads the node on purpose, so this does not spoil the processing times";
        checks.put(
                new Caution(
                        "an operator fell behind, so its latency would grow in a longer run"
                                + (overloads ? onPurpose : ""),
                        !overloads),
                (run, seen) -> seen.count(Trace.Fate.UNFINISHED) > seen.count(Trace.Fate.PROCESSED) / 20);
        checks.put(of("another run of Brokercast disturbed the machine"), (run, seen) -> run.disturbed());
        checks.put(
                of("events were held up on the way to the node, which counts as processing time"),
                (run, seen) -> run.stalled());
        checks.put(of("events were lost on the way to the node"), (run, seen) -> seen.lost() > 0);
        checks.put(of("partial matches were evicted"), (run, seen) -> seen.evicted() > 0);
        checks.forEach((what, check) -> {
            long count = runs.stream()
                    .filter(run -> design.scenario().operators().stream()
                            .anyMatch(operator -> check.test(run, run.of(operator))))
                    .count();
            if (count > 0) {
                cautions.add(new Caution(
                        "In " + count + " of " + Units.counted(runs.size(), "run") + ", " + what.text + ".",
                        what.doubt));
            }
        });
        return cautions;
    }

    private static boolean fellShort(Operator operator, Observed seen, double seconds) {
        int types = Math.max(seen.rates().size(), Set.copyOf(operator.types()).size());
        return (seen.requestedRate() * (1 - RATE_TOLERANCE) - seen.rate()) * seconds > types;
    }
}
