package org.brokercast.engine.broker.sidecar;

import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.model.MachineException;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;

/** A broker in another container of our pod. */
abstract class SidecarBroker implements Broker {
    private final Endpoint endpoint;
    private final BrokerInfo info;

    SidecarBroker(Endpoint endpoint, BrokerInfo info) {
        this.endpoint = endpoint;
        this.info = info;
    }

    @Override
    public Endpoint endpoint() {
        return endpoint;
    }

    @Override
    public BrokerInfo info() {
        return info;
    }

    /** Its container has had the cap from the start. */
    @Override
    public void limit(Cap cap) {
        if (!cap.equals(info.cap())) {
            throw new MachineException("A broker in a pod keeps the cap that its container has.");
        }
    }
}
