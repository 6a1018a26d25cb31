package org.brokercast.bench.broker;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.brokercast.bench.client.Endpoint;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;

/** A broker that somebody else runs. We see only its answers. */
record RemoteBroker(
        @Override String name,
        @Override Optional<String> statedVersion,
        @Override Endpoint endpoint) implements BrokerSpec, Broker {
    @Override
    public boolean launched() {
        return false;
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
                null);
    }

    @Override
    public void limit(Cap cap) {
        if (cap.limits()) {
            throw new InputException("A broker given by URL cannot be capped from here. Leave out --cpu.");
        }
    }

    @Override
    public Optional<Usage> usage() {
        return Optional.empty();
    }

    @Override
    public Optional<String> death() {
        return Optional.empty();
    }

    @Override
    public void close() {}
}
