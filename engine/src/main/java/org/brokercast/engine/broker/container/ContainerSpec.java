package org.brokercast.engine.broker.container;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.broker.ConfigurationText;
import org.brokercast.engine.broker.Fingerprint;
import org.brokercast.engine.broker.Placeholders;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/**
 * A broker that runs in a container.
 *
 * @param user who runs it where it may not be root; 0 where we do not know
 * @param command replaces the image's, unless empty
 * @param files the content of each file to put into it, by its path there
 * @param mappedPort its own port, where it is reached through a mapped one; absent for host networking
 * @param pull whether a missing image may be fetched
 */
@RecordBuilder
public record ContainerSpec(
        @Override String name,
        @Override Optional<String> statedVersion,
        String image,
        long user,
        ImageStart start,
        List<String> command,
        Map<String, String> env,
        Map<String, String> files,
        @Nullable Integer mappedPort,
        boolean pull,
        Map<String, String> settings,
        Pattern version,
        @Override String readyText,
        @Override Duration leastWarmup,
        @Nullable Long memoryBytes,
        @Override boolean durable)
        implements BrokerSpec, ContainerSpecBuilder.With {

    public static final int MQTT_PORT = 1883;

    public ContainerSpec {
        if (!image.matches("[A-Za-z0-9][\\w.:/@-]*")) {
            throw new InputException(
                    "'" + image + "' is not the name of an image. Write one such as eclipse-mosquitto:2.0.22.");
        }
    }

    /** Inside a container with a mapped port, only a listener on every address is reached. The host's side is loopback. */
    public Placeholders placeholders() {
        Placeholders placeholders = inContainer();
        return mappedPort == null
                ? placeholders
                : placeholders.set("port", mappedPort).set("bind", "0.0.0.0");
    }

    public static Placeholders inContainer() {
        return new Placeholders().set("scratch", "/tmp").set("user", "mosquitto");
    }

    /** The same broker behind a mapped port. */
    ContainerSpec mapped() {
        return withMappedPort(Objects.requireNonNullElse(mappedPort, MQTT_PORT));
    }

    @Override
    public Map<String, String> configuration() {
        return ConfigurationText.of(files, env);
    }

    @Override
    public boolean cappable() {
        return true;
    }

    @Override
    public void tryOut(Cap cap) {
        BrokerSpec.refuseEven(cap);
        DockerEngine engine = DockerEngine.connect();
        if (cap.limits() && !engine.appliesQuotas()) {
            throw new MachineException("The engine cannot apply a cap. " + engine.quotaRemedy());
        }
        if (!pull) {
            engine.image(image, false, Progress.SILENT);
        }
    }

    @Override
    public String fingerprint(Progress progress) {
        return new Fingerprint()
                .text(DockerEngine.connect().image(image, pull, progress).digest())
                .text(new TreeMap<>(files).toString())
                .toString();
    }

    @Override
    public Broker start(Cap cap, Path folder, Progress progress) {
        return ContainerBroker.start(this, cap, folder, progress);
    }
}
