package org.brokercast.bench;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import org.brokercast.bench.broker.Broker;
import org.brokercast.bench.broker.BrokerSpec;
import org.brokercast.bench.client.Dialer;
import org.brokercast.bench.client.Limits;
import org.brokercast.bench.run.Runner;
import org.brokercast.model.Progress;
import org.brokercast.model.session.Group;
import org.brokercast.model.session.Profile;

/** A broker that has answered a CONNECT, has been warmed up, and is under its cap. Closing the bench stops it. */
public final class Bench implements AutoCloseable {
    /** Room in a packet for its header and topic, besides the prefix and the payload. */
    private static final int PACKET_OVERHEAD_BYTES = 32;

    private final Broker broker;
    private final Dialer dialer;
    private final Progress progress;
    private Settings settings;

    private Bench(Broker broker, Dialer dialer, Settings settings, Progress progress) {
        this.broker = broker;
        this.dialer = dialer;
        this.settings = settings;
        this.progress = progress;
    }

    /** Starts the broker, whose output and exit status go to {@code folder}. */
    public static Bench start(BrokerSpec spec, Settings settings, Path folder, Progress progress) {
        Broker broker = spec.start(settings.cap(), folder, progress);
        Dialer dialer = null;
        try {
            dialer = new Dialer(broker.endpoint(), settings.protocol(), settings.access(), settings.driver());
            Bench bench = new Bench(broker, dialer, settings, progress);
            bench.prepare(spec.leastWarmup());
            return bench;
        } catch (RuntimeException | Error e) {
            try (broker) {
                if (dialer != null) {
                    dialer.close();
                }
            }
            throw e;
        }
    }

    private void prepare(Duration leastWarmup) {
        Readiness.await(broker, dialer, settings, progress);
        honour(dialer.tryTopics(settings.deadline()));
        Warmup.run(this, leastWarmup);
        if (settings.cap().limits()) {
            broker.limit(settings.cap());
        }
        progress.note("Broker: " + broker.info().phrase() + ".");
    }

    private void honour(Limits limits) {
        Profile profile = settings.profile();
        int qos = profile.groups().stream().mapToInt(Group::qos).max().orElseThrow();
        if (qos > limits.maximumQos()) {
            progress.warn("The broker allows at most QoS " + limits.maximumQos() + ", so that is measured, and not QoS "
                    + qos + ".");
            settings = settings.with(profile.atMostQos(limits.maximumQos()));
        }
        int largest = profile.groups().stream()
                        .mapToInt(group -> group.payload().maxBytes()
                                + group.topic().text().length())
                        .max()
                        .orElseThrow()
                + settings.access().topicPrefix().getBytes(StandardCharsets.UTF_8).length
                + PACKET_OVERHEAD_BYTES;
        if (largest > limits.maximumPacketBytes()) {
            throw dialer.unusable("it takes packets of at most " + limits.maximumPacketBytes()
                    + " bytes. Lower the profile's payload");
        }
    }

    public Broker broker() {
        return broker;
    }

    /** As asked for, but within what the broker allows. */
    public Settings settings() {
        return settings;
    }

    public Progress progress() {
        return progress;
    }

    /** A runner whose clock starts now. */
    public Runner newRunner() {
        return new Runner(broker, dialer, settings.deadline(), settings.seed(), progress);
    }

    @Override
    public void close() {
        try (broker) {
            dialer.close();
        }
    }
}
