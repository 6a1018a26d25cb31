package org.brokercast.bench.broker;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import org.brokercast.bench.client.Endpoint;
import org.brokercast.model.InputException;
import org.brokercast.model.recording.Cap;

/** A broker as the user names it. */
public interface BrokerSpec {
    /** Reads {@code embedded}, {@code mosquitto} or a URL. */
    static BrokerSpec parse(String text) {
        if (text.contains("://")) {
            return new RemoteBroker(Endpoint.parse(text));
        }
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "embedded" -> new EmbeddedHiveMq();
            case "mosquitto" -> new Mosquitto();
            default ->
                throw new InputException("'" + text
                        + "' is not a broker. Use embedded, mosquitto, or a URL such as mqtt://localhost:1883.");
        };
    }

    /** Whether Brokercast starts it. */
    default boolean launched() {
        return true;
    }

    /** Whether a cap can be applied to it on this machine. */
    boolean cappable();

    /** The least warm-up after which its cost per operation may be believed to be flat. */
    Duration leastWarmup();

    /**
     * Starts it, uncapped. It may not be ready yet.
     *
     * @param cap the cap that will be asked for later; one that cannot be applied is refused now
     * @param folder where its output and exit status go
     */
    Broker start(Cap cap, Path folder);
}
