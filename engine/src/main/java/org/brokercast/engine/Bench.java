package org.brokercast.engine;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.broker.BrokerOutput;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.drive.HeldLoad;
import org.brokercast.engine.fleet.BrokerVersion;
import org.brokercast.engine.fleet.Fleet;
import org.brokercast.engine.fleet.FleetProbe;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.engine.mqtt.Limits;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.run.Runner;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.recording.SpeedControl;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;

/** A broker that has answered a CONNECT, has been warmed up, and is under its cap. Closing the bench stops it. */
public final class Bench implements AutoCloseable {
    /** Room in a packet for its header and topic, besides the prefix and the payload. */
    private static final int PACKET_OVERHEAD_BYTES = 32;

    private final BenchedBroker broker;
    private final Dialer dialer;
    private final Progress progress;
    private final OtherRuns presence;
    private final BrokerSpec spec;
    private final BrokerOutput output;
    private Settings settings;
    private int boots;
    private boolean warm;
    private boolean steady;
    private LoadWatcher observer = new LoadWatcher() {};

    private Bench(
            BenchedBroker broker,
            Dialer dialer,
            Settings settings,
            BrokerSpec spec,
            BrokerOutput output,
            OtherRuns presence,
            Progress progress) {
        this.presence = presence;
        this.broker = broker;
        this.dialer = dialer;
        this.settings = settings;
        this.spec = spec;
        this.output = output;
        this.progress = progress;
    }

    /** Starts the broker, whose output and exit status go to {@code folder}. Whatever fails on the way stops it again. */
    public static Bench open(
            BrokerSpec spec, Settings settings, Preparation preparation, Path folder, Progress progress) {
        spec.admit(settings.profile());
        OtherRuns presence = new OtherRuns(FileUtils.getTempDirectory().toPath(), progress);
        BenchedBroker broker = null;
        Dialer dialer = null;
        try {
            Fleet fleet = new Fleet(settings.profile(), settings.access());
            presence.look();
            broker = new BenchedBroker(spec.start(settings.cap(), folder, progress));
            Endpoint endpoint = broker.endpoint();
            Access access = broker.tlsListener()
                    .filter(tls -> tls.endpoint().equals(endpoint))
                    .map(tls -> settings.access().withCaFile(tls.certificate()))
                    .orElse(settings.access());
            dialer = new Dialer(endpoint, settings.protocol(), access, settings.driver());
            if (settings.profile().describesFleet()) {
                fleet.check(settings.protocol(), settings.driver(), broker.endpoint());
                dialer.probeAs(fleet.device(smallest(settings.profile()), 0, "", ""));
            }
            if (!spec.launched()) {
                Fleet.harms(settings.profile()).forEach(progress::warn);
            }
            if (!dialer.addressesLeftOut().isEmpty()) {
                progress.warn(
                        "Of the addresses of " + endpoint.host() + ", these accept no connection, and get no clients: "
                                + String.join(", ", dialer.addressesLeftOut()) + ".");
            }
            Bench bench = new Bench(broker, dialer, settings, spec, BrokerOutput.in(folder), presence, progress);
            bench.awaitBoot(progress);
            broker.requireLoopback();
            bench.learnVersion();
            preparation.apply(bench);
            return bench;
        } catch (RuntimeException | Error e) {
            close(dialer, broker, presence);
            throw e;
        }
    }

    private void awaitBoot(Progress shown) {
        boots++;
        String ready = spec.readyText();
        Readiness.await(broker, () -> ready.isEmpty() || output.mentions(ready, boots), dialer, settings, shown);
    }

    /** Somebody else's broker is not asked: its rules may forbid the topics. */
    private void learnVersion() {
        spec.statedVersion()
                .or(() -> spec.launched() && broker.info().knownVersion().isEmpty()
                        ? BrokerVersion.ask(dialer)
                        : Optional.empty())
                .ifPresent(broker::learnVersion);
    }

    private static void close(@Nullable Dialer dialer, @Nullable Broker broker, OtherRuns presence) {
        try (presence;
                broker) {
            if (dialer != null) {
                dialer.close();
            }
        }
    }

    void tryMqtt5() {
        if (dialer.probe(Protocol.V5, settings.deadline()).isEmpty()) {
            dialer.speak(Protocol.V5);
            settings = settings.withProtocol(Protocol.V5);
        }
    }

    Duration leastWarmup() {
        return spec.leastWarmup();
    }

    public void introduce() {
        BrokerInfo info = broker.info();
        progress.note("Broker: " + info.phrase() + "."
                + info.idlePhrase().map(idle -> " " + idle).orElse(""));
    }

    /** Makes it ready to be measured under a profile. */
    public void prepare(Profile profile) {
        probe(profile);

        warmUpAndCap();
    }

    void probe(Profile profile) {
        spec.admit(profile);
        settings = settings.withProfile(profile);
        int qos = profile.highestQos();
        honour(
                profile.describesFleet()
                        ? new FleetProbe(dialer, smallest(profile), settings.deadline()).tryTopics(progress)
                        : dialer.tryTopics(settings.deadline(), qos),
                qos);
    }

    private static Roster smallest(Profile profile) {
        return Roster.ofLoad(profile, profile.leastClients());
    }

