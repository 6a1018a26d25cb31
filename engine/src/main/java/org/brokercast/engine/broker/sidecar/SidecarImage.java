package org.brokercast.engine.broker.sidecar;

import java.util.Optional;
import java.util.function.Supplier;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.model.recording.BrokerInfo;

/** An image that runs beside us for as long as the pod does. We see its answers, and hear from the leader when it ends. */
final class SidecarImage extends SidecarBroker {
    private final Supplier<Optional<Sidecar.Ending>> news;
    private final int earlierEndings;

    SidecarImage(Endpoint endpoint, BrokerInfo info, Supplier<Optional<Sidecar.Ending>> news) {
        super(endpoint, info);
        this.news = news;
        this.earlierEndings = news.get().map(Sidecar.Ending::count).orElse(0);
    }

    /** One that was killed in an earlier cell is started again, and gets its chance. One that has ended twice is in a loop. */
    @Override
    public Optional<String> death() {
        return news.get()
                .filter(ending -> ending.count() > earlierEndings || (ending.count() > 1 && !ending.running()))
                .map(Sidecar.Ending::how);
    }

    @Override
    public void close() {}
}
