package org.brokercast.app.size;

import java.util.List;
import java.util.Objects;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.NetworkTraffic;
import org.brokercast.smc.forecast.Outage;
import org.brokercast.smc.forecast.SizeFigure;
import org.jspecify.annotations.Nullable;

/**
 * What to provide for a fleet, which is the top of each range.
 *
 * @param memoryBytesEach with the kernel's share and the queues of an outage; absent where the model knows nothing of memory
 * @param network of all nodes together, at the highest rates
 */
record Purchase(int nodes, double coresEach, @Nullable Long memoryBytesEach, NetworkTraffic network) {
    /** What Linux holds for one idle TCP connection. Data that waits in its buffers comes on top. */
    static final double SOCKET_BYTES = 4096;

    static Purchase of(SizedFleet fleet, SizeFigure cores) {
        int nodes = fleet.outgrowsOneBroker() ? (int) Math.ceil(cores.high()) : 1;
        SizeFigure memory = fleet.sizing().memoryBytes();
        Long each = null;
        if (memory != null) {
            double base = fleet.memory()
                    .map(costs -> fleet.memoryParts(costs).get(0).bytes())
                    .orElse(0.0);
            each = Math.round(base + (memory.high() - base + reserveBytes(fleet)) / nodes);
        }
        return new Purchase(nodes, fleet.providedCores(cores), each, NetworkTraffic.of(fleet.traffic(), fleet.tls()));
    }

    static double socketBytes(SizedFleet fleet) {
        return SOCKET_BYTES * fleet.question().clients();
    }

    private static double reserveBytes(SizedFleet fleet) {
        Outage outage = fleet.sizing().outage();
        return socketBytes(fleet) + (outage == null ? 0 : Objects.requireNonNullElse(outage.queuedBytes(), 0.0));
    }

    Section section(SizedFleet fleet) {
        Table table = new Table("nodes", "cores each", "memory each", "network in", "network out");
        table.add(
                Integer.toString(nodes),
                Units.plain(coresEach),
                memoryBytesEach == null ? "not known" : Amounts.bytes((double) memoryBytesEach),
                bits(network.inBytesPerSecond()),
                bits(network.outBytesPerSecond()));
        double queuedBytes = reserveBytes(fleet) - socketBytes(fleet);
        String memory = memoryBytesEach == null
                ? ""
                : " The memory includes " + Amounts.bytes(socketBytes(fleet))
                        + " that the kernel takes for the connections"
                        + (queuedBytes > 0
                                ? ", and " + Amounts.bytes(queuedBytes) + " for the queues of an outage."
                                : ".");
        return new Section(
                "What to buy",
                List.of("Cores and memory are the top of their ranges." + memory
                        + " The network is that of all nodes, on average."),
                table,
                Section.Place.FIRST);
    }

    private static String bits(double bytesPerSecond) {
        double mega = 8 * bytesPerSecond / 1e6;
        return mega < 1000 ? Amounts.twoDigits(mega) + " Mbit/s" : Amounts.twoDigits(mega / 1000) + " Gbit/s";
    }
}
