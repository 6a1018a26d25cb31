package org.brokercast.engine.broker;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.brokercast.engine.fleet.Fleet;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.workload.Profile;

/**
 * A broker that somebody else runs. We see only its answers.
 *
 * @param takeOver whether the user lets our clients replace its sessions and retained messages
 */
public record RemoteBroker(
        @Override String name,
        @Override Optional<String> statedVersion,
        @Override Endpoint endpoint,
        boolean takeOver) implements BrokerSpec, Broker {
    @Override
    public boolean launched() {
        return false;
    }

    @Override
    public void admit(Profile profile) {
        List<String> harms = Fleet.harms(profile);
        if (!takeOver && !endpoint.onLoopback() && !harms.isEmpty()) {
            throw new InputException("Real devices may use the broker at " + endpoint + ". " + String.join(" ", harms)
                    + " If no device can be harmed by that, add " + Setting.TAKE_OVER
                    + ", or takeOver: true in the broker's entry.");
        }
    }

    @Override
    public boolean cappable() {
        return false;
    }

    @Override
    public void tryOut(Cap cap) {
        limit(cap);
    }

    @Override
    public String fingerprint(Progress progress) {
        return "";
    }

    @Override
    public Duration leastWarmup() {
        return Duration.ZERO;
    }

    @Override
    public Broker start(Cap cap, Path folder, Progress progress) {
        limit(cap);
        return this;
    }

    @Override
    public BrokerInfo info() {
        return new BrokerInfo(
                name,
                statedVersion.orElse("unknown"),
                false,
                Map.of("url", endpoint.toString()),
                Cap.NONE,
                "none",
                endpoint.network(),
                null,
                null,
                Map.of(),
                null,
                null,
                null);
    }

    @Override
    public void limit(Cap cap) {
        if (cap.limits()) {
            throw new InputException(
                    "A broker given by URL cannot be capped from here. Leave out " + Setting.CPU + ".");
        }
    }

    @Override
    public void close() {}
}
