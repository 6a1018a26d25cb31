package org.brokercast.engine.mqtt;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.brokercast.model.InputException;

/** The MQTT client library that measures. */
public enum Driver {
    /** Our own client on Netty's codec. */
    NETTY(""),

    /** Eclipse Paho, which shows what an application sees. */
    PAHO(
            "Paho's connect and disconnect latencies include the library's own sleeps (about 300 and 100 ms), which are not the broker's.");

    private final String caveat;

    Driver(String caveat) {
        this.caveat = caveat;
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Driver parse(String text) {
        return Arrays.stream(values())
                .filter(driver -> driver.toString().equalsIgnoreCase(text.strip()))
                .findFirst()
                .orElseThrow(() -> new InputException("'" + text + "' is not a client. Use netty or paho."));
    }

    /** What a reader of its figures must know. */
    public Optional<String> caveat() {
        return Optional.of(caveat).filter(text -> !text.isEmpty());
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
