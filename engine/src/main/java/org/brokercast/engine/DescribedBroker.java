package org.brokercast.engine;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.broker.TlsListener;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;

/** A broker of which we have learned more than it tells itself. */
class DescribedBroker implements Broker {
    final Broker broker;
    private final UnaryOperator<BrokerInfo> learned;

    DescribedBroker(Broker broker, UnaryOperator<BrokerInfo> learned) {
        this.broker = broker;
        this.learned = learned;
    }

    @Override
    public BrokerInfo info() {
        return learned.apply(broker.info());
    }

    @Override
    public Endpoint endpoint() {
        return broker.endpoint();
    }

    @Override
    public void requireLoopback() {
        broker.requireLoopback();
    }

    @Override
    public void limit(Cap cap) {
        broker.limit(cap);
    }

    @Override
    public void adjust(Cap quota) {
        broker.adjust(quota);
    }

    @Override
    public Optional<Cap> quota() {
        return broker.quota();
    }

    @Override
    public Optional<Usage> usage() {
        return broker.usage();
    }

    @Override
    public Optional<TlsListener> tlsListener() {
        return broker.tlsListener();
    }

    @Override
    public List<Long> pids() {
        return broker.pids();
    }

    @Override
    public void restart(boolean kill) {
        broker.restart(kill);
    }

    @Override
    public Optional<String> death() {
        return broker.death();
    }

    @Override
    public void close() {
        broker.close();
    }
}
