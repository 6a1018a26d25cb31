package org.brokercast.model.capture;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.text.WordUtils;
import org.brokercast.model.Units;
import org.brokercast.model.capture.LearnedFleet.Clients;
import org.brokercast.model.capture.LearnedFleet.Job;
import org.brokercast.model.capture.LearnedFleet.Sent;
import org.brokercast.model.workload.Rhythm;

/** Writes a learned fleet as a commented profile. {@link Words} lets no quote, brace or control character into its text. */
final class ProfileYaml {
    private static final int WIDTH = 116;

    private ProfileYaml() {}

    static String of(LearnedFleet fleet) {
        List<String> lines = new ArrayList<>();
        lines.add("# yaml-language-server: $schema=profile.schema.json");
        lines.add("#");
        lines.add("# Learned from " + Units.grouped(fleet.messages()) + " messages in " + Units.brief(fleet.seconds())
                + " s. Devices have made-up ids, and x stands for any other level that was left out.");
        list(lines, "A capture cannot show these, so add what you know:", LearnedFleet.UNSEEN);
        list(lines, "About this capture:", fleet.warnings());
        lines.add("");
        lines.add("groups:");
        fleet.groups().forEach(group -> group(lines, group));
        return String.join("\n", lines) + "\n";
    }

    private static void list(List<String> lines, String heading, List<String> items) {
        if (!items.isEmpty()) {
            lines.add("# " + heading);
            items.forEach(item -> lines.add("#   - " + WordUtils.wrap(item, WIDTH, "\n#     ", false)));
        }
    }

    private static void group(List<String> lines, Clients group) {
        lines.add("  - name: " + name(group.name()));
        lines.add("    count: " + group.count());
        if (group.job() == Job.BACKEND) {
            lines.add("    fixed: true  # It keeps its size in a larger fleet.");
        } else if (group.job() == Job.SERVICES) {
            lines.add("    fixed: false  # It sends what comes from no device, and grows so that this traffic does.");
        }
        if (group.streams().isEmpty()) {
            lines.add(group.filters().isEmpty() ? "    idle: true" : "    listen: true");
        }
        if (!group.filters().isEmpty()) {
            lines.add("    qos: " + group.qos());
            lines.add("    filters: "
                    + group.filters().stream().map(ProfileYaml::quoted).collect(Collectors.joining(", ", "[", "]")));
        }
        if (!group.streams().isEmpty()) {
            lines.add("    streams:");
            group.streams().forEach(stream -> stream(lines, stream));
        }
    }

    private static void stream(List<String> lines, Sent stream) {
        List<String> told = new ArrayList<>();
        told.add(Units.grouped(stream.messages()) + " seen"
                + (stream.rate() == null ? "" : ", " + Units.brief(stream.perSecond()) + " a second in all"));
        told.addAll(stream.remarks());
        lines.add("      # " + String.join("; ", told) + ".");
        List<String> keys = new ArrayList<>();
        keys.add("name: " + name(stream.name()));
        keys.add(
                stream.rate() != null
                        ? "rate: " + stream.rate()
                        : stream.atSeconds() != null ? "at: " + stream.atSeconds() + "s" : "when: connect");
        if (stream.arrivals() != null && stream.arrivals() != Rhythm.EVEN) {
            keys.add("arrivals: " + stream.arrivals());
        }
        if (stream.share() < 1) {
            keys.add("to: "
                    + BigDecimal.valueOf(stream.share())
                            .movePointRight(2)
                            .stripTrailingZeros()
                            .toPlainString() + "%");
        }
        keys.add("topic: " + quoted(stream.topic()));
        keys.add("payload: " + stream.payload());
        keys.add("qos: " + stream.qos());
        if (stream.retain()) {
            keys.add("message: {retain: true}");
        }
        lines.add("      - {" + String.join(", ", keys) + "}");
    }

    private static String name(String name) {
        return name.matches("null|true|false|yes|no|on|off|y|n") ? quoted(name) : name;
    }

    private static String quoted(String text) {
        return '"' + text + '"';
    }
}
