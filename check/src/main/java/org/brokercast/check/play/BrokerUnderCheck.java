package org.brokercast.check.play;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.commons.lang3.ObjectUtils;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.fleet.BrokerVersion;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Countdown;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** The broker under check. It plays scenarios, notices when the broker has crashed or hangs, and brings it back. */
public final class BrokerUnderCheck implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofSeconds(5);
    private static final Duration LEAST_PROBE = Duration.ofSeconds(1);

    /** How long somebody else's broker gets to come back by itself. */
    private static final Duration REVIVAL = Duration.ofSeconds(30);

    /** How many scenarios that mostly wait are played at once. */
    private static final int MOST_AT_ONCE = 48;

    private static final Duration ENDLESS = Duration.ofDays(365);

    private final BrokerPace pace;
    private final boolean durable;
    private final Supplier<Bench> starter;
    private final boolean anyProtocol;
    private final Map<Protocol, BrokerLimits> limits = new EnumMap<>(Protocol.class);
    private CheckDeadlines budget = CheckDeadlines.of(ENDLESS);
    private int mostQos = 2;
    private Set<Area> areas = Set.of(Area.BASICS);
    private @Nullable String askedVersion;
    private Bench bench;
    private boolean down;
    private boolean lost;
    private volatile boolean sideBySide;

    /** A crash ends all play side by side, since it cannot be blamed on the play that notices it. */
    private volatile boolean oneAtATime;

    /** The broker went down while several scenarios were under way. */
    public static final class Disturbed extends RuntimeException {
        private static final long serialVersionUID = 1;

        /** One of their plays, with the crash as its fault. */
        public final transient PlayResult play;

        /** Whether the broker's process has ended. If not, it may only have been held up. */
        public final boolean died;

        Disturbed(PlayResult play, boolean died) {
            super("The broker went down.", null, false, false);
            this.play = play;
            this.died = died;
        }
    }

    /**
     * Starts the broker, with its output in {@code folder}.
     *
     * @param anyProtocol whether to speak MQTT 5 besides the settings' protocol, where the broker does
     */
    public BrokerUnderCheck(BrokerSpec spec, Settings settings, boolean anyProtocol, Path folder, Progress progress) {
        this.starter = () -> Bench.open(
                spec, settings, anyProtocol ? Preparation.BARE_IN_NEWEST_PROTOCOL : Preparation.BARE, folder, progress);
        this.anyProtocol = anyProtocol;
        this.durable = spec.durable();
        this.pace = new BrokerPace(settings.deadline());
        this.bench = starter.get();
        progress.note("Broker: " + bench.broker().info().phrase() + ".");
    }

    /** The deadline where the user gives none. A throttled broker gets the recorder's. */
    public static Duration usualDeadline(Cap cap) {
        return cap.limits() ? Defaults.DEADLINE : DEADLINE;
    }

    /** The running broker, which is another one after a crash. */
    public Bench bench() {
        revive();
        return bench;
    }

    public String name() {
        return bench.broker().info().phrase();
    }

    /** Asks somebody else's broker for its version. One that we started has been asked. */
    public void askVersion() {
        if (!launched() && version().isEmpty()) {
            askedVersion = BrokerVersion.ask(bench().dialer()).orElse(null);
        }
    }

    public Optional<String> version() {
        return bench.broker().info().knownVersion().or(() -> Optional.ofNullable(askedVersion));
    }

    public boolean launched() {
        return bench.broker().info().launched();
    }

    /** Whether it is set up to keep its state over a restart. */
    public boolean durable() {
        return durable;
    }

    public boolean capped() {
        return bench.settings().cap().limits();
    }

    public BrokerPace pace() {
        return pace;
    }

    /** How many scenarios like this one are best played at once. */
    public int width(Scenario scenario) {
        return scenario.waits() && !oneAtATime ? MOST_AT_ONCE : 1;
    }

    /** Says whether other threads want to play from now on, and returns whether they may. */
    public boolean goSideBySide(boolean others) {
        sideBySide = others && !oneAtATime;
        return sideBySide;
    }

    /** Follows {@link Disturbed}, once no other thread is playing. */
    public void goOneAtATime() {
        oneAtATime = true;
        sideBySide = false;
        markDown();
    }

    /** Makes the limits cover the options of these areas. */
    public void cover(Set<Area> wanted) {
        if (!areas.equals(wanted)) {
            limits.clear();
        }
        areas = wanted;
    }

    public List<Protocol> protocols() {
        Protocol spoken = bench.settings().protocol();
        return anyProtocol && spoken == Protocol.V5 ? List.of(Protocol.V311, spoken) : List.of(spoken);
    }

    /** Whether a broker that we cannot start has gone for good. */
    public boolean lost() {
        revive();
        return lost;
    }

    /** Keeps the scenarios at this QoS or below, whatever the broker allows. */
    public void limitQos(int most) {
        if (most < 0 || most > 2) {
            throw new InputException("The highest QoS must be 0, 1 or 2.");
        }
        if (most != mostQos) {
            limits.clear();
        }
        mostQos = most;
    }

    /** Runs work within a budget, at whose end a play ends with {@link CheckDeadlines.Spent}. Returns whether it came to that. */
    public boolean spends(Duration time, Runnable work) {
        budget = CheckDeadlines.of(time);
        try {
            work.run();
            return false;
        } catch (CheckDeadlines.Spent spent) {
            return true;
        } finally {
            budget = CheckDeadlines.of(ENDLESS);
        }
    }

    /** For how long new plays may be begun. */
    public Duration timeLeft() {
        return budget.work().left();
    }

    /** A wait, cut short so that it ends with the budget. */
    Duration within(Duration wait) {
        return ObjectUtils.min(wait, budget.play().left());
    }

    /** Whether the broker was found gone, without a further wait for it. */
    public boolean knownLost() {
        return lost;
    }

    public BrokerLimits limits(Protocol protocol) {
        return limits.computeIfAbsent(protocol, key -> new LimitProbe(this, key).run(mostQos, areas));
    }

    /** The limits that have been found so far. */
    public Optional<BrokerLimits> knownLimits(Protocol protocol) {
        return Optional.ofNullable(limits.get(protocol));
    }

    public String topicPrefix() {
        return bench.settings().access().topicPrefix();
    }

    /** Makes the next play bring the broker back. No other thread may be playing. */
    void markDown() {
        down = true;
    }

    PlayNetwork network(Protocol protocol, Timeouts timeouts) {
        int window = knownLimits(protocol).map(BrokerLimits::receiveMaximum).orElse(ClientConnection.MOST_IN_FLIGHT);
        return new PlayNetwork(bench().dialer(), protocol, timeouts, budget, window);
    }

    public PlayResult play(Scenario scenario, Timeouts timeouts, Set<Rule> tolerated) {
        return play(List.of(scenario), timeouts, tolerated).get(0);
    }

    /** Plays scenarios at once. They share one restart of the broker. */
    public List<PlayResult> play(List<Scenario> scenarios, Timeouts timeouts, Set<Rule> tolerated) {
        SharedRestart restart = new SharedRestart(scenarios.size(), () -> bench.restart(false));
        List<Supplier<PlayResult>> plays = new ArrayList<>();
        for (Scenario scenario : scenarios) {
            Player player =
                    new Player(scenario, network(scenario.protocol(), timeouts), tolerated, pace, restart::await);
            plays.add(() -> {
                try {
                    return player.play();
                } finally {
                    restart.arriveAndDeregister();
                }
            });
        }
        if (plays.size() == 1) {
            return List.of(withHealth(plays.get(0).get(), sideBySide));
        }
        try (Lanes lanes = new Lanes()) {
            List<PlayResult> results = plays.stream().map(lanes::start).toList().stream()
                    .map(Lanes::await)
                    .toList();
            withHealth(results.get(0), true);
            return results;
        }
    }

    /** The result of a play, or a crash in its place. */
    private PlayResult withHealth(PlayResult result, boolean oneOfSeveral) {
        Duration patience =
                oneOfSeveral ? result.timeouts().deadline() : result.timeouts().with(Rule.CRASH);
        Optional<Failure> silence = bench.dialer()
                .probe(result.scenario().protocol(), within(ObjectUtils.max(LEAST_PROBE, patience)))
                .filter(failure -> failure.kind() == Failure.Kind.CONNECTION);
        if (silence.isPresent() && budget.play().expired()) {
            throw new CheckDeadlines.Spent();
        }
        Optional<String> death = bench.broker().death();
        Optional<PlayResult> crash = death.or(
                        () -> silence.map(failure -> "a new client cannot connect: " + failure.message()))
                .map(how -> result.with(Fault.proven(Rule.CRASH, "the broker goes on running", how)));
        if (crash.isPresent() && oneOfSeveral) {
            throw new Disturbed(crash.get(), death.isPresent());
        }
        down = crash.isPresent();
        return crash.orElse(result);
    }

    private void revive() {
        if (!down) {
            return;
        }
        down = false;
        if (launched()) {
            bench.close();
            bench = starter.get();
            return;
        }
        Countdown wait = new Countdown(lost ? Duration.ZERO : within(REVIVAL));
        do {
            bench.progress().update("Waiting for the broker to come back", wait.left());
            lost = bench.dialer().probe(within(bench.settings().deadline())).isPresent();
            LockSupport.parkNanos(lost ? within(LEAST_PROBE).toNanos() : 0);
            Progress.checkInterrupt();
        } while (lost && !wait.expired());
    }

    @Override
    public void close() {
        bench.close();
    }
}
