package org.brokercast.app.campaign.results;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Setup;

/** The sections that end every report. */
public final class Appendix {
    private Appendix() {}

    /** The appendix of a campaign, from each cell's warnings and set-up. */
    public static List<Section> of(
            Stream<Map.Entry<Cell, List<String>>> warnings, List<Map.Entry<Cell, Setup>> setups) {
        return Section.in(
                Section.Place.APPENDIX, List.of(warnings(warnings), configurations(setups), repeating(setups)));
    }

    /** Each warning once, with the cells that gave it. */
    public static Section warnings(Stream<Map.Entry<Cell, List<String>>> byCell) {
        Map<String, List<String>> cells = new LinkedHashMap<>();
        byCell.forEach(cell -> cell.getValue()
                .forEach(warning -> cells.computeIfAbsent(warning, w -> new ArrayList<>())
                        .add(cell.getKey().phrase())));
        Table table = new Table("warning", "in");
        cells.forEach((warning, where) -> table.add(warning, String.join("; ", where)));
        return cells.isEmpty()
                ? new Section("Warnings of single runs", List.of("There were none."), null)
                : new Section("Warnings of single runs", List.of(), table);
    }

    /** Each distinct text of each broker's configuration files. */
    public static Section configurations(List<Map.Entry<Cell, Setup>> setups) {
        return configurations(setups.stream()
                .map(cell -> Map.entry(
                        cell.getKey().broker(), cell.getValue().broker().configuration())));
    }

    public static Section configurations(Stream<Map.Entry<String, Map<String, String>>> byBroker) {
        Table table = new Table("broker", "file", "text");
        byBroker.distinct()
                .forEach(broker -> broker.getValue().forEach((file, text) -> table.add(broker.getKey(), file, text)));
        boolean none = table.rows().size() == 1;
        String note = none
                ? "These results hold no broker's configuration."
                : "Comments, and whatever may be a secret, are left out.";
        return new Section("Configurations of the brokers", List.of(note), none ? null : table);
    }

    public static Section repeating(List<Map.Entry<Cell, Setup>> setups) {
        Table table = new Table("broker", "version", "reached by", "capped by", "settings", "machine", "tool");
        setups.stream()
                .map(cell -> {
                    Setup setup = cell.getValue();
                    BrokerInfo broker = setup.broker();
                    return List.of(
                            cell.getKey().broker(),
                            broker.version()
                                    + (broker.image() == null
                                            ? ""
                                            : " (" + broker.image().name() + "@"
                                                    + broker.image().digest() + ")"),
                            broker.network(),
                            broker.capMethod(),
                            broker.settings().entrySet().stream()
                                    .map(entry -> entry.getKey() + " " + entry.getValue())
                                    .collect(Collectors.joining(", ")),
                            setup.machine().phrase(),
                            setup.tool());
                })
                .distinct()
                .forEach(table::add);
        return new Section(
                "Repeating this run",
                List.of(
                        setups.stream()
                                        .map(cell ->
                                                Instant.parse(cell.getValue().started()))
                                        .min(Comparator.naturalOrder())
                                        .map(time -> "Begun at " + time.truncatedTo(ChronoUnit.SECONDS) + ". ")
                                        .orElse("")
                                + "Save the campaign below as campaign.yaml, and run 'brokercast run campaign.yaml'. A command's arguments and environment are left out, since they may hold secrets."),
                table);
    }
}
