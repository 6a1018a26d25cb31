package org.brokercast.smc.queue;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.model.Budget;
import org.brokercast.model.Countdown;
import org.brokercast.model.Percentiles;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.sim.Simulator;

/** Fits a {@link QueueModel} so that whole simulated runs look like the recorded cases. */
public final class QueueFit {
    private static final double[] ROUGH_RADII = {0.35, 0.3, 0.3, 0.25};
    private static final double[] FINE_RADII = {0.25, 0.2, 0.2, 0.15, 0.12};
    private static final double[] LAST_RADII = {0.12, 0.12, 0.1, 0.1};
    private static final double LAST_SHARE = 0.6;
    private static final int MOST_CASES = 60;
    private static final int FEWEST_CASES = 3;

    /** Under a short budget, several steps on some of the cases serve better than one on all. */
    private static final int LEAST_STEPS = 6;

    /** The first simulations of a process are slow, so their speed is taken up to this many times. */
    private static final int TIMINGS = 3;

    // Shares of a budget. What the steps leave is for reading off the drift.
    private static final double TIMING_TIME = 0.25;
    private static final double STEP_TIME = 0.8;

    private static final double QUOTA_DOUBT = 0.8;
    private static final int COUNT = Parameter.ALL.size();

    private final Simulator template;
    private final BrokerInfo broker;
    private final long seed;

    private final Progress progress;
    private final double closeMs;
    private final Budget budget;
    private int mostCases = MOST_CASES;
    private final Map<Integer, QueueModel> modelsWithout = new HashMap<>();
    private boolean fitted;
    private final double[] prior;
    private double[] position = new double[0];
    private Drift drift = new Drift(0, Map.of(), 0, 0);

    /** Fits as far as the budget allows. */
    public QueueFit(
            Simulator template,
            BrokerInfo broker,
            List<Observation> cases,
            long seed,
            Budget budget,
            Progress progress) {
        this.template = template;
        this.broker = broker;
        this.seed = seed;
        this.budget = budget;
        this.progress = progress;
        this.closeMs = Percentiles.estimate(
                cases.stream()
                        .mapToDouble(c -> Math.min(
                                1e3,
                                c.score().latencies().of(Operation.DISCONNECT).percentileMs(50)))
                        .toArray(),
                50);

        List<double[]> starts = starts(cases);
        mostCases = affordableCases(targets(cases), starts);
        List<Target> targets = targets(cases);
        Map<Search, double[]> rivals = new LinkedHashMap<>();
        starts.forEach(start -> rivals.put(search(targets, start, start), start));
        Budget time = budget.share(STEP_TIME);
        Search best = run(List.copyOf(rivals.keySet()), ROUGH_RADII, 1, time);
        prior = Objects.requireNonNull(rivals.get(best));
        run(List.of(best), FINE_RADII, 1, time);
        keep(best, targets, budget);
    }

    public void refine(List<Observation> cases, Budget within) {
        List<Target> targets = targets(cases);
        Search search = search(targets, position, prior);
        Budget time = within.share(STEP_TIME);
        run(List.of(search), new double[] {FINE_RADII[FINE_RADII.length - 1]}, 1, time);
        run(List.of(search), LAST_RADII, LAST_SHARE, time);
        keep(search, targets, within);
    }

    /** Whether the budget allowed any step. If not, the model is only the guess that a fit starts from. */
    public boolean fitted() {
        return fitted;
    }

    public QueueModel model() {
        return modelAt(position);
    }

    /** The model that the other cases alone would have given, by the id of each case that is left out. */
    public Map<Integer, QueueModel> modelsWithout() {
        return Map.copyOf(modelsWithout);
    }

    public Drift drift() {
        return drift;
    }

