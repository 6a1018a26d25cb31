package org.brokercast.bench.verify;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.run.Watcher;
import org.brokercast.model.Countdown;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.Samples;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.Score;
import org.brokercast.model.recording.SpeedControl;
import org.brokercast.model.requirement.Shortfall;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Think;
import org.brokercast.smc.stats.LogSample;
import org.brokercast.smc.stats.RatioTest;
import org.jspecify.annotations.Nullable;

/**
 * Two brokers that ran the same sessions at the same time, in short rounds. Every ratio is the new broker's figure over the old one's.
 *
 * @param verdict {@code fails} where the new one surely needs more CPU time than the tolerance allows, {@code holds} where it surely does not
 * @param cpuRatio of the CPU time per operation; absent where not one round was run
 * @param latencyRatios by percentile, of all operations that wait for the broker. They do not decide the verdict
 * @param pairs the rounds, each of which measured both brokers
 * @param reason why there is no verdict, or what of the load was not run; else empty
 * @param wholeLoad whether the load was run as it was asked for
 */
public record LiveComparison(
        Verdict verdict,
        double tolerance,
        LogSample.@Nullable Estimate cpuRatio,
        Map<String, LogSample.Estimate> latencyRatios,
        int pairs,
        String reason,
        boolean wholeLoad) {
    /** Busy enough that waking is a small part of a broker's cost, and light enough for a small machine. */
    public static final Profile PROFILE = Profile.DEFAULT.withThink(new Think(0, 20));

    public static final int CLIENTS = 30;

    private static final double ROUND_MS = 400;
    private static final List<Integer> PERCENTILES = List.of(50, 95, 99);

    /** The most that the warm-up of each broker takes of the budget. */
    private static final int WARM_UP_PARTS = 4;

    private static final long MOST_STOPPING_SECONDS = 10;

    /** What both brokers are put through. {@code tolerance} is a share, such as 0.05. */
    public record Trial(Settings settings, int clients, double tolerance, Duration budget) {}

    private record Round(double cpuMsEach, Latencies.Distribution latencies, long failures) {}

    /** Starts both brokers, with their output in {@code folder}, and goes on until there is a verdict or the budget is spent. */
    public static LiveComparison run(
            BrokerEntry.Resolved older, BrokerEntry.Resolved newer, Trial trial, Path folder, Progress progress) {
        return run(older, newer, trial, folder, progress, (first, second) -> {});
    }

    /** The same, where {@code started} gets the old broker's bench and the new one's before the first round. */
    public static LiveComparison run(
            BrokerEntry.Resolved older,
            BrokerEntry.Resolved newer,
            Trial trial,
            Path folder,
            Progress progress,
            BiConsumer<Bench, Bench> started) {
        Countdown time = new Countdown(trial.budget);
        trial.settings.profile().check(trial.clients);
        if (!older.spec().launched() || !newer.spec().launched()) {
            throw new InputException(
                    "A broker that is given by URL does not show its CPU time. Name two brokers that Brokercast starts, such as two YAML files with a 'command'.");
        }
        try (Bench first = start(older, trial, folder.resolve("old"), progress);
                Bench second = start(newer, trial, folder.resolve("new"), progress)) {
            if (!first.settings().profile().equals(second.settings().profile())) {
                throw new InputException(
                        "The brokers allow different QoS levels, so they would do different work. Give a "
                                + Setting.PROFILE + " with a QoS that both allow.");
            }
            started.accept(first, second);
            ExecutorService secondThread =
                    Executors.newSingleThreadExecutor(new DefaultThreadFactory("brokercast-compare", true));
            try {
                return compare(first, second, trial, time, secondThread);
            } finally {
                stop(secondThread);
            }
        }
    }

    private static Bench start(BrokerEntry.Resolved broker, Trial trial, Path folder, Progress progress) {
        Settings asked = trial.settings;
        Duration warmup = Collections.min(List.of(asked.mostWarmup(), trial.budget.dividedBy(WARM_UP_PARTS)));
        Settings own = asked.with(each ->
                each.cap(Cap.NONE).access(broker.access()).mostWarmup(warmup).speed(SpeedControl.GOVERNED));
        return Bench.open(broker.spec(), own, Preparation.WARM, folder, progress);
    }

    /** A round that is still running must end before its broker is closed. */
    private static void stop(ExecutorService thread) {
        thread.shutdownNow();
        try {
            thread.awaitTermination(MOST_STOPPING_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Round await(Future<Round> round) {
        try {
            return round.get();
        } catch (ExecutionException e) {
            throw ExceptionUtils.asRuntimeException(e.getCause());
        } catch (InterruptedException e) {
            throw new CancellationException("interrupted");
        }
    }

    private static LiveComparison compare(
            Bench older, Bench newer, Trial trial, Countdown time, ExecutorService secondThread) {
        RatioTest cpu = new RatioTest(1 + trial.tolerance);
        Map<String, List<Double>> latencies = new LinkedHashMap<>();
        long moreFailures = 0;
        for (int pair = 0; cpu.verdict() == Verdict.UNDECIDED && !time.expired(); pair++) {
            older.progress().update("Comparing the two brokers", time.left());
            Case round = new Case(
                    pair,
                    Role.TRAIN,
                    trial.clients,
                    older.settings().profile().withStages(List.of()),
                    Math.max(ROUND_MS, older.settings().profile().sessionMs()),
                    null);
            // The machine's speed changes within a second, so only brokers that run at the same time meet the same one.
            // They swap threads in each round, since the second starts a little later.
            boolean oldHere = pair % 2 == 0;
            Future<Round> elsewhere = secondThread.submit(() -> measure(oldHere ? newer : older, round));
            Round here = measure(oldHere ? older : newer, round);
            Round before = oldHere ? here : await(elsewhere);
            Round after = oldHere ? await(elsewhere) : here;
            cpu.add(after.cpuMsEach / before.cpuMsEach);
            moreFailures += after.failures - before.failures;
            for (int percentile : PERCENTILES) {
                double ratio = after.latencies.percentileMs(percentile) / before.latencies.percentileMs(percentile);
                long fewest = Math.min(before.latencies.count(), after.latencies.count());
                if (Double.isFinite(Math.log(ratio)) && Samples.enough(fewest, percentile)) {
                    latencies
                            .computeIfAbsent("p" + percentile, key -> new ArrayList<>())
                            .add(ratio);
                }
            }
        }
        cpu.finish();
        return conclude(
                cpu,
                latencies,
                moreFailures,
                trial.tolerance,
                Shortfall.ofBroker(trial.settings.profile(), older.settings().profile())
                        .and(Shortfall.ofLevel(trial.settings.profile())));
    }

    private static Round measure(Bench bench, Case round) {
        Score score = new Score(round.roster());
        LongSummaryStatistics failures = new LongSummaryStatistics();
        double beforeMs = cpuMs(bench);
        bench.newRunner().run(round, new Watcher() {
            @Override
            public void row(Row row) {
                score.add(row);
                failures.accept(row.outcome().success() ? 0 : 1);
            }
        });
        double usedMs = cpuMs(bench) - beforeMs;
        if (!(usedMs > 0)) {
            throw new MachineException("This system showed no CPU time for "
                    + bench.broker().info().name() + ". Use more clients, or a broker in a container.");
        }
        return new Round(
                usedMs / (double) failures.getCount(), score.latencies().answered(), failures.getSum());
    }

    private static double cpuMs(Bench bench) {
        return bench.broker().usage().map(Broker.Usage::cpuMs).orElse(0.0);
    }

    /** A broker that refuses or drops its work is cheap, and must not pass for that. */
    private static LiveComparison conclude(
            RatioTest cpu,
            Map<String, List<Double>> latencies,
            long moreFailures,
            double tolerance,
            Shortfall shortfall) {
        Map<String, LogSample.Estimate> ratios = new LinkedHashMap<>();
        latencies.forEach((name, values) -> ratios.put(
                name,
                LogSample.of(values.stream().mapToDouble(Double::doubleValue).toArray())
                        .estimate()));
        boolean unequalWork = (cpu.verdict() == Verdict.HOLDS && moreFailures > 0)
                || (cpu.verdict() == Verdict.FAILS && moreFailures < 0);
        String reason = unequalWork
                ? "The " + (moreFailures > 0 ? "new" : "old") + " broker failed " + Math.abs(moreFailures)
                        + " operations more than the other, so it did less work. Use 'record' on it to see why."
                : cpu.verdict() == Verdict.UNDECIDED
                        ? "The budget ran out first. Raise the budget or the tolerance."
                        : "";
        return new LiveComparison(
                unequalWork ? Verdict.UNDECIDED : shortfall.limit(cpu.verdict()),
                tolerance,
                cpu.samples() == 0 ? null : cpu.estimate(),
                ratios,
                cpu.samples(),
                (shortfall.text() + " " + reason).strip(),
                !shortfall.any());
    }

    /** The ratios, without the verdict. */
    public String figures() {
        StringBuilder text = new StringBuilder(
                "The new broker against the old one, over " + Units.counted(pairs, "round") + " (1 means the same):\n");
        if (cpuRatio != null) {
            text.append(line("CPU time per operation", cpuRatio));
        }
        latencyRatios.forEach((name, ratio) -> text.append(line("Latency, " + name, ratio)));
        return text.toString();
    }

    public String text() {
        String limit = "more than " + Units.plain(Math.rint(1e4 * tolerance) / 100) + " % more CPU time per operation";
        return figures()
                + switch (verdict) {
                    case HOLDS -> "No regression: the new broker does not need " + limit + ".";
                    case FAILS -> "Regression: the new broker needs " + limit + ".";
                    case UNDECIDED -> "Undecided: the new broker may or may not need " + limit + ". " + reason;
                };
    }

    private static String line(String figure, LogSample.Estimate ratio) {
        return Units.format(
                "  %-24s%.3f%s%n",
                figure,
                ratio.value(),
                ratio.low() == null || ratio.high() == null
                        ? ""
                        : Units.format("  (%.3f to %.3f)", ratio.low(), ratio.high()));
    }
}
