package org.brokercast.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.drive.HeldLoad;
import org.brokercast.engine.fleet.Fleet;
import org.brokercast.engine.run.Runner;
import org.brokercast.engine.run.Watcher;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.Row;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.model.workload.Think;

/** Loads an uncapped broker until its cost per operation is flat. This warms up the recorder too. */
final class Warmup implements Watcher {
    private static final double CASE_MS = 500;
    private static final int LONGEST_SESSION = 20;
    private static final int ROUNDS_COMPARED = 2;
    private static final double FLAT = 0.93;

    /** A round is light, then heavy, then queued up: a JVM compiles again for each state that it has not met. */
    private static final int[] CLIENTS = {4, 30, 90};

    /** Linux reuses closed loopback ports after a second; other systems would run out at its pace. */
    private static final Think THINK =
            new Think(0, System.getProperty("os.name").equals("Linux") ? 6 : 60);

    private long operations;
    private final Latencies latencies = new Latencies();

    private Warmup() {}

    static void run(Bench bench, Duration least) {
        Countdown budget = new Countdown(bench.settings().mostWarmup());
        Runner runner = bench.newRunner();
        Profile asked = bench.settings().profile();
        // Clients with streams run no sessions, and so connect anew for each stretch of messages.
        boolean held = asked.streamed();
        if (held && !bench.broker().info().launched()) {
            return;
        }
        Profile profile = (asked.groups().stream().anyMatch(Group::active) ? asked : Profile.DEFAULT)
                .hurried(THINK, LONGEST_SESSION);
        int mostClients = new Fleet(profile, bench.settings().access())
                .mostClients(CLIENTS[CLIENTS.length - 1] + profile.leastClients());
        List<Double> costs = new ArrayList<>();
        while (!budget.expired()) {
            bench.progress().update("Warming up", budget.left());
            Warmup round = new Warmup();
            double before = cpuMs(bench);
            for (int i = 0; i < CLIENTS.length; i++) {
                int clients = Math.min(mostClients, CLIENTS[i] + profile.leastClients() - 1);
                if (held) {
                    try (HeldLoad load = bench.hold(bench.dialer(), Roster.ofFleet(profile, clients))) {
                        round.operations += clients
                                + load.saturate(CLIENTS[i], Units.ofMs(CASE_MS)).messages();
                    }
                } else {
                    runner.run(
                            new Case(
                                    costs.size() * CLIENTS.length + i,
                                    Role.TRAIN,
                                    clients,
                                    profile,
                                    i == 0 ? 1 : CASE_MS,
                                    null),
                            round);
                }
                // Somebody else's broker gets no more load than was asked for.
                if (!bench.broker().info().launched()) {
                    return;
                }
            }
            if (costs.isEmpty() && !held) {
                round.tell(bench.progress());
            }
            costs.add((cpuMs(bench) - before) / round.operations);
            if (flat(costs) && budget.spent().compareTo(least) >= 0) {
                return;
            }
        }
        if (!costs.isEmpty() && !flat(costs)) {
            bench.progress()
                    .warn("The warm-up ended before the broker's cost per operation was flat. Raise " + Setting.WARMUP
                            + ".");
        } else if (!costs.isEmpty() && budget.spent().compareTo(least) < 0) {
            bench.progress()
                    .note("The broker had " + Units.clock(budget.spent()) + " of the " + Units.clock(least)
                            + " that it needs to be fully warm (" + Setting.WARMUP + ").");
        }
    }

    private void tell(Progress progress) {
        Latencies.Distribution answered = latencies.answered();
        progress.preview("A first look, while it is still cold and has no cap: the broker answered "
                + Units.grouped(answered.count()) + " operations, half of them within "
                + Units.brief(answered.percentileMs(50)) + " ms.");
    }

    private static double cpuMs(Bench bench) {
        return bench.broker().usage().map(Broker.Usage::cpuMs).orElse(0.0);
    }

    /** Whether the latest quarter of the rounds was hardly cheaper than the quarter before it. */
    private static boolean flat(List<Double> costs) {
        int end = costs.size();
        int span = Math.max(ROUNDS_COMPARED, end / 4);
        return end >= 2 * span
                && sum(costs.subList(end - span, end)) >= FLAT * sum(costs.subList(end - 2 * span, end - span));
    }

    private static double sum(List<Double> costs) {
        return costs.stream().mapToDouble(Double::doubleValue).sum();
    }

    @Override
    public void row(Row row) {
        operations++;
        latencies.add(row.operation(), row.outcome().success() ? row.outcome().latencyMs() : Double.POSITIVE_INFINITY);
    }
}
