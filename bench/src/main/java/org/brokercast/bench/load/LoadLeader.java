package org.brokercast.bench.load;

import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.fleet.Fleet;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.engine.tally.Measured;
import org.brokercast.engine.tally.MissingDeliveries;
import org.brokercast.engine.tally.OnWorkers;
import org.brokercast.engine.tally.Tally;
import org.brokercast.engine.tally.WorkerSecond;
import org.brokercast.engine.workers.Leader;
import org.brokercast.engine.workers.LoadOrders;
import org.brokercast.engine.workers.MergedSeconds;
import org.brokercast.engine.workers.Placement;
import org.brokercast.engine.workers.Reporter;
import org.brokercast.engine.workers.SteadyClock;
import org.brokercast.engine.workers.WorkerClocks;
import org.brokercast.engine.workers.WorkerLogs;
import org.brokercast.engine.workers.Workers;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.workload.MessageStream;
import org.jspecify.annotations.Nullable;

/** Leads one run of a load on several workers: it agrees the times with them, and merges what they count. It never connects to the broker. */
public final class LoadLeader implements Leader.Listener {
    /** From a signal to the time that it names. Each worker adds to it, since each gets a signal of its own. */
    private static final double NOTICE_MS = 4500;

    private static final double NOTICE_PER_WORKER_MS = 25;

    /** A node may show a pod its new annotation only at its next round, up to a minute and a half later. */
    private static final Duration SLOWEST_SIGNAL = Duration.ofMinutes(2);

    /** The notice grows by so many times the slowest trial of a signal. */
    private static final double NOTICE_PER_TRIAL = 1.5;

    /** The trials, the notices of the two agreed times, and the last signal. */
    private static final Duration SIGNALLING = SLOWEST_SIGNAL.multipliedBy(Leader.TRIALS + 4);

    private static final Duration SLACK = Duration.ofMinutes(1);

    /** A load waits up to four deadlines for its messages, and one for leaving. */
    private static final int DEADLINES_AT_THE_END = 5;

    private final LoadPlan plan;
    private final Leader leader;
    private final MergedSeconds seconds;
    private final WorkerClocks clocks = new WorkerClocks();
    private final Map<Integer, LoadOrders.Done> done = new TreeMap<>();
    private final Set<Integer> sending = new HashSet<>();
    private final boolean crosses;
    private final int count;
    private long origin;
    private int mostQos = 2;
    private @Nullable Double measureAtMs;
    private long underWay;
    private long unanswered;
    private boolean allArrived;
    private double measuredUntilMs;

    /** Starts the workers of one run, which may take {@code longest} in all. */
    public interface Engine {
        Workers start(LoadOrders orders, Duration longest, WorkerLogs logs);
    }

    private LoadLeader(LoadPlan plan, Leader leader, int count, Broker broker, LoadWatcher watcher) {
        this.plan = plan;
        this.leader = leader;
        this.count = count;
        this.crosses = new Placement(plan.roster(), count).crosses();
        this.seconds = new MergedSeconds(plan, leader.working(), broker, watcher);
        sending.addAll(leader.working());
    }

    /** Refuses a fleet that lacks logins, or whose requests could not be followed from worker to worker, before any is started. */
    public static void check(LoadPlan plan, Access access, Protocol protocol) {
        List<MessageStream> streams = plan.roster().streams();
        for (MessageStream stream : streams) {
            InputException.require(
                    stream.will()
                            || stream.stamped()
                            || stream.topic().personal()
                            || plan.roster().size(stream.place()) == 1,
                    "Workers cannot tell each other's messages apart where several clients send '" + stream.name()
                            + "' to one topic without a stamp. Give each client its own topic, or run the load without workers.");
        }
        for (MessageStream answer : streams) {
            if (answer.trigger() instanceof MessageStream.Answering how) {
                InputException.require(
                        protocol == Protocol.V5,
                        "On workers, only the correlation data of MQTT 5 ties an answer to its request. Use "
                                + Setting.PROTOCOL.at("5") + ", or run the load without workers.");
                InputException.require(
                        answer.stamped() && streams.get(how.request()).stamped(),
                        "A worker cannot recognise another's message that has no stamp. Give '" + answer.name()
                                + "' and its request a stamp or a payload of at least 12 bytes, or run the load without workers.");
            }
        }
        new Fleet(plan.profile(), access).check(plan.roster());
    }

    /** What the workers of a plan will be told. They may take {@code startTime} to start. */
    public static LoadOrders orders(LoadPlan plan, int workers, Duration startTime) {
        return LoadOrders.of(
                plan, workers, startTime.plus(timeToWarm(plan)).plus(SIGNALLING).plus(SLACK));
    }

    public static Duration longest(LoadPlan plan, Duration startTime) {
        return startTime.plus(timeToWarm(plan)).plus(SIGNALLING).plus(timeToFinish(plan));
    }

    private static Duration timeToWarm(LoadPlan plan) {
        return Units.ofMs(plan.connectGapMs() * plan.roster().clients())
                .plus(plan.deadline().multipliedBy(2))
                .plus(plan.mostWarmup())
                .plus(SLACK);
    }

    private static Duration timeToFinish(LoadPlan plan) {
        return plan.duration()
                .plus(plan.duration().dividedBy(10))
                .plus(plan.deadline().multipliedBy(DEADLINES_AT_THE_END))
                .plus(SLACK);
    }

    /**
     * The workers of a load.
     *
     * @param startTime how long they may take to start
     */
    public record Hired(Engine engine, int count, Duration startTime) {}

