package org.brokercast.app.campaign.results;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.campaign.Findings;
import org.brokercast.app.render.Table;
import org.brokercast.app.view.RecordingView;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.recording.Traffic;
import org.jspecify.annotations.Nullable;

/** A campaign's results as tables for a spreadsheet: one number in a cell, and an empty cell where there is none. */
public record Numbers(Results results) {
    /** Each table under the name of its file. */
    public Map<String, Table> tables() {
        return Map.of(
                "figures",
                figures(),
                "ranking",
                ranking(),
                "differences",
                differences(),
                "requirements",
                requirements(),
                "messages",
                messages());
    }

    /** A row in which null is an empty cell, and no number is rounded. */
    public static List<String> row(@Nullable Object... cells) {
        return Arrays.stream(cells).map(cell -> Objects.toString(cell, "")).toList();
    }

    private Table figures() {
        Table table = new Table("Broker", "Cap", "Repeat", "Figure", "Unit", "Value");
        for (CellResult result : results.cells()) {
            Cell cell = result.cell();
            Figure.ALL.forEach(figure -> figure.in(result)
                    .ifPresent(value -> table.add(
                            row(cell.broker(), cell.cap(), cell.repeat(), figure.name(), figure.unit(), value))));
        }
        return table;
    }

    private Table ranking() {
        Table table = new Table("Broker", "Cap", "Figure", "Unit", "Value", "Low", "High", "Rank");
        for (Ranking ranking : results.rankings()) {
            for (Ranking.Line line : ranking.figures()) {
                line.estimates()
                        .forEach((broker, estimate) -> table.add(row(
                                broker,
                                ranking.cap(),
                                line.figure().name(),
                                line.figure().unit(),
                                estimate.value(),
                                estimate.low(),
                                estimate.high(),
                                line.rankOf(broker))));
            }
        }
        return table;
    }

    private Table differences() {
        Table table = new Table("Cap", "Figure", "Better", "Worse", "Factor", "Low", "High", "P");
        for (Ranking ranking : results.rankings()) {
            for (Ranking.Line line : ranking.figures()) {
                line.differences()
                        .forEach(pair -> table.add(row(
                                ranking.cap(),
                                line.figure().name(),
                                pair.better(),
                                pair.worse(),
                                pair.factor().value(),
                                pair.factor().low(),
                                pair.factor().high(),
                                pair.p())));
            }
        }
        return table;
    }

    private Table requirements() {
        Table table = new Table(
                "Broker",
                "Cap",
                "Requirement",
                "Clients",
                "WithinMs",
                "Probability",
                "Verdict",
                "Forecast",
                "Measured",
                "Windows");
        results.requirements()
                .forEach(one -> table.add(row(
                        one.broker(),
                        one.cap(),
                        one.requirement().phrase(),
                        one.requirement().clients(),
                        one.test().withinMs(),
                        one.requirement().probability(),
                        one.test().verdict(),
                        one.forecast(),
                        one.test().measured(),
                        one.test().windows())));
        return table;
    }

    private Table messages() {
        Table table = new Table(
                "Broker",
                "Cap",
                "Repeat",
                "Delivered",
                "Late",
                "Lost",
                "LeftFirst",
                "Duplicated",
                "AskedPerSecond",
                "SentPerSecond");
        for (CellResult result : results.cells()) {
            Findings findings = result.findings();
            if (findings != null) {
                Cell cell = result.cell();
                RecordingView view = findings.rankedOrRecording();
                Messages messages = view.messages();
                boolean paced = !view.rates().isEmpty();
                table.add(row(
                        cell.broker(),
                        cell.cap(),
                        cell.repeat(),
                        messages.delivered(),
                        messages.late(),
                        messages.lost(),
                        messages.left(),
                        messages.duplicated(),
                        paced ? asked(view.rates()) : null,
                        paced ? sent(view.rates()) : null));
            }
        }
        return table;
    }

    static double asked(List<Traffic.Achieved> rates) {
        return rates.stream().mapToDouble(Traffic.Achieved::askedPerSecond).sum();
    }

    static double sent(List<Traffic.Achieved> rates) {
        return rates.stream().mapToDouble(Traffic.Achieved::sentPerSecond).sum();
    }
}
