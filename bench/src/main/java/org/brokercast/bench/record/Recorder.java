package org.brokercast.bench.record;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.brokercast.engine.Bench;
import org.brokercast.engine.OtherRuns;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.cap.Governor;
import org.brokercast.engine.run.CaseAccount;
import org.brokercast.engine.run.Runner;
import org.brokercast.engine.run.Watcher;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.Score;
import org.brokercast.model.recording.Thinness;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.recording.files.RecordingWriter;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Profile;

/** Runs cases and writes them to a recording. Each operation is on disk a moment after it has ended. */
public final class Recorder implements AutoCloseable {
    private final Bench bench;
    private final Runner runner;
    private final RecordingWriter writer;
    private Countdown budget;
    private final List<Observation> observations = new ArrayList<>();
    private Countdown expected;
    private final List<CaseJudge.Judged> judged = new ArrayList<>();
    private List<Requirement> requirements = List.of();

    /** By case, how far the recorder was behind in the worst hundredth of the operations. */
    private final Map<Integer, Double> lagsMs = new HashMap<>();

    /** Starts a recording that is meant to take {@code budget}. */
    public Recorder(Bench bench, Path folder, String plan, Duration budget) {
        Settings settings = bench.settings();
        this.bench = bench;
        this.runner = bench.newRunner();
        this.budget = new Countdown(budget);
        this.expected = this.budget;
        this.writer = new RecordingWriter(folder, bench.setup(plan, runner));
        settings.driver().caveat().ifPresent(this::warn);
        Thinness.idleWarning(bench.broker().info()).ifPresent(this::warn);
    }

    /** Records a plan from start to end. */
    public static Recording record(Bench bench, Plan plan, Path folder) {
        record(bench, plan, List.of(), folder);
        return Recording.open(folder);
    }

    /** The same, and holds each case against requirements. */
    public static List<CaseJudge.Judged> record(Bench bench, Plan plan, List<Requirement> requirements, Path folder) {
        try (Recorder recorder = new Recorder(bench, folder, plan.name(), plan.budget())) {
            recorder.require(requirements);
            plan.run(recorder);
            recorder.complete();
            return recorder.judged;
        } catch (CancellationException e) {
            if (e.getSuppressed().length == 0) {
                bench.progress().note("What was recorded so far is saved in " + folder + ".");
            }
            throw e;
        }
    }

    /** Holds every further case against these. */
    void require(List<Requirement> rules) {
        requirements = rules;
    }

    /** The counts of the case that ended last, and its findings. */
    public CaseJudge.Judged lastJudged() {
        return judged.get(judged.size() - 1);
    }

    Settings settings() {
        return bench.settings();
    }

    /** For a plan that varies the load itself, and so leaves the stages out. */
    Profile levelProfile() {
        return settings().profile().level();
    }

    /** The time that the plan has left. */
    public Countdown budget() {
        return budget;
    }

    /** Runs one case, with more clients than wanted where the groups need them. */
    Observation run(Role role, int wanted, Profile profile, double measureMs) {
        int clients = Math.max(wanted, profile.leastClients());
        return run(role, clients, profile, measureMs, "Measuring with " + Units.counted(clients, "client"));
    }

    /** It lasts at least as long as stages that change the load. */
    Observation run(Role role, int clients, Profile profile, double measureMs, String activity) {
        return run(
                role,
                clients,
                profile,
                profile.varies() ? Math.max(measureMs, profile.stagesMs()) : measureMs,
                new Watcher() {
                    @Override
                    public boolean proceed() {
                        update(activity);
                        return true;
                    }
                });
    }

    /** Runs one case, whose sessions a watcher follows and whose end it may decide. */
    public Observation run(Role role, int clients, Profile profile, double measureMs, Watcher watcher) {
        Case spec = new Case(observations.size(), role, clients, profile, measureMs, null);
        Score score = new Score(spec.roster());
        CaseJudge judge = new CaseJudge(spec, requirements);
        writer.put(spec);
        Latencies lag = new Latencies();
        Case.Result result = runOrNoteWhyNot(spec, new Watcher() {
            @Override
            public Scope scope() {
                return watcher.scope();
            }

            @Override
            public boolean patient() {
                return watcher.patient();
            }

            @Override
            public void row(Row row) {
                writer.add(row);
                score.add(row);
                judge.add(row);
                watcher.row(row);
                if (row.place().phase() == Phase.MEASURE) {
                    lag.add(row.operation(), row.outcome().lagMs());
                }
            }

            @Override
            public void session(SessionResult session) {
                watcher.session(session);
            }

            @Override
            public void account(CaseAccount account) {
                judge.account(account.connectionsLost(), account.own());
            }

            @Override
            public void usage(double timeMs, Broker.Usage usage) {
                Optional<Broker.Speed> speed = Optional.ofNullable(usage.speed());
                writer.addUsage(
                        timeMs,
                        usage.cpuMs(),
                        usage.memoryBytes(),
                        speed.map(Broker.Speed::canaryMicros).orElse(null),
                        speed.map(Broker.Speed::quota)
                                .map(Governor.Quota::percent)
                                .orElse(null));
            }

            @Override
            public boolean proceed() {
                writer.flush();
                return watcher.proceed();
            }
        });
        Observation observation = new Observation(spec.with(result), result, score);
        writer.put(observation.of());
        observations.add(observation);
        judged.add(judge.finish(result));
        lagsMs.put(spec.id(), lag.answered().percentileMs(99));
        return observation;
    }

    /** How the broker ended, for want of memory perhaps, is a result that the recording keeps. */
    private Case.Result runOrNoteWhyNot(Case spec, Watcher watcher) {
        try {
            return runner.run(spec, watcher);
        } catch (MachineException e) {
            writer.addWarning("In case " + spec.id() + ", with " + spec.clients() + " clients: " + e.getMessage());
            throw e;
        }
    }

    /** Gives the plan so much time from now on. */
    void extendTo(Duration left) {
        budget = new Countdown(left);
        expected = budget;
    }

    /** For a plan whose recording is meant to be learned from. */
    void warnIfThin() {
        Thinness.warnings(observations, bench.broker().info()).forEach(this::warn);
    }

    /** For a plan that may end long before its budget does. */
    void expectEndIn(Duration time) {
        expected = new Countdown(Collections.min(List.of(time, budget.left())));
    }

    void setKnee(int clients) {
        writer.setKnee(clients);
    }

    void update(String activity) {
        bench.progress().update(activity, expected.left());
    }

    void note(String message) {
        bench.progress().note(message);
    }

    /** Tells the user, and the manifest. */
    void warn(String message) {
        bench.progress().warn(message);
        writer.addWarning(message);
    }

    /** Marks the recording as whole, with warnings about what puts it in doubt. */
    public void complete() {
        Cautions.about(observations, lagsMs, settings().access().logins().size())
                .forEach(this::warn);
        if (bench.presence().disturbed()) {
            writer.addWarning(OtherRuns.WARNING);
        }
        writer.complete();
    }

    @Override
    public void close() {
        writer.close();
    }
}