    /** Times one simulation of each case, of which a step takes many. */
    private int affordableCases(List<Target> targets, List<double[]> starts) {
        Simulator simulator = template.with(modelAt(starts.get(0))).within(budget.share(TIMING_TIME));
        double share = 0;
        for (int i = 0; i < TIMINGS && share < 1; i++) {
            Countdown clock = new Countdown(Duration.ZERO);
            if (Budget.attempt(() -> targets.parallelStream()
                            .map(target -> target.residuals(simulator, 1, seed))
                            .toList())
                    .isEmpty()) {
                break;
            }
            double stepMs = Units.toMs(clock.spent()) * Search.NEIGHBOURS * starts.size();
            share = Math.max(share, STEP_TIME * Units.toMs(budget.left()) / (LEAST_STEPS * stepMs));
        }
        return share >= 1 ? MOST_CASES : Math.max(FEWEST_CASES, (int) (share * targets.size()));
    }

    /** Where time is short, the cases that are kept lie evenly over the loads. They stay in order of time. */
    private List<Target> targets(List<Observation> cases) {
        int every = (cases.size() + MOST_CASES - 1) / MOST_CASES;
        List<Observation> kept = IntStream.range(0, cases.size())
                .filter(i -> i % every == 0)
                .mapToObj(cases::get)
                .toList();
        if (kept.size() <= mostCases) {
            return kept.stream().map(seen -> new Target(seen, broker.cap())).toList();
        }
        budget.markCutShort();
        List<Observation> byLoad = kept.stream()
                .sorted(Comparator.comparingDouble(seen -> seen.of().load()))
                .toList();
        return IntStream.range(0, mostCases)
                .mapToObj(i -> byLoad.get((2 * i + 1) * byLoad.size() / (2 * mostCases)))
                .sorted(Comparator.comparingInt(seen -> seen.of().id()))
                .map(seen -> new Target(seen, broker.cap()))
                .toList();
    }

    private Search search(List<Target> targets, double[] start, double[] believed) {
        double[] doubt = IntStream.range(0, start.length)
                .mapToDouble(i -> i < COUNT ? Parameter.ALL.get(i).doubt : QUOTA_DOUBT)
                .toArray();
        return new Search(targets, logs -> template.with(modelAt(logs)), start, believed, doubt, seed + targets.size());
    }

    /** Returns the best of some rivals, as of the last step that all of them took. */
    private Search run(List<Search> searches, double[] radii, double share, Budget time) {
        Search best = searches.get(0);
        try {
            for (double radius : radii) {
                for (Search search : searches) {
                    progress.update("Fitting queue", time.left());
                    search.step(radius, share, time);
                }
                fitted = true;
                best = Collections.min(searches, Comparator.comparingDouble(Search::misfit));
            }
            return best;
        } catch (Budget.Spent e) {
            return best;
        }
    }

    /** Takes the search's result, with its demands at the typical case's speed if there is time to find that. */
    private void keep(Search search, List<Target> targets, Budget time) {
        position = search.parameters();
        modelsWithout.clear();
        try {
            // A step of no length looks at the cases from where the search has ended.
            search.step(LAST_RADII[LAST_RADII.length - 1], 0, time);
            double[] slownesses = search.drifts();
            Arrays.setAll(slownesses, t -> slownesses[t] + Math.log(targets.get(t).knownSlowness));
            drift = Drift.of(
                    targets.stream().map(target -> target.observation.of()).toList(),
                    slownesses,
                    search.driftNoises(time));
        } catch (Budget.Spent e) {
            return;
        }
        position = atLevel(position);
        IntStream.range(0, targets.size())
                .forEach(t -> modelsWithout.put(
                        targets.get(t).observation.of().id(), modelAt(atLevel(search.parametersWithout(t)))));
    }

    private double[] atLevel(double[] logs) {
        return IntStream.range(0, logs.length)
                .mapToDouble(i ->
                        logs[i] + (i < COUNT && Parameter.ALL.get(i).unit == Parameter.Unit.DEMAND ? drift.level() : 0))
                .toArray();
    }