    void warmUpAndCap() {
        warmUpAndCap(() -> Warmup.run(this, spec.leastWarmup()));
    }

    void warmUpAndCap(Runnable warmup) {
        if (!warm) {
            warmUp(warmup);
            cap(settings.speed());
        }
    }

    /** The first half of {@link #prepare}, for brokers that are all to be warm before any is capped. */
    public void warmUp() {
        probe(settings.profile());
        warmUp(() -> Warmup.run(this, spec.leastWarmup()));
    }

    private void warmUp(Runnable warmup) {
        warm = true;
        boolean launched = broker.info().launched();
        steady = launched && broker.startCanary();
        warmup.run();
        if (launched && !steady) {
            progress.warn(
                    "The machine's speed cannot be measured here, so a cap is a fixed quota, and no figure is corrected for the speed.");
        }
    }

    /** The second half. Where {@code speed} has no reference, the machine's own is taken. */
    public void cap(SpeedControl speed) {
        settings = settings.withSpeed(
                steady ? broker.keepSteady(speed, settings.mostWarmup(), progress) : SpeedControl.FIXED);
        if (settings.cap().limits()) {
            broker.measureIdleUse(settings.mostWarmup());
            applyCap();
        }
    }

    /** Lifts the cap, so that a starved broker can catch up with what is not measured. */
    public void liftCap() {
        broker.lift();
    }

    public void restoreCap() {
        if (settings.cap().limits()) {
            broker.limit(settings.cap());
        }
    }

    /** Later runs get other sessions. */
    public void reseed(long seed) {
        settings = settings.withSeed(seed);
    }

    private void applyCap() {
        broker.limit(settings.cap());
        Cap inForce = broker.info().cap();
        if (!inForce.equals(settings.cap())) {
            String percent = Units.plain(inForce.percent());
            progress.warn("The engine sets quotas in whole percent only, so the cap is " + percent + " %, and not "
                    + Units.plain(settings.cap().percent()) + " %. The results say " + percent + " % too.");
            settings = settings.withCap(inForce);
        }
        Double leastSliceMs = broker.info().leastSliceMs();
        if (leastSliceMs != null && inForce.evenPeriodMs(leastSliceMs) > Cap.EVEN_PERIOD_MS) {
            progress.remark("The even cap lets this broker run for " + Units.brief(leastSliceMs) + " ms in every "
                    + Units.brief(inForce.evenPeriodMs(leastSliceMs))
                    + " ms. In shorter slices it would do little but wake its threads.");
        }
    }

    private void honour(Limits limits, int qos) {
        Profile profile = settings.profile();
        if (qos > limits.maximumQos()) {
            progress.warn("The broker allows at most QoS " + limits.maximumQos() + ", so that is measured, and not QoS "
                    + qos + ".");
            settings = settings.withProfile(profile.atMostQos(limits.maximumQos()));
        }
        int largest = profile.streams().stream()
                        .mapToInt(stream -> stream.payload().maxBytes()
                                + stream.topic().text().length())
                        .max()
                        .orElse(0)
                + settings.access().topicPrefix().getBytes(StandardCharsets.UTF_8).length
                + PACKET_OVERHEAD_BYTES;
        if (largest > limits.maximumPacketBytes()) {
            throw dialer.unusable("it takes packets of at most " + limits.maximumPacketBytes()
                    + " bytes. Lower the profile's payload");
        }
    }

    /** Restarts the broker as {@link Broker#restart} does, and waits until it answers. */
    public void restart(boolean kill) {
        broker.restart(kill);
        awaitBoot(Progress.SILENT);
    }

    public Broker broker() {
        return broker;
    }

    /** As asked for, but within what the broker allows, and with the reference speed once that is known. */
    public Settings settings() {
        return settings;
    }

    public Dialer dialer() {
        return dialer;
    }

    public OtherRuns presence() {
        return presence;
    }

    public Progress progress() {
        return progress;
    }

    /** What a recording says of this bench, if it began with a runner's clock. */
    public Setup setup(String plan, Runner runner) {
        return new Setup(
                Setup.thisTool(),
                runner.started().toString(),
                Setup.Machine.here(),
                broker.info(),
                settings.protocol().toString(),
                settings.driver().toString(),
                plan,
                settings.profile(),
                settings.seed(),
                Units.toMs(settings.deadline()),
                runner.topicStemBytes(),
                settings.speed().referenceMicros() != null ? settings.speed() : null,
                true);
    }

    /** From now on a watcher follows every case, second by second, as it follows a load. */
    public void observe(LoadWatcher watcher) {
        observer = watcher;
    }

    /** Connects clients that send only when they are told to. */
    public HeldLoad hold(Dialer through, Roster roster) {
        return new HeldLoad(broker, through, roster, settings.deadline(), settings.seed()).observedBy(observer);
    }

    /** A runner whose clock starts now. */
    public Runner newRunner() {
        return newRunner(dialer);
    }

    /** The same through another dialer. */
    public Runner newRunner(Dialer other) {
        return new Runner(broker, other, settings.deadline(), settings.seed(), progress, presence::look, observer);
    }

    @Override
    public void close() {
        close(dialer, broker, presence);
    }
}
