package org.brokercast.engine;

import java.time.Duration;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.brokercast.engine.drive.Site;
import org.brokercast.engine.drive.ThisMachine;
import org.brokercast.engine.run.CaseAccount;
import org.brokercast.engine.run.Watcher;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.engine.tally.Measured;
import org.brokercast.engine.tally.MissingDeliveries;
import org.brokercast.engine.tally.Tally;
import org.brokercast.engine.tally.Timeline;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.Row;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Profile;
import org.jspecify.annotations.Nullable;

/**
 * A load whose clients come and go, or change their subscriptions. The recorder's clients run it, since they know to
 * whom each message is due at that moment. A publish counts as delivered when its last subscriber has it.
 */
public final class SessionLoad implements Watcher {
    private final LoadPlan plan;
    private final LoadWatcher watcher;
    private final Site site;
    private final Timeline timeline;
    private final Countdown clock = new Countdown(Duration.ZERO);
    private final BitSet connected = new BitSet();
    private final BitSet everConnected = new BitSet();
    private LoadWatcher.Phase phase = LoadWatcher.Phase.WARMING_UP;
    private double cpuBefore;
    private double firstMs;
    private @Nullable CaseAccount account;

    private SessionLoad(Bench bench, LoadPlan plan, LoadWatcher watcher) {
        this.plan = plan;
        this.watcher = watcher;
        this.site = new ThisMachine(bench.broker(), bench.dialer());
        this.timeline = new Timeline(plan, bench.broker(), watcher);
    }

    public static Measured run(Bench bench, LoadPlan plan, LoadWatcher watcher) {
        SessionLoad load = new SessionLoad(bench, plan, watcher);
        Profile profile =
                plan.rateFactor() == 1 ? plan.profile() : plan.profile().slower(1 / plan.rateFactor());
        try {
            Case.Result result = bench.newRunner()
                    .run(
                            new Case(
                                    0, Role.TRAIN, plan.roster().clients(), profile, Units.toMs(plan.duration()), null),
                            load);
            return load.finish(result, null, false);
        } catch (CancellationException e) {
            return load.finish(null, null, true);
        } catch (MachineException e) {
            return load.finish(null, e.getMessage(), false);
        }
    }

    private double nowMs() {
        return Units.toMs(clock.spent());
    }

    @Override
    public void row(Row row) {
        int client = row.place().client();
        connected.set(client, row.connectedAfter());
        everConnected.set(client, everConnected.get(client) || row.connectedAfter());
        boolean counts = row.place().phase() == Phase.MEASURE;
        if (counts && !phase.counts()) {
            timeline.endSecond(nowMs(), phase, connected.cardinality());
            phase = LoadWatcher.Phase.MEASURING;
            cpuBefore = site.processCpuSeconds();
            firstMs = nowMs();
        }
        if (counts || !phase.counts()) {
            count(row, timeline.current);
        }
    }

    private void count(Row row, Tally tally) {
        Row.Outcome outcome = row.outcome();
        tally.lag.recordValue(
                Math.min(tally.lag.getHighestTrackableValue(), Math.max(0, Math.round(1000 * outcome.lagMs()))));
        if (!outcome.success()) {
            tally.error(
                    "a " + row.operation() + " failed (" + outcome.message().replaceFirst(": \\d+ subscribers.*", "")
                            + ")",
                    outcome.lagMs() > outcome.durationMs() / 2 && !outcome.refused());
        }
        if (row.operation() != Operation.PUBLISH) {
            // A failure ends the session, and with it the publishes that were to come.
            tally.add(Tally.Count.UNSENT, outcome.success() ? 0 : 1);
            if (row.operation() == Operation.CONNECT && outcome.success()) {
                time(LoadLatency.CONNECT, row, outcome.durationMs(), 1);
            }
            return;
        }
        tally.add(Tally.Count.SENT, 1);
        if (plan.roster().group(row.place().client()).qos() > 0) {
            tally.add(Tally.Count.SENT_ABOVE_QOS_0, 1);
            if (outcome.success() || outcome.acknowledgedMs() < outcome.durationMs()) {
                tally.add(Tally.Count.ACKNOWLEDGED, 1);
                time(LoadLatency.ACKNOWLEDGEMENT, row, outcome.acknowledgedMs(), 1);
            }
        }
        tally.add(Tally.Count.DELIVERED, outcome.receivers());
        if (outcome.receivers() > 0) {
            time(LoadLatency.DELIVERY, row, outcome.latencyMs(), outcome.receivers());
        }
    }

    private void time(LoadLatency kind, Row row, double latencyMs, int times) {
        timeline.current.time(kind, latencyMs, times);
        if (watcher.wantsRows() && (phase.counts() || kind == LoadLatency.CONNECT)) {
            watcher.row(new LoadWatcher.Timing(kind, row.place().client(), row.startMs(), latencyMs));
        }
    }

    @Override
    public boolean proceed() {
        if (timeline.secondIsOver(nowMs())) {
            timeline.endSecond(nowMs(), phase, connected.cardinality());
        }
        return true;
    }

    @Override
    public void account(CaseAccount whole) {
        account = whole;
    }

    /** The rows know of the deliveries that a publisher waited for, and the account of all. */
    private void enter(CaseAccount whole, boolean finished, Tally total) {
        Messages messages = whole.messages();
        Messages.Faults faults = messages.faultsOrNone();
        MissingDeliveries.enter(whole.missing(), finished, total);
        total.add(
                Tally.Count.DELIVERED,
                messages.delivered() - total.get(Tally.Count.RETAINED) - total.get(Tally.Count.DELIVERED));
        Map.of(
                        Tally.Count.LATE, messages.late(),
                        Tally.Count.NEVER_TIMED, messages.late(),
                        Tally.Count.DUPLICATED, messages.duplicated(),
                        Tally.Count.REFUSED, faults.refused(),
                        Tally.Count.UNKNOWN, faults.unknown(),
                        Tally.Count.DAMAGED, faults.damaged(),
                        Tally.Count.MISDELIVERED, faults.misdelivered(),
                        Tally.Count.DOWNGRADED, faults.downgraded(),
                        Tally.Count.CONNECTIONS_LOST, whole.connectionsLost(),
                        Tally.Count.OVER_QUOTA, whole.overQuota())
                .forEach(total::add);
    }

    private Measured finish(Case.@Nullable Result result, @Nullable String stoppedBy, boolean interrupted) {
        timeline.endSecond(nowMs(), phase, connected.cardinality());
        if (account != null) {
            enter(account, result != null, timeline.total);
        }
        double seconds = phase.counts() ? Math.min(nowMs() - firstMs, Units.toMs(plan.duration())) / 1000 : 0;
        return new Measured(
                plan,
                timeline,
                everConnected.cardinality(),
                seconds,
                phase.counts() ? site.processCpuSeconds() - cpuBefore : 0,
                result == null ? 0 : result.recorderBusy(),
                stoppedBy,
                interrupted,
                null);
    }
}