    /** A position holds each parameter's logarithm and, where the quota is being fitted, that of the quota. */
    private QueueModel modelAt(double[] logs) {
        Map<Parameter, Double> values = new EnumMap<>(Parameter.class);
        Parameter.ALL.forEach(parameter -> values.put(parameter, Math.exp(logs[parameter.ordinal()])));
        return logs.length > COUNT
                ? QueueModel.of(values, Math.max(QueueModel.LEAST_QUOTA_MS, Math.exp(logs[COUNT])), closeMs, null)
                : QueueModel.of(values, null, closeMs, null).as(broker);
    }

    /**
     * Where to start. Where the CPU use was seen, it gives the size of a demand. A broker given by URL may or may not
     * be under a quota, so both are tried, with demands that the busiest case could just afford.
     */
    private List<double[]> starts(List<Observation> cases) {
        double leastMs = leastMs(cases, Latencies::answered);
        double connectMs = leastMs(cases, latencies -> latencies.of(Operation.CONNECT));
        double[] costsMs = cases.stream()
                .filter(c -> c.of().steady())
                .flatMapToDouble(c -> Stream.ofNullable(c.result().cpuPercent())
                        .mapToDouble(percent -> percent / c.result().slowness() / 100 / operationsPerMs(c)))
                .filter(cost -> cost > 0)
                .toArray();
        if (costsMs.length > 0) {
            return List.of(start(Percentiles.estimate(costsMs, 50) / 2.5, leastMs, connectMs));
        }
        double affordableMs =
                1 / cases.stream().mapToDouble(QueueFit::operationsPerMs).max().orElseThrow();
        double demandMs = Math.min(leastMs / 5, affordableMs / 2);
        if (broker.launched()) {
            return List.of(start(
                    Math.min(
                            demandMs,
                            affordableMs * broker.cap().quotaMs() / broker.cap().periodMs()),
                    leastMs,
                    connectMs));
        }
        double[] capped = Arrays.copyOf(start(demandMs, leastMs, connectMs), COUNT + 1);
        capped[COUNT] = Math.log(1.8 * demandMs / affordableMs * Cap.PERIOD_MS);
        return List.of(
                start(demandMs, leastMs, connectMs),
                start(Math.min(leastMs / 2, affordableMs / 2), leastMs, connectMs),
                capped);
    }

    private static double leastMs(List<Observation> cases, Function<Latencies, Latencies.Distribution> operations) {
        double ms = cases.stream()
                .mapToDouble(c -> operations.apply(c.score().latencies()).percentileMs(25))
                .min()
                .orElseThrow();
        return Math.max(1e-3, Math.min(1e3, ms));
    }

    /** Roughly, and with the tidying. A delivery to a listener counts as an operation, since those may be most of the work. */
    private static double operationsPerMs(Observation seen) {
        Roster roster = seen.of().roster();
        Latencies.Distribution answered = seen.score().latencies().answered();
        double latencyMs = Math.min(1e4, answered.percentileMs(75)) + 1e-3;
        double sent = roster.sum(group -> !group.active()
                ? 0
                : (group.habit() == Group.Habit.VISIT ? 1 + 3.0 / group.length() : 1)
                        / (group.rate() == null ? group.gapMs() + latencyMs : Math.max(group.gapMs(), latencyMs)));
        return roster.active() == roster.clients()
                ? sent
                : sent * (1 + (double) seen.result().messages().due() / Math.max(1, answered.count()));
    }

    private double[] start(double demandMs, double latencyMs, double connectMs) {
        double[] logs = Parameter.ALL.stream()
                .mapToDouble(parameter -> Math.log(parameter.start
                        * switch (parameter.unit) {
                            case DEMAND -> demandMs;
                            case LATENCY -> latencyMs;
                            case CONNECT_LATENCY -> connectMs;
                            case PLAIN -> 1;
                        }))
                .toArray();
        // A percent of a core is a ms in each usual period. A look of a few seconds can miss timers, but not invent
        // them.
        int idle = Parameter.IDLE.ordinal();
        logs[idle] = Math.max(logs[idle], Math.log(Objects.requireNonNullElse(broker.idleCpuPercent(), 0.0)));
        return logs;
    }
}
