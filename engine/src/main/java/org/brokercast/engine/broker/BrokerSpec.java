package org.brokercast.engine.broker;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.CapKind;
import org.brokercast.model.workload.Profile;

/** A broker as the user names it. */
public interface BrokerSpec {
    String NO_QUOTA =
            "This machine gives Brokercast no kernel quota, so the cap is an even one, which stops and continues the broker many times a second. "
                    + "That costs the broker part of its cap, so it carries less than under a quota. 'brokercast doctor' says how to get one.";

    String name();

    /** Whether Brokercast starts it. */
    default boolean launched() {
        return true;
    }

    /** Whether it is set up to keep sessions and retained messages over a {@link Broker#restart}. */
    default boolean durable() {
        return false;
    }

    /** The newest version of MQTT that it speaks, as far as we know. */
    default Protocol newestProtocol() {
        return Protocol.V5;
    }

    /** The newest version of MQTT in which some brokers can be compared. */
    static Protocol spokenByAll(Stream<BrokerSpec> brokers) {
        return brokers.allMatch(broker -> broker.newestProtocol() == Protocol.V5) ? Protocol.V5 : Protocol.V311;
    }

    /** Its version, where the user has stated it. */
    default Optional<String> statedVersion() {
        return Optional.empty();
    }

    /** A text in the line that ends each of its boots, where it serves clients before that, and not yet rightly. Else it is empty. */
    default String readyText() {
        return "";
    }

    /** Refuses a profile whose clients could destroy what others keep on it. Nothing is sent. */
    default void admit(Profile profile) {}

    /** Whether a quota can be applied to it on this machine. */
    boolean cappable();

    /** The same for an even cap. */
    default boolean evenlyCappable() {
        return false;
    }

    /** For a user who has not asked for a kind of cap: the even one, with a warning, in place of a quota that cannot be had here. */
    default Cap standIn(Cap cap, Progress progress) {
        if (!cap.mayBeEven() || cappable() || !evenlyCappable()) {
            return cap;
        }
        progress.warn(NO_QUOTA);
        return cap.as(CapKind.EVEN);
    }

    /** For a broker that is no program of ours. */
    static void refuseEven(Cap cap) {
        if (cap.even()) {
            throw new MachineException(
                    "An even cap works only for a program that Brokercast starts on its own machine, such as mosquitto or embedded, and not in a container. Use "
                            + Setting.CAP.at(CapKind.QUOTA) + ".");
        }
    }

    /** Throws what starting it under a cap would, as far as that can be told without starting it. */
    void tryOut(Cap cap);

    /** A digest of its program or image, and of its configuration. May fetch the image. */
    String fingerprint(Progress progress);

    /** The text of each of its configuration files by name, and of its environment, without secrets. */
    default Map<String, String> configuration() {
        return Map.of();
    }

    /** The same broker with a second listener, with TLS, where we know how to give it one. Clients connect as before. */
    default BrokerSpec offeringTls() {
        return this;
    }

    /** The least warm-up after which its cost per operation may be believed to be flat. */
    Duration leastWarmup();

    /**
     * Starts it, uncapped. It may not be ready yet.
     *
     * @param cap the cap that will be asked for later; one that cannot be applied is refused now
     * @param folder where its output and exit status go
     */
    Broker start(Cap cap, Path folder, Progress progress);
}
