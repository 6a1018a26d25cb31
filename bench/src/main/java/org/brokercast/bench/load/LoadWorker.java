package org.brokercast.bench.load;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.brokercast.engine.Bench;
import org.brokercast.engine.LoadRun;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.drive.OtherWorkers;
import org.brokercast.engine.fleet.ClientLimit;
import org.brokercast.engine.fleet.Fleet;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.tally.Lanes;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.engine.tally.Measured;
import org.brokercast.engine.tally.WorkerSecond;
import org.brokercast.engine.workers.ClockComparison;
import org.brokercast.engine.workers.LoadOrders;
import org.brokercast.engine.workers.Placement;
import org.brokercast.engine.workers.Reporter;
import org.brokercast.engine.workers.SteadyClock;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/** One worker of a load: it runs its share of the clients at the agreed times, and writes what it counts to its log. */
public final class LoadWorker implements OtherWorkers {
    private static final Duration HEARTBEAT = Duration.ofMillis(200);
    private static final Duration SIGNAL_POLL = Duration.ofMillis(10);

    /** The leader allows for this before the start. */
    static final Duration COMPARING_TIME = Duration.ofMillis(1500);

    /** It must count by the time that a worker whose clock is a little ahead begins to send. */
    private static final double MARGIN_MS = 300;

    private final LoadOrders orders;
    private final int number;
    private final Reporter reporter;
    private final Placement placement;
    private long originNanos;
    private @Nullable Countdown waitingForOthers;
    private OptionalDouble agreedMs = OptionalDouble.empty();
    private boolean settled;

    private LoadWorker(LoadOrders orders, int number, Reporter reporter, Placement placement) {
        this.orders = orders;
        this.number = number;
        this.reporter = reporter;
        this.placement = placement;
    }

    /** Only the first worker tries the profile's own ids and topics, since two would take over each other's session. */
    public static void run(
            LoadOrders orders, int number, BrokerEntry.Resolved broker, Protocol protocol, Reporter reporter) {
        LoadPlan plan = orders.planOf(number);
        LoadWorker worker = new LoadWorker(orders, number, reporter, new Placement(plan.roster(), orders.workers()));
        Settings settings = Settings.usual(broker, plan.profile())
                .with(own -> own.protocol(protocol)
                        .deadline(plan.deadline())
                        .mostWarmup(Duration.ZERO)
                        .seed(plan.seed()));
        new Fleet(plan.profile(), broker.access())
                .openKeys(
                        plan.roster(),
                        IntStream.range(0, plan.roster().clients()).filter(worker::runs));
        Path unused = FileUtils.getTempDirectory().toPath();
        Preparation preparation = number == 0 ? Preparation.FOR_LOAD : Preparation.BARE;
        try (Bench bench = Bench.open(broker.spec(), settings, preparation, unused, reporter.withoutNotes())) {
            (bench.dialer().endpoint().network().endsWith("loopback") ? ClientLimit.ofFiles() : ClientLimit.here())
                    .require((int) IntStream.range(0, plan.roster().clients())
                            .filter(worker::runs)
                            .count());
            Lanes.check(plan.roster(), orders.workers());
            worker.run(bench, plan);
        }
    }

    private void run(Bench bench, LoadPlan plan) {
        try (ClockComparison answering =
                crosses() && number == 0 ? new ClockComparison(bench.dialer(), runName(), 0) : null) {
            if (answering != null) {
                answering.await(plan.deadline());
            }
            LoadOrders.Signal start = awaitStart(bench.settings().profile().highestQos());
            setOrigin(start, bench.dialer());
            Measured load = LoadRun.run(bench, plan.atMostQos(start.mostQos()), new LoadWatcher() {}, this);
            if (load.interrupted()) {
                throw new CancellationException("interrupted");
            }

            reporter.say(
                    Reporter.DONE,
                    new LoadOrders.Done(
                            load.connected(),
                            load.seconds(),
                            load.cpuSeconds(),
                            load.busy(),
                            load.stoppedBy(),
                            new LoadJudge(load).bottleneck().orElse(null),
                            settled,
                            load.timeline().last.pack()));
        }
    }

    /** Each heartbeat shows the leader this worker's clock. */
    private LoadOrders.Signal awaitStart(int mostQos) {
        Countdown patience = new Countdown(orders.patience());
        for (Countdown beat = new Countdown(Duration.ZERO);
                signal().isEmpty();
                LockSupport.parkNanos(SIGNAL_POLL.toNanos())) {
            Progress.checkInterrupt();
            requireLeader(patience);
            if (beat.expired()) {
                beat = new Countdown(HEARTBEAT);
                reporter.say(Reporter.READY, new LoadOrders.Ready(SteadyClock.now(), mostQos));
            }
        }
        return signal().orElseThrow();
    }

    private void setOrigin(LoadOrders.Signal start, Dialer dialer) {
        long heard = SteadyClock.now();
        Optional<ClockComparison.Offset> offset;
        try (ClockComparison asking = crosses() && number > 0 ? new ClockComparison(dialer, runName(), number) : null) {
            offset = asking == null ? Optional.empty() : asking.await(COMPARING_TIME);
        }
        reporter.say(
                LoadOrders.HEARD,
                new LoadOrders.Heard(
                        heard, offset.map(found -> found.errorMicros() / 1e3).orElse(null)));
        originNanos = SteadyClock.nanosAt(offset.map(found -> start.firstWorkersStartClock() - found.micros())
                .orElse(start.startClock()));
    }

    private Optional<LoadOrders.Signal> signal() {
        return reporter.signal(LoadOrders.Signal.class);
    }

    private static void requireLeader(Countdown patience) {
        if (patience.expired()) {
            throw new MachineException("it got no word from the leader for " + Units.clock(patience.spent()));
        }
    }

    @Override
    public boolean runs(int client) {
        return placement.workerOf(client) == number;
    }

    @Override
    public boolean crosses() {
        return placement.crosses();
    }

    @Override
    public String runName() {
        return orders.runName();
    }

    @Override
    public OptionalLong originNanos() {
        return OptionalLong.of(originNanos);
    }

    @Override
    public int key() {
        return orders.key();
    }

    @Override
    public OptionalDouble startMs() {
        if (waitingForOthers == null) {
            waitingForOthers = new Countdown(orders.patience());
            reporter.say(LoadOrders.WARM, true);
        }
        if (agreedMs.isEmpty()) {
            requireLeader(waitingForOthers);
            agreedMs = signal().map(LoadOrders.Signal::measureAtMs)
                    .map(OptionalDouble::of)
                    .orElse(agreedMs);
        }
        return agreedMs;
    }

    @Override
    public void requireInTime(double readyMs) {
        double lateMs = readyMs + MARGIN_MS - agreedMs.orElseThrow();
        if (lateMs > 0) {
            throw new MachineException("it was " + Units.brief(lateMs) + " ms late for the agreed start");
        }
    }

    @Override
    public boolean allArrived() {
        return !crosses() || signal().filter(LoadOrders.Signal::allArrived).isPresent();
    }

    @Override
    public void drained(boolean lost) {
        settled = lost;
    }

    @Override
    public void second(Supplier<WorkerSecond> second) {
        reporter.say(LoadOrders.SECOND, second.get());
    }
}
