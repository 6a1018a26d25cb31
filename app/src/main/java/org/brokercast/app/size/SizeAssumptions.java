package org.brokercast.app.size;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.brokercast.model.Units;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.workload.Retained;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.forecast.SizeFigure;
import org.brokercast.smc.queue.FleetCosts;

/** Where the recording ends, and what an answer assumes beyond it. */
record SizeAssumptions(SizedFleet fleet, Forecaster forecaster) {
    List<String> sentences() {
        Setup setup = forecaster.stored().origin().setup();
        List<String> sentences = new ArrayList<>();
        Optional<FleetCosts> costs = forecaster.fleetCosts();
        sentences.add("Brokercast measured " + setup.broker().phrase()
                + costs.map(known ->
                                ", with up to " + Units.grouped(known.recorded().clients()) + " clients")
                        .orElse("")
                + (fleet.machine().isPresent() ? ". Its processor was " : ". A core is one of that machine: ")
                + Objects.requireNonNullElse(
                        setup.machine().processor(), setup.machine().architecture())
                + ", with clients on loopback. A real network costs the kernel more.");
        fleet.machine()
                .ifPresent(other -> sentences.add(Units.format(
                        "A core is one of the other machine (%s). A small test of sockets took %s times as long there, and the broker's work is taken to do the same. That fits TLS least well, and the memory is taken to be the same.",
                        other.machine().hardware(), Amounts.twoDigits(other.slowness()))));
        costs.ifPresentOrElse(known -> growth(known).ifPresent(sentences::add), () -> sentences.add(oldModel()));
        SizeFigure cores = fleet.sizing().cores();
        if (cores != null && cores.value() > 1) {
            sentences.add(
                    fleet.outgrowsOneBroker()
                            ? "Past one core the figure is an extrapolation. It assumes that the fleet can be split over brokers that pass no messages to each other."
                            : "Past one core the figure is an extrapolation. It assumes that the work spreads evenly over the cores, and that threads do not wait for each other.");
        }
        fleet.memory()
                .filter(memory -> memory.retainedMessage() == null
                        && Retained.of(fleet.traffic().roster()).messages() > 0)
                .ifPresent(
                        memory -> sentences.add(
                                "Retained messages were not measured by themselves. Each is taken to need its payload and topic, and as much as a queued message and a subscription besides."));
        if (costs.isPresent() && fleet.sizing().memoryBytes() == null) {
            sentences.add("The broker's memory could not be read. That takes Linux, and for a JVM the JDK's jcmd.");
        }
        return sentences;
    }

    private Optional<String> growth(FleetCosts costs) {
        FleetCosts.Growth growth = costs.growth();
        if (Math.max(fleet.question().clients(), fleet.sizing().clientsPerCore().value())
                <= costs.recorded().clients()) {
            return Optional.empty();
        }
        String held = growth.perConnection() + growth.perSubscription() > 0
                ? Units.format(
                        "Every 1,000 connections that were merely held added %s %% to that cost, and every 1,000 subscriptions %s %%, which is taken to go on too.",
                        Amounts.twoDigits(1e5 * growth.perConnection()),
                        Amounts.twoDigits(1e5 * growth.perSubscription()))
                : costs.recorded().connections() > 0
                        ? "Holding " + Units.grouped(costs.recorded().connections())
                                + " idle connections made no clear difference, and it assumes that more would not either."
                        : "Idle connections were not tried, and are taken to make no difference.";
        return Optional.of(Units.format(
                "For more clients, a figure is an extrapolation. It assumes that each client takes the same memory, and that a message takes %.0f %% more CPU time with each doubling of the clients, as it did so far. %s",
                100 * (Math.pow(2, growth.clientsExponent()) - 1), held));
    }

    private String oldModel() {
        return "This model was made by 'train', so it knows nothing of memory, payload size, QoS, TLS or pings, and its ranges are wide. "
                + (forecaster.stored().kind() == ModelKind.QUEUE
                        ? ""
                        : "It also knows only its own cap, so the clients are taken to grow in proportion to the CPU. ")
                + "'size --broker' makes a model that knows more.";
    }
}
