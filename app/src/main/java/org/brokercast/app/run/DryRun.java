package org.brokercast.app.run;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.Lineup;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Ruling;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.app.thesis.ThesisRun;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/** What a campaign would do, and what on this machine would keep it from that. */
record DryRun(List<Entry> cells, long expectedSeconds) {
    record Entry(
            @JsonUnwrapped Cell cell,
            long expectedSeconds,
            @Nullable String obstacle) {}

    static DryRun of(Lineup lineup, List<Cell> cells) {
        Map<Cell, Optional<String>> tried = new HashMap<>();
        return new DryRun(
                cells.stream()
                        .map(cell -> new Entry(
                                cell,
                                expectedTime(lineup, List.of(cell)).toSeconds(),
                                tried.computeIfAbsent(new Cell(cell.broker(), cell.cap(), 1), lineup::obstacle)
                                        .orElse(null)))
                        .toList(),
                expectedTime(lineup, cells).toSeconds());
    }

    static Duration expectedTime(Lineup lineup, List<Cell> cells) {
        return lineup.campaign().thesis() == null ? lineup.expectedTime(cells) : ThesisRun.expectedTime(lineup, cells);
    }

    private List<String> obstacles() {
        return cells.stream()
                .filter(entry -> entry.obstacle != null)
                .map(entry -> entry.cell.broker() + " " + entry.cell.cap().phrase() + ": " + entry.obstacle)
                .distinct()
                .toList();
    }

    Report report() {
        Table table = new Table("broker", "cap", "repeat", "time", "can run");
        cells.forEach(entry -> table.add(
                entry.cell.broker(),
                entry.cell.cap(),
                entry.cell.repeat(),
                Units.clock(Duration.ofSeconds(entry.expectedSeconds)),
                entry.obstacle == null ? "yes" : "no"));
        PlainAnswer answer = new PlainAnswer(
                "It would take about " + Units.clock(Duration.ofSeconds(expectedSeconds)) + ", for "
                        + Units.counted(cells.size(), "run") + " of a broker.",
                String.join("\n", obstacles()),
                "to start it, run the same command without --dry-run.");
        return Report.of(answer, this)
                .with(Section.plain(table))
                .ruled(obstacles().stream()
                        .map(obstacle -> new Ruling(
                                "this machine", "can run the campaign", Ruling.Status.OBSTRUCTED, obstacle, 0))
                        .toList());
    }
}
