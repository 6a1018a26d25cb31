package org.brokercast.bench.junit;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.brokercast.check.play.BrokerUnderCheck;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.mqtt.RunName;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.stats.Claim;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A broker for tests. It starts at its first use, and stops after the class whose static field registers it. In jqwik,
 * which runs no Jupiter extensions, close it in an {@code @AfterContainer} method. One test uses it at a time.
 *
 * <pre>{@code
 * @RegisterExtension
 * static final TestBroker BROKER = TestBroker.of("mosquitto").cpu(20);
 * }</pre>
 */
public final class TestBroker implements BeforeAllCallback, AfterAllCallback, AfterEachCallback, AutoCloseable {
    private final String name;
    private final Map<String, Object> keys = new HashMap<>();
    private Cap cap = Cap.NONE;
    private @Nullable Protocol protocol;
    private @Nullable Duration deadline;
    private Duration warmup = Settings.MOST_WARMUP;
    private Path output = Path.of("target", "brokercast");
    private @Nullable BrokerUnderCheck stage;

    private TestBroker(String name) {
        this.name = name;
    }

    /** Whatever {@code --broker} takes: {@code embedded}, {@code mosquitto}, {@code docker:emqx}, a URL or a YAML file. */
    public static TestBroker of(String broker) {
        return new TestBroker(broker);
    }

    /** Caps it at a percentage of one core. Where no kernel quota can be had, the cap is an even one, and where neither can, the test fails. */
    public TestBroker cpu(double percent) {
        return before(() -> cap = new Cap(percent));
    }

    /** {@code 5} or {@code 3.1.1}. By default behaviour is checked in both, and latency in the newest that the broker speaks. */
    public TestBroker protocol(String version) {
        return before(() -> protocol = Protocol.parse(version));
    }

    /** After which an answer or a message counts as missing: by default 5 s, or 15 s under a cap. */
    public TestBroker deadline(Duration time) {
        return before(() -> deadline = time);
    }

    /** The longest warm-up before a cap or a latency test: by default 2 minutes. */
    public TestBroker warmup(Duration most) {
        return before(() -> warmup = most);
    }

    /** Sets a key of the broker's entry, such as {@code username}, {@code passwordEnv}, {@code caFile} or {@code config}. */
    public TestBroker with(String key, Object value) {
        return before(() ->
                keys.put(key, value instanceof Path path ? path.toAbsolutePath().toString() : value));
    }

    /** Where logs, counterexamples and recordings go, each in a new folder: by default {@code target/brokercast}. */
    public TestBroker output(Path folder) {
        return before(() -> output = folder);
    }

    private TestBroker before(Runnable change) {
        if (stage != null) {
            throw new IllegalStateException("The broker is running. Set it up before its first use.");
        }
        change.run();
        return this;
    }

    /** Where your own clients connect, such as {@code mqtt://127.0.0.1:40123}. It changes when a crashed broker is restarted. */
    public String url() {
        return Calls.get(() -> stage().bench().broker().endpoint().toString());
    }

    /** The property that the broker keeps to the standard. */
    public Behaviour behaviour() {
        return new Behaviour(this);
    }

    /** The requirement that, with so many clients, this share of the sessions has every operation succeed within a time. */
    public Latency latency(int clients, double probability, Duration within) {
        return new Latency(
                this,
                clients,
                List.of(Requirement.Percentile.of(
                        Scope.SESSIONS, Claim.checkRequired(probability), Units.toMs(within))));
    }

    /** Rules as the command line takes them, such as {@code p99<50ms} and {@code lost=0}, which must hold with so many clients. */
    public Latency require(int clients, String... rules) {
        return new Latency(this, clients, Requirement.parse(List.of(rules)));
    }

    /** The requirement that this broker needs at most {@code percent} more CPU time per operation than another. Both are started anew for it, uncapped. */
    public CpuCost cpuCostWithin(double percent, TestBroker baseline) {
        return new CpuCost(baseline, this, percent);
    }

    /** Sets the keys that the user has left open. A broker that is running stays as it is. */
    void prefer(Map<String, Object> wanted) {
        wanted.forEach(keys::putIfAbsent);
    }

    BrokerEntry.Resolved entry() {
        return BrokerEntry.resolve(name, keys, System.getenv());
    }

    Settings settings(Profile profile) {
        Settings usual = Settings.usual(entry(), profile);
        return usual.with(asked -> asked.protocol(Objects.requireNonNullElse(protocol, usual.protocol()))
                .deadline(Objects.requireNonNullElse(deadline, usual.deadline()))
                .mostWarmup(warmup));
    }

    BrokerUnderCheck stage() {
        if (stage == null) {
            Settings settings = settings(Profile.DEFAULT)
                    .withCap(entry().spec().standIn(cap, new LoggedProgress()))
                    .withProtocol(Objects.requireNonNullElse(protocol, Protocol.V311))
                    .withDeadline(Objects.requireNonNullElse(deadline, BrokerUnderCheck.usualDeadline(cap)));
            stage = new BrokerUnderCheck(
                    entry().spec(), settings, protocol == null, newFolder("broker"), new LoggedProgress());
            stage.askVersion();
        }
        return stage;
    }

    Path newFolder(String purpose) {
        return output.resolve(purpose + "-" + RunName.random());
    }

    @Override
    public void afterAll(ExtensionContext context) {
        close();
    }

    /** Stops a broker in an instance field, which no later test can reach. */
    @Override
    public void afterEach(ExtensionContext context) {
        if (context.getStore(ExtensionContext.Namespace.create(this)).get(this) == null) {
            close();
        }
    }

    /** Jupiter calls this only for a static field. */
    @Override
    public void beforeAll(ExtensionContext context) {
        context.getStore(ExtensionContext.Namespace.create(this)).put(this, true);
    }

    @Override
    public void close() {
        BrokerUnderCheck running = stage;
        stage = null;
        if (running != null) {
            running.close();
        }
    }
}
