package org.brokercast.app.worker;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.Cell;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.workers.LoadOrders;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.recording.SpeedControl;
import org.jspecify.annotations.Nullable;

/**
 * What all workers of one job are told: a load, or the shards of a campaign. It names secrets, but holds none of a file or a variable.
 *
 * @param tool the leader's name and version
 */
public record Orders(
        String format,
        int version,
        String tool,
        List<NamedBroker> brokers,
        Protocol protocol,
        @Nullable LoadOrders load,
        @Nullable Shards shards) {
    static final String FORMAT = "brokercast-orders";
    static final int VERSION = 1;

    /** A broker's entry, whose paths start at a folder. */
    public record NamedBroker(String name, String folder, BrokerEntry entry) {
        public static NamedBroker of(String name, BrokerEntry.Resolved broker) {
            return new NamedBroker(name, broker.folder().toString(), broker.entry());
        }

        BrokerEntry.Resolved resolve(Map<String, String> environment) {
            return entry.resolve(Path.of(folder), Map.of(), environment);
        }
    }

    /**
     * A campaign's cells for each worker.
     *
     * @param sidecars the containers of the pod's brokers, in their order; empty where a worker caps its brokers itself
     */
    public record Shards(Campaign campaign, List<List<Cell>> cells, SpeedControl speed, List<Place> sidecars) {}

    /** The broker and cap of a container, and the port of one that has an image of its own. */
    public record Place(String broker, Cap cap, int port) {}

    public Orders(List<NamedBroker> brokers, Protocol protocol, @Nullable LoadOrders load, @Nullable Shards shards) {
        this(FORMAT, VERSION, Setup.thisTool(), brokers, protocol, load, shards);
    }
}