    /** Runs a load. An interrupt ends it early, with the result so far. */
    public static LoadResult run(
            Hired workers,
            Broker broker,
            LoadPlan plan,
            List<Requirement> requirements,
            LoadWatcher watcher,
            Progress progress) {
        try (Leader leader = new Leader(
                workers.count,
                logs -> workers.engine.start(
                        orders(plan, workers.count, workers.startTime), longest(plan, workers.startTime), logs),
                progress)) {
            LoadLeader load = new LoadLeader(plan, leader, workers.count, broker, watcher);
            boolean interrupted = false;
            try {
                load.lead(workers.startTime);
            } catch (CancellationException e) {
                interrupted = true;
            }
            return LoadResult.of(load.measured(broker, interrupted), plan.profile(), requirements);
        }
    }

    private void lead(Duration startTime) {
        leader.awaitReady(startTime, this);
        double noticeMs = NOTICE_MS
                + NOTICE_PER_TRIAL * Units.toMs(leader.trySignals(SLOWEST_SIGNAL, this))
                + NOTICE_PER_WORKER_MS * count
                + plan.roster().clients() / 500.0 / count;
        clocks.signalNow();
        origin = SteadyClock.now() + Math.round(1000 * noticeMs);
        signal();
        Duration mostSilence = plan.deadline().plus(SLACK.dividedBy(2));
        Duration notice = Units.ofMs(noticeMs);
        leader.await(LoadOrders.WARM, timeToWarm(plan).plus(notice), mostSilence.plus(notice), this);
        measureAtMs = nowMs() + noticeMs;
        seconds.measureAt(measureAtMs);
        signal();
        leader.await(Reporter.DONE, timeToFinish(plan).plus(notice), mostSilence, this);
    }

    private double nowMs() {
        return (SteadyClock.now() - origin) / 1e3;
    }

    private void signal() {
        leader.working()
                .forEach(worker -> leader.signal(
                        worker,
                        new LoadOrders.Signal(
                                clocks.onClockOf(worker, origin),
                                clocks.onClockOf(0, origin),
                                mostQos,
                                measureAtMs,
                                allArrived)));
    }

    @Override
    public void heard(WorkerLogs.Entry entry) {
        int worker = entry.worker();
        switch (entry.kind()) {
            case Reporter.READY -> {
                LoadOrders.Ready ready = entry.body(LoadOrders.Ready.class);
                clocks.saw(worker, ready.clock(), entry.readNanos());
                mostQos = Math.min(mostQos, ready.mostQos());
            }
            case LoadOrders.HEARD -> clocks.heard(worker, entry.body(LoadOrders.Heard.class));
            case LoadOrders.SECOND -> take(worker, entry.body(WorkerSecond.class));
            case Reporter.DONE -> {
                done.put(worker, entry.body(LoadOrders.Done.class));
                lost(worker);
            }
            default -> {}
        }
    }

    private void take(int worker, WorkerSecond second) {
        seconds.add(worker, second);
        if (second.phase().counts()) {
            underWay += second.tally().get(Tally.Count.OFFERED)
                    - second.tally().get(Tally.Count.DELIVERED)
                    - second.tally().get(Tally.Count.LATE);
            unanswered += second.tally().get(Tally.Count.ASKED) - second.tally().get(Tally.Count.ANSWERED);
        }
        if (second.phase() == LoadWatcher.Phase.MEASURING) {
            measuredUntilMs = Math.max(measuredUntilMs, second.endMs());
        }
        if (!second.sending()) {
            sending.remove(worker);
        }
    }

    @Override
    public void lost(int worker) {
        sending.remove(worker);
        seconds.leave(worker);
    }

    @Override
    public void tick() {
        seconds.reach(nowMs());
        if (crosses && !allArrived && sending.isEmpty() && underWay <= 0 && unanswered <= 0) {
            allArrived = true;
            signal();
        }
    }

    private Measured measured(Broker broker, boolean interrupted) {
        leader.working().forEach(seconds::leave);
        countMissing(seconds.timeline.total);
        Collection<LoadOrders.Done> all = done.values();
        double reportedSeconds = measureAtMs == null ? 0 : Math.max(0, measuredUntilMs - measureAtMs) / 1000;
        List<LoadWatcher.Second> shown = seconds.timeline.seconds();
        return new Measured(
                plan.atMostQos(mostQos),
                seconds.timeline,
                interrupted && !shown.isEmpty()
                        ? shown.get(shown.size() - 1).connected()
                        : all.stream().mapToInt(LoadOrders.Done::connected).sum(),
                all.stream().mapToDouble(LoadOrders.Done::seconds).max().orElse(reportedSeconds),
                all.stream().mapToDouble(LoadOrders.Done::cpuSeconds).sum(),
                all.stream().mapToDouble(LoadOrders.Done::busy).max().orElse(0),
                broker.death()
                        .map(how -> "The broker died: " + how)
                        .or(() -> all.stream()
                                .map(LoadOrders.Done::stoppedBy)
                                .filter(Objects::nonNull)
                                .findFirst())
                        .orElse(null),
                interrupted,
                new OnWorkers(
                        count,
                        leader.lost(),
                        done.entrySet().stream()
                                .filter(worker -> worker.getValue().bottleneck() != null)
                                .map(worker -> "on worker " + worker.getKey() + ", "
                                        + worker.getValue().bottleneck())
                                .toList(),
                        crosses && origin != 0 ? Double.valueOf(clocks.boundMs(nowMs())) : null,
                        clocks.largestOffsetMs()));
    }

    /** What a worker that is gone had sent, or should have got, is nobody's loss. It is unsettled. */
    private void countMissing(Tally total) {
        done.values().forEach(worker -> total.add(worker.counts()));
        MissingDeliveries.enterCrossing(
                total, plan, done.size() == count && done.values().stream().allMatch(LoadOrders.Done::settled));
    }
}
