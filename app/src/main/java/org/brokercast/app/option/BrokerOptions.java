package org.brokercast.app.option;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Stack;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.brokercast.app.console.Console;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.broker.catalog.Supplies;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.CapKind;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.recording.SpeedControl;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Forecaster;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** Which broker is measured, and how. */
public final class BrokerOptions {
    @Option(
            names = "--broker",
            preprocessor = Repeated.class,
            completionCandidates = Names.class,
            paramLabel = "B",
            description =
                    "The broker: embedded (the built-in HiveMQ), an installed mosquitto, rabbitmq, nats, emqx or vernemq, docker:mosquitto|emqx|vernemq|hivemq[=IMAGE], an mqtt://, mqtts://, ws://, wss://, tcp:// or ssl:// URL, or a YAML file.")
    @Nullable
    public String name;

    @Option(
            names = "--cpu",
            preprocessor = SeveralCaps.class,
            paramLabel = "PERCENT",
            description =
                    "Limit the broker to this percentage of one CPU core, which is called its cap, or none. 'run' takes several, as in 1,5,10.")
    @Nullable
    public Cap cap;

    @Option(
            names = "--cap",
            paramLabel = "quota|even",
            description =
                    "How the cap slows the broker: a kernel quota stalls it now and then, and an even cap imitates slower hardware (default: quota, or even where there is none).")
    @Nullable
    public CapKind kind;

    @Option(
            names = "--cpu-period",
            paramLabel = "TIME",
            description =
                    "How often the kernel renews the cap's allowance (default: 100ms). A shorter period stops the broker more often, and for less long.")
    @Nullable
    Duration period;

    @Option(
            names = "--fixed-quota",
            description =
                    "Keep the cap's CPU time fixed. By default it is adjusted as a shared machine gets faster or slower.")
    public boolean fixedQuota;

    @Option(
            names = "--reference",
            paramLabel = "MICROS",
            description =
                    "The machine's speed at which the cap counts, as 'referenceMicros' of an earlier manifest (default: the machine's usual speed).")
    @Nullable
    public Double reference;

    @Option(
            names = "--protocol",
            paramLabel = "5|3.1.1",
            description = "The MQTT version (default: 5, or 3.1.1 for nats; for check, both).")
    @Nullable
    public Protocol protocol;

    @Option(
            names = "--deadline",
            paramLabel = "TIME",
            description =
                    "How long an operation may take before it counts as failed (default: 15s; for check without a cap, 5s).")
    @Nullable
    public Duration deadline;

    @Option(
            names = "--warmup",
            paramLabel = "TIME",
            description =
                    "The longest warm-up before the cap is applied (default: 2m), and of a load's own traffic (10s).")
    @Nullable
    public Duration warmup;

    @Option(
            names = "--client",
            paramLabel = "netty|paho",
            description = "The client library that measures (default: netty).")
    @Nullable
    public Driver driver;

    @Option(
            names = "--take-over",
            description =
                    "Let the profile's client ids and retained exactTopics replace the sessions and retained messages of a broker on another host.")
    @Nullable
    Boolean takeOver;

    @CommandLine.ArgGroup(validate = false, heading = "%nFor a broker that Brokercast starts:%n")
    LaunchOptions launch = new LaunchOptions();

    @CommandLine.ArgGroup(validate = false, heading = "%nFor a broker behind TLS, a password or an ACL:%n")
    AccessOptions access = new AccessOptions();

    private List<String> furtherCaps = List.of();

