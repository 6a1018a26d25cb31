package org.brokercast.app.size;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.app.render.Notice;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Ruling;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.app.view.PeakView;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.recording.MemoryCosts;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Outage;
import org.brokercast.smc.forecast.Sizing;
import org.brokercast.smc.queue.Cost;

/** The answer of {@code size} as a report. */
final class SizeSummary {
    private final SizeDocument document;
    private final SizedFleet fleet;
    private final Sizing sizing;
    private final FleetTraffic traffic;

    SizeSummary(SizeDocument document) {
        this.document = document;
        this.fleet = document.fleet();
        this.sizing = fleet.sizing();
        this.traffic = fleet.traffic();
    }

    Report report() {
        PlainAnswer answer = new PeakView(fleet.profile())
                .in(new SizeAnswer(fleet, document.confirm()).plain())
                .despite(Notice.doubts(document.notices()));
        ObjectNode tree = document.toTree();
        return Report.of(answer, tree)
                .ruled(List.of(Ruling.of(
                        fleet.broker().phrase(),
                        "some size meets the requirement",
                        sizing.cores() == null ? Verdict.FAILS : Verdict.HOLDS,
                        answer.answer(),
                        0)))
                .noting(document.notices())
                .with(new Section(
                        "Confirming it", List.of(StringUtils.capitalize(answer.next())), null, Section.Place.PAGE))
                .with(Section.in(Section.Place.DETAIL, details()))
                .with(fleet.purchase().map(purchase -> purchase.section(fleet)).stream()
                        .toList())
                .with(new Report.Charts("size.js", tree, fleet.profile()));
    }

    private List<Section> details() {
        List<Section> sections = new ArrayList<>();
        if (!sizing.cpuUse().isEmpty()) {
            sections.add(cpuUse());
        }
        fleet.memory().map(this::memoryUse).ifPresent(sections::add);
        Optional.ofNullable(sizing.outage()).map(this::outage).ifPresent(sections::add);
        sections.add(new Section("What would break first", new SizeLimits(fleet).sentences(), null));
        sections.add(new Section("What the answer rests on", document.assumptions(), null));
        if (sizing.cores() != null) {
            sections.add(oneCore());
        }
        return sections;
    }

    private Section cpuUse() {
        double total = sizing.cpuUse().values().stream()
                .mapToDouble(Double::doubleValue)
                .sum();
        Table table = new Table("work", "cores", "share");
        sizing.cpuUse().entrySet().stream()
                .filter(use -> use.getValue() > 0)
                .sorted(Map.Entry.<Cost.Use, Double>comparingByValue().reversed())
                .forEach(use -> table.add(
                        label(use.getKey()),
                        Table.fixed(use.getValue(), total < 0.1 ? 4 : 3),
                        Units.format("%.0f %%", 100 * use.getValue() / total)));
        List<String> lines = new ArrayList<>(
                List.of(
                        (fleet.profile().stages().isEmpty() ? "The" : "At its highest rates, the")
                                + " fleet publishes " + Amounts.count(traffic.publishesPerSecond())
                                + " messages a second, of "
                                + Amounts.bytes(traffic.meanPayloadBytes()) + " on average, which makes "
                                + Amounts.count(traffic.deliveriesPerSecond()) + " deliveries a second.",
                        "The work itself takes " + Amounts.twoDigits(total)
                                + " cores. The broker needs more than that, because it sleeps and wakes between messages, which costs time too, and a full core makes messages wait."));
        if (sizing.dropCores() != null) {
            lines.add(
                    "After a drop, the clients that come back take another " + Amounts.twoDigits(sizing.dropCores())
                            + " cores, because all of them connect within half of their first wait. A longer wait (connection: {reconnect: 10s..60s}) spreads that out.");
        }
        return new Section("What uses the CPU", lines, table);
    }

    private static String label(Cost.Use use) {
        return switch (use) {
            case IDLE -> "the idle broker";
            case CONNECTIONS -> "connections and pings";
            case BYTES -> "payload bytes";
            case TLS -> "TLS";
            case SUBSCRIPTIONS -> "subscribing";
            case PUBLISHES, DELIVERIES -> use.toString();
        };
    }

    private Section memoryUse(MemoryCosts memory) {
        Table table = new Table("part", "how many", "each", "together");
        fleet.memoryParts(memory)
                .forEach(part -> table.add(
                        part.name(),
                        Amounts.count(Math.ceil(part.count())),
                        Amounts.bytes(part.eachBytes()),
                        Amounts.bytes(part.bytes())));
        List<String> lines = new ArrayList<>(List.of("The queued messages are those of a stall of "
                + Units.plain(fleet.question().withinMs())
                + " ms. The kernel's memory for the sockets comes on top: about "
                + Amounts.bytes(Purchase.SOCKET_BYTES)
                + " for each idle connection, and more while data waits in it."));
        Double outside = memory.outsideHeap();
        if (outside != null && sizing.memoryBytes() != null) {
            lines.add(
                    "This broker runs on a JVM, whose resident size says little about its need. The figures are twice what stayed live after a full garbage collection, plus "
                            + Amounts.bytes(outside) + " outside the heap. Give it a heap of at least "
                            + Amounts.bytes(sizing.memoryBytes().high() - outside) + ".");
        }
        return new Section("What uses the memory", lines, table);
    }

    private Section outage(Outage outage) {
        List<String> lines = new ArrayList<>();
        String away = "If all clients but the fixed groups are away for " + Amounts.seconds(outage.seconds())
                + " (--outage), ";
        lines.add(away
                + (outage.queuedMessages() == 0
                        ? "the broker keeps no messages for them."
                        : "the broker keeps " + Amounts.count(outage.queuedMessages()) + " messages for them"
                                + (outage.queuedBytes() == null
                                        ? ""
                                        : ", which take " + Amounts.bytes(outage.queuedBytes()))
                                + ", as far as its queue limits allow."));
        lines.add(
                "Their return takes " + Amounts.seconds(outage.stormCpuSeconds()) + " of CPU time, for the connects"
                        + (outage.stormMessages() == 0
                                ? "."
                                : " and for " + Amounts.count(outage.stormMessages())
                                        + " messages that they have kept or set off. Those reach their subscribers in a burst, which can overflow a subscriber's queue.")
                        + " The requirement is not promised for that time. To size for it, add a drop to the profile's stages.");
        return new Section("After an outage", lines, null);
    }

    private Section oneCore() {
        List<String> lines = new ArrayList<>(List.of(
                "One core carries " + Amounts.figure(sizing.clientsPerCore(), Amounts::count, " clients of this fleet")
                        + (sizing.clientsPerCore().value() >= Profile.MAX_LOAD_CLIENTS
                                ? ", or more: the search ends there."
                                : ". Plan with the bottom of that range.")));
        if (Boolean.TRUE.equals(sizing.singleThreaded())) {
            lines.add("This broker can use only one core, so more cores do not help it.");
        }
        return new Section("What one core carries", lines, null);
    }
}
