package org.brokercast.engine.broker.sidecar;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.broker.Fingerprint;
import org.brokercast.engine.broker.container.ContainerSpec;
import org.brokercast.engine.broker.process.Program;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/**
 * A program or an image whose containers Kubernetes has started beside us, one for each cap.
 *
 * @param folders those that a program's containers watch
 * @param ports those at which an image's containers listen
 * @param endings the latest news of an image's container
 */
public record SidecarSpec(
        BrokerSpec own,
        Function<Cap, Path> folders,
        ToIntFunction<Cap> ports,
        Function<Cap, Optional<Sidecar.Ending>> endings)
        implements BrokerSpec {
    @Override
    public String name() {
        return own.name();
    }

    @Override
    public Optional<String> statedVersion() {
        return own.statedVersion();
    }

    @Override
    public boolean cappable() {
        return true;
    }

    @Override
    public void tryOut(Cap cap) {}

    /** Only the cluster knows an image's digest. */
    @Override
    public String fingerprint(Progress progress) {
        return own instanceof ContainerSpec container
                ? new Fingerprint()
                        .text(container.image())
                        .text(new TreeMap<>(container.files()).toString())
                        .toString()
                : own.fingerprint(progress);
    }

    @Override
    public Duration leastWarmup() {
        return own.leastWarmup();
    }

    @Override
    public Broker start(Cap cap, Path folder, Progress progress) {
        if (cap.limits() && !leastWarmup().isZero()) {
            progress.warn(
                    "In a pod, " + name()
                            + " boots and warms up under its cap, so it may be colder, and slower, than in a run on one machine.");
        }
        if (own instanceof ContainerSpec container) {
            return new SidecarImage(
                    Endpoint.loopback(ports.applyAsInt(cap)),
                    info(
                            cap,
                            container.settings(),
                            container.memoryBytes(),
                            new BrokerInfo.Image(container.image(), "unknown")),
                    () -> endings.apply(cap));
        }
        Program program = (Program) own;
        return SidecarProgram.start(
                program,
                info(cap, program.settings(), program.tuning().memoryBytes(), null),
                folders.apply(cap),
                folder);
    }

    private BrokerInfo info(
            Cap cap, Map<String, String> settings, @Nullable Long memoryBytes, BrokerInfo.@Nullable Image image) {
        return new BrokerInfo(
                name(),
                "unknown version",
                true,
                settings,
                cap,
                cap.limits() ? Sidecar.METHOD : "none",
                BrokerInfo.LOOPBACK,
                memoryBytes,
                image,
                own.configuration(),
                null,
                null,
                null);
    }
}