    /** The brokers that one word names, for the shell to complete. */
    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.concat(Stream.of("embedded"), Supplies.programs().stream())
                    .iterator();
        }
    }

    /** A command that takes {@code --broker} more than once. */
    public interface Repeatable {
        /** Hears each broker after the first. */
        void addBroker(String name);
    }

    /** Hands a further {@code --broker} to a command that takes it. For any other command it stays an error. */
    static final class Repeated implements CommandLine.IParameterPreprocessor {
        @Override
        @SuppressWarnings("JdkObsolete") // picocli's interface has a Stack.
        public boolean preprocess(
                Stack<String> words,
                CommandLine.Model.CommandSpec command,
                CommandLine.Model.ArgSpec option,
                Map<String, Object> info) {
            if (command.userObject() instanceof Repeatable taker && option.getValue() != null && !words.isEmpty()) {
                taker.addBroker(words.pop());
                return true;
            }
            return false;
        }
    }

    /** A command that takes several caps in one {@code --cpu}. */
    public interface ManyCaps {
        BrokerOptions brokerOptions();
    }

    /** Takes the caps after the first out of the option's value, for a command that wants them. */
    static final class SeveralCaps implements CommandLine.IParameterPreprocessor {
        @Override
        @SuppressWarnings("JdkObsolete") // picocli's interface has a Stack.
        public boolean preprocess(
                Stack<String> words,
                CommandLine.Model.CommandSpec command,
                CommandLine.Model.ArgSpec option,
                Map<String, Object> info) {
            if (command.userObject() instanceof ManyCaps taker && !words.isEmpty()) {
                List<String> caps = List.of(words.pop().split(",", -1));
                words.push(caps.get(0));
                taker.brokerOptions().furtherCaps = caps.subList(1, caps.size());
            }
            return false;
        }
    }

    /** What was given as {@code --broker}, which is required. */
    public String name() {
        if (name == null) {
            throw new InputException(
                    "Say which broker, as with --broker embedded, --broker mosquitto or --broker mqtt://localhost:1883.");
        }
        return name;
    }

    public BrokerEntry.Resolved resolve(Console console) {
        return BrokerEntry.resolve(name(), keys(), console.environment);
    }

    /** The broker that was given, or else the one of this name. */
    public BrokerEntry.Resolved resolveOr(String usual, Console console) {
        return BrokerEntry.resolve(Objects.requireNonNullElse(name, usual), keys(), console.environment);
    }

    /** The keys of a broker's entry that options set. */
    public Map<String, Object> keys() {
        Map<String, Object> overrides = new HashMap<>();
        BiConsumer<String, @Nullable Object> put = (key, value) -> {
            if (value != null) {
                overrides.put(
                        key, value instanceof Path path ? path.toAbsolutePath().toString() : value);
            }
        };
        put.accept("takeOver", takeOver);
        launch.forEach(put);
        access.forEach(put);
        return overrides;
    }

    /** The cap that was asked for, with its period. */
    public @Nullable Cap cap() {
        return caps().stream().findFirst().orElse(null);
    }

    /** The same for a command that takes several. */
    public List<Cap> caps() {
        List<Cap> caps = Stream.concat(
                        Stream.ofNullable(cap), furtherCaps.stream().map(Cap::parse))
                .toList();
        Duration each = period;
        InputException.require(
                each == null || caps.stream().anyMatch(Cap::limits),
                "--cpu-period shapes a cap. Give one, as in --cpu 10 --cpu-period 20ms.");
        List<Cap> ofKind = caps.stream().map(this::ofKind).toList();
        InputException.require(
                each == null || ofKind.stream().noneMatch(Cap::even),
                "An even cap has a period of its own. Leave out --cpu-period, or use --cap quota.");
        return each == null
                ? ofKind
                : caps.stream()
                        .map(one -> new Cap(one.percent(), Units.toMs(each)))
                        .toList();
    }

    /** A cap as the kind that was asked for, if one was. */
    public Cap ofKind(Cap other) {
        return kind == null ? other : other.as(kind);
    }

    /** Refuses a kind that was asked for where there is no cap. */
    public static void requireCapFor(@Nullable CapKind kind, Cap cap) {
        InputException.require(
                kind == null || cap.limits(), "--cap shapes a cap. Give one, as in --cpu 10 --cap even.");
    }

    /** Whether the user has left the kind of cap to us. */
    public boolean anyKind() {
        return kind == null && period == null;
    }

    /** Whether {@code --tls} was given. */
    public boolean tls() {
        return Boolean.TRUE.equals(launch.tls);
    }

    public SpeedControl speed() {
        return new SpeedControl(fixedQuota, reference);
    }

    /** Settings that agree with a model on the cap, the reference speed, the protocol and the driver, unless options say otherwise. */
    public Settings matching(
            Forecaster forecaster, BrokerEntry.Resolved broker, Profile profile, long seed, Console console) {
        Setup recorded = forecaster.stored().origin().setup();
        if (!broker.spec().launched() && cap == null && forecaster.cap().limits()) {
            console.warn("The forecast is for a broker " + forecaster.cap().phrase()
                    + ". Make sure that the one at this URL runs under that cap.");
        }
        Settings given = asGiven(broker, profile, seed);
        return given.with(asked -> asked.cap(broker.spec().launched() ? forecaster.cap() : given.cap())
                .protocol(Objects.requireNonNullElse(protocol, Protocol.parse(recorded.protocol())))
                .driver(Objects.requireNonNullElse(driver, Driver.parse(recorded.client())))
                .speed(new SpeedControl(
                        fixedQuota || recorded.sameSpeed().fixedQuota(),
                        reference == null ? recorded.sameSpeed().referenceMicros() : reference)));
    }

    /** Refuses a profile that the broker does not admit, and warns where an even cap stands in for a quota. */
    public Settings settings(BrokerEntry.Resolved broker, Profile profile, long seed, Progress progress) {
        Settings given = asGiven(broker, profile, seed);
        requireCapFor(kind, given.cap());
        return anyKind() ? given.withCap(broker.spec().standIn(given.cap(), progress)) : given;
    }

    private Settings asGiven(BrokerEntry.Resolved broker, Profile profile, long seed) {
        broker.spec().admit(profile);
        Settings usual = Settings.usual(broker, profile);
        return usual.with(asked -> asked.cap(Objects.requireNonNullElse(cap(), usual.cap()))
                .protocol(Objects.requireNonNullElse(protocol, usual.protocol()))
                .driver(Objects.requireNonNullElse(driver, usual.driver()))
                .deadline(Objects.requireNonNullElse(deadline, usual.deadline()))
                .mostWarmup(Objects.requireNonNullElse(warmup, usual.mostWarmup()))
                .seed(seed)
                .speed(speed()));
    }

    /** Whether an option of this name is one of these. */
    public static boolean has(String name) {
        return CommandSpec.forAnnotatedObject(new BrokerOptions()).findOption(name) != null;
    }
}
