package org.brokercast.engine;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.Setting;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.SpeedControl;
import org.brokercast.model.workload.Profile;

/**
 * How a broker is measured.
 *
 * @param deadline after which an operation has failed
 * @param mostWarmup how long a broker may be warmed up at most
 */
@RecordBuilder
public record Settings(
        Cap cap,
        Protocol protocol,
        Driver driver,
        Access access,
        Profile profile,
        Duration deadline,
        Duration mostWarmup,
        long seed,
        SpeedControl speed)
        implements SettingsBuilder.With {

    public static final Duration MOST_WARMUP = Duration.ofMinutes(2);

    public Settings {
        InputException.require(
                driver != Driver.PAHO || access.alpn() == null,
                "The Paho driver cannot send ALPN. Leave out " + Setting.ALPN + ", or use " + Setting.CLIENT.at("netty")
                        + ".");
        if (driver == Driver.PAHO && protocol != Protocol.V5) {
            throw new InputException("The Paho driver speaks MQTT 5 only. Leave out " + Setting.PROTOCOL + ", or use "
                    + Setting.CLIENT.at("netty") + ".");
        }
    }

    /** With a governed cap, and the machine's own reference speed. */
    public Settings(
            Cap cap,
            Protocol protocol,
            Driver driver,
            Access access,
            Profile profile,
            Duration deadline,
            Duration mostWarmup,
            long seed) {
        this(cap, protocol, driver, access, profile, deadline, mostWarmup, seed, SpeedControl.GOVERNED);
    }

    /** For an uncapped broker, in the newest protocol that it speaks, with the defaults for all else. */
    public static Settings usual(BrokerEntry.Resolved broker, Profile profile) {
        return new Settings(
                Cap.NONE,
                broker.spec().newestProtocol(),
                Driver.NETTY,
                broker.access(),
                profile,
                Defaults.DEADLINE,
                MOST_WARMUP,
                Defaults.SEED);
    }
}
