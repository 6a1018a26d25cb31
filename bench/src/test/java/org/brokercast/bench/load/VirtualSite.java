package org.brokercast.bench.load;

import io.netty.channel.EventLoopGroup;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.drive.Site;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;

/** A place for the real engine in virtual time. Its subclass is, or has, the broker. */
abstract class VirtualSite implements Site {
    private static final Broker NOWHERE = BrokerEntry.resolve("mqtt://127.0.0.1:1", Map.of(), Map.of())
            .spec()
            .start(Cap.NONE, Path.of(""), Progress.SILENT);

    final VirtualTime time = new VirtualTime();
    Protocol protocol = Protocol.V5;

    @Override
    public void sleep(double ms) {
        time.sleep(ms);
    }

    @Override
    public Optional<Failure> probe(Duration patience) {
        return Optional.empty();
    }

    @Override
    public long nanos() {
        return Math.round(time.nowMs() * 1e6);
    }

    @Override
    public EventLoopGroup newThreads(int count) {
        return time;
    }

    @Override
    public Broker broker() {
        return NOWHERE;
    }

    @Override
    public Protocol protocol() {
        return protocol;
    }

    @Override
    public Access access() {
        return Access.OPEN;
    }

    @Override
    public double threadCpuMs() {
        return 0;
    }

    @Override
    public double processCpuSeconds() {
        return 0;
    }

    @Override
    public long compiledMs() {
        return 0;
    }
}
