package org.brokercast.check.result;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.StringSubstitutor;
import org.brokercast.check.packets.PacketLog;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.document.Markdown;

/** A counterexample as a broker's maintainers need it: a report in Markdown, and a Python script that needs no Brokercast. */
record UpstreamReport(Counterexample found) {
    private static final String INDENT = "    ";

    /** After so long without a packet, the fault is that something did not come. */
    private static final double QUIET_SECONDS = 0.1;

    /** The rules whose breach lies in the properties of a PUBLISH. Elsewhere the script leaves those aside. */
    private static final Set<Rule> ABOUT_PROPERTIES =
            EnumSet.of(Rule.PROPERTIES, Rule.SUBSCRIPTION_ID, Rule.SERVER_ALIAS, Rule.FORWARDED_EXPIRY);

    void save(Path folder) {
        Documents.writeText(folder.resolve(found.name() + ".md"), report());
        Documents.writeText(folder.resolve(found.name() + ".py"), script());
    }

    /** What comes from the broker or the user is escaped, or stands in indented blocks, which Markdown takes as plain text. */
    private String report() {
        List<String> packets = found.packets().stream()
                .filter(packet -> !packet.event().equals(PacketLog.Event.END.toString()))
                .map(packet -> Units.format(
                                "%7.3f s  %-2s %s %s",
                                packet.seconds(), packet.connection(), packet.event(), packet.text())
                        .stripTrailing())
                .toList();
        return "# MQTT " + found.protocol() + ": a breach of "
                + Objects.requireNonNullElse(found.statement(), "the rule " + found.name()) + "\n\n"
                + "- Broker: " + Markdown.text(found.broker()) + "\n- Version: "
                + Markdown.text(Objects.requireNonNullElse(found.brokerVersion(), "unknown; please fill it in"))
                + "\n\n"
                + "## What goes wrong\n\n" + block(found.tell().lines())
                + "## Packets\n\nA, B and so on are connections, and A2 is the second connection of client A. `{run}` stands for a random name.\n\n"
                + block(packets.stream())
                + "## To see it again\n\nThe attached script needs only Python 3. It sends these packets, and exits with 1 if the broker answers as above.\n\n"
                + INDENT + "python3 " + found.name() + ".py HOST PORT\n";
    }

    private static String block(Stream<String> lines) {
        return lines.map(line -> (INDENT + line.replaceAll("\\p{Cc}", "?")).stripTrailing() + "\n")
                        .collect(Collectors.joining())
                + "\n";
    }

    private String script() {
        List<PacketLog.Packet> packets = found.packets();
        String rows = packets.stream()
                .map(packet -> Units.format(
                        "%s(%.3f, %s, %s, %s, %s),",
                        INDENT,
                        packet.seconds(),
                        literal(packet.connection()),
                        literal(packet.event()),
                        literal(packet.text()),
                        literal(packet.hex())))
                .collect(Collectors.joining("\n"));
        double quiet = packets.get(packets.size() - 1).seconds()
                - packets.get(Math.max(0, packets.size() - 2)).seconds();
        Map<String, String> parts = Map.ofEntries(
                Map.entry("expected", literal(found.expected())),
                Map.entry("came", literal(found.came())),
                Map.entry("packets", rows),
                Map.entry("run", PacketLog.RUN),
                Map.entry("v5", truth(found.protocol() == Protocol.V5)),
                Map.entry("properties", truth(ABOUT_PROPERTIES.contains(found.symptom()))),
                Map.entry("missing", truth(quiet >= QUIET_SECONDS)));
        return new StringSubstitutor(parts)
                .setDisableSubstitutionInValues(true)
                .replace(Documents.resource(UpstreamReport.class, "replay.py"));
    }

    /** Python reads a string as JSON writes it. */
    private static String literal(String text) {
        return Documents.toJson(text);
    }

    private static String truth(boolean value) {
        return value ? "True" : "False";
    }
}
