package org.brokercast.app.run;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.Lineup;
import org.brokercast.app.campaign.running.Timetable;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Ruling;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.app.thesis.ThesisRun;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/** What a campaign would do, and what on this machine would keep it from that. */
record DryRun(
        List<Entry> cells, long expectedSeconds, @JsonIgnore String estimate) {
    record Entry(
            @JsonUnwrapped Cell cell,
            long expectedSeconds,
            @Nullable String obstacle) {}

    static DryRun of(Timetable timetable, List<Cell> cells, Duration budget) {
        Lineup lineup = timetable.lineup();
        Map<Cell, Optional<String>> tried = new HashMap<>();
        return new DryRun(
                cells.stream()
                        .map(cell -> new Entry(
                                cell,
                                timeAlone(timetable, cell).toSeconds(),
                                tried.computeIfAbsent(new Cell(cell.broker(), cell.cap(), 1), lineup::obstacle)
                                        .orElse(null)))
                        .toList(),
                expected(timetable, cells, budget).likely().toSeconds(),
                estimate(timetable, cells, budget));
    }

    private static Duration timeAlone(Timetable timetable, Cell cell) {
        return timetable.lineup().campaign().thesis() == null
                ? timetable.expectedTime(List.of(cell), Timetable.Standing.FRESH)
                : ThesisRun.expectedTime(timetable.lineup(), List.of(cell));
    }

    private static Timetable.Estimate expected(Timetable timetable, List<Cell> cells, Duration budget) {
        if (timetable.lineup().campaign().thesis() == null) {
            return timetable.estimate(cells, Timetable.Standing.FRESH, budget);
        }
        Duration time = ThesisRun.expectedTime(timetable.lineup(), cells);
        return new Timetable.Estimate(time, time);
    }

    /** How long some cells take, as the end of a sentence, and what a budget does to them. */
    static String estimate(Timetable timetable, List<Cell> cells, Duration budget) {
        Timetable.Estimate time = expected(timetable, cells, budget);
        return "about " + Units.clock(time.likely())
                + (time.least().equals(time.most())
                        ? "."
                        : ": " + Units.clock(time.least()) + " if the brokers are soon told apart, and "
                                + Units.clock(time.most()) + " if not.")
                + (timetable.share() < 1
                        ? " For the budget, each measurement gets " + Math.round(100 * timetable.share())
                                + " % of its usual time."
                        : "")
                + (time.least().compareTo(budget) > 0
                        ? " That is more than the budget, so the repeats that do not fit are left for a later run with the same --out."
                        : "");
    }

    private List<String> obstacles() {
        return cells.stream()
                .filter(entry -> entry.obstacle != null)
                .map(entry -> entry.cell.broker() + " " + entry.cell.cap().phrase() + ": " + entry.obstacle)
                .distinct()
                .toList();
    }

    Report report() {
        Table table = new Table("broker", "cap", "repeat", "time if alone", "can run");
        cells.forEach(entry -> table.add(
                entry.cell.broker(),
                entry.cell.cap(),
                entry.cell.repeat(),
                Units.clock(Duration.ofSeconds(entry.expectedSeconds)),
                entry.obstacle == null ? "yes" : "no"));
        PlainAnswer answer = new PlainAnswer(
                "It would take " + estimate,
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
