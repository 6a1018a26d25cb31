package org.brokercast.smc.forecast;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.Peak;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.queue.CpuUse;
import org.brokercast.smc.queue.QueueModel;

/** The cores that a fleet's work takes at the peaks of its stages, if nobody had to wait for it. */
record PeakWork(QueueModel model, Profile profile, int clients) {
    /** Those that are worth a simulation: the highest rates, and the heaviest drop. */
    List<Peak> peaks() {
        return Stream.concat(Stream.of(Peak.highest(profile)), heaviestDrop().stream())
                .toList();
    }

    private Optional<Peak> heaviestDrop() {
        return Peak.all(profile).stream().skip(1).max(Comparator.comparingDouble(this::cores));
    }

    /** At the heaviest moment. */
    double cores() {
        return peaks().stream().mapToDouble(this::cores).max().orElseThrow();
    }

    private double cores(Peak peak) {
        FleetTraffic traffic = traffic(peak);
        return CpuUse.of(model, traffic).total() + CpuUse.returnCores(model, traffic, peak);
    }

    /** What the clients of the heaviest drop add while they come back. */
    Optional<Double> returnCores() {
        return heaviestDrop().map(peak -> CpuUse.returnCores(model, traffic(peak), peak));
    }

    private FleetTraffic traffic(Peak peak) {
        return new FleetTraffic(Roster.ofFleet(peak.lasting(profile), Math.max(clients, profile.leastClients())));
    }
}
