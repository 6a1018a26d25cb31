package org.brokercast.model.recording;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjDoubleConsumer;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.jspecify.annotations.Nullable;

/** Makes rows of the lines of one file. */
final class RowReader {
    /** What mqttCheck's earlier logs have in place of the counts at the start and at the end. It is the latter. */
    static final String OLD_ACTIVE_REQUESTS = "#ActiveRequests";

    private static final List<Boolean> FLAGS = List.of(true, false);

    private static final Set<Column> OF_A_PUBLISH = EnumSet.of(Column.MSG_SIZE, Column.SUBSCRIBERS, Column.RECEIVERS);

    private final Sheet sheet;
    private final Manifest manifest;
    private final @Nullable Logs logs;
    private final CensoredLatencies censoredLatencies = new CensoredLatencies();
    private int startActive;
    private int endActive;
    private int cost = -1;

    RowReader(Path file, Manifest manifest, @Nullable Logs logs) {
        this.sheet = new Sheet(file);
        this.manifest = manifest;
        this.logs = logs;
    }

    /** Each row comes with its cost: the value in the column {@code target}, or else the time from its sending to its end. */
    void forEach(@Nullable String target, ObjDoubleConsumer<Row> action) {
        sheet.forEachLine(!manifest.complete(), () -> findColumns(target), () -> {
            Row row = censoredLatencies.estimate(row());
            action.accept(
                    row, cost < 0 || !row.outcome().success() ? row.outcome().serviceMs() : sheet.number(cost));
        });
    }

    private void findColumns(@Nullable String target) {
        boolean old = logs != null && Logs.countsOnlyAtTheEnd(sheet);
        startActive = sheet.require(old ? OLD_ACTIVE_REQUESTS : Column.START_ACTIVE_REQUESTS.header);
        endActive = sheet.require(old ? OLD_ACTIVE_REQUESTS : Column.END_ACTIVE_REQUESTS.header);
        (logs == null || sheet.has(Column.CASE) ? Column.ALL : Column.OF_THE_THESIS)
                .stream()
                        .filter(column -> !column.optional()
                                && column != Column.START_ACTIVE_REQUESTS
                                && column != Column.END_ACTIVE_REQUESTS)
                        .forEach(column -> sheet.require(column.header));
        cost = target == null ? -1 : sheet.require(target);
    }

    private Row row() {
        Operation operation = sheet.oneOf(sheet.at(Column.MSG), Operation.ALL);
        Features features = new Features();
        for (Column column : Column.ALL) {
            if (column.feature != null && !lacks(column, operation)) {
                features.set(
                        column.feature,
                        sheet.whole(
                                column == Column.START_ACTIVE_REQUESTS ? startActive : sheet.at(column),
                                0,
                                Long.MAX_VALUE));
            }
        }
        int caseId = logs == null
                ? (int) sheet.whole(sheet.at(Column.CASE), 0, manifest.cases().size() - 1)
                : logs.caseOf(sheet);
        Row.Place place = new Row.Place(
                caseId,
                logs == null
                        ? (int) sheet.whole(
                                sheet.at(Column.CLIENT),
                                0,
                                manifest.cases().get(caseId).clients() - 1)
                        : Logs.clientOf(sheet),
                count(Column.SESSION),
                count(Column.STEP),
                sheet.has(Column.PHASE) ? sheet.oneOf(sheet.at(Column.PHASE), List.of(Phase.values())) : Phase.MEASURE,
                sheet.whole(sheet.at(Column.GLOBAL_ID), 0, Long.MAX_VALUE),
                sheet.whole(sheet.at(Column.ID_FOR_CLIENT), 0, Long.MAX_VALUE));
        double durationMs = logs == null ? millis(Column.DURATION) : logs.durationMs(sheet);
        Row.Outcome outcome = new Row.Outcome(
                durationMs,
                sheet.oneOf(sheet.at(Column.SUCCESS), FLAGS),
                sheet.text(sheet.at(Column.EXCEPTION)),
                (int) sheet.whole(endActive, 0, Integer.MAX_VALUE),
                lacks(Column.RECEIVERS, operation) ? 0 : count(Column.RECEIVERS),
                millis(Column.LAG),
                millis(Column.DELAY),
                censored(),
                millis(Column.ACKNOWLEDGED),
                durationMs);
        return new Row(
                place,
                operation,
                logs == null ? sheet.oneOf(sheet.at(Column.FROM), FLAGS) : operation != Operation.CONNECT,
                millis(Column.START),
                features,
                outcome);
    }

    /** A blank stands for false, as people who mark rows by hand leave it. */
    private boolean censored() {
        return sheet.has(Column.CENSORED)
                && !sheet.text(sheet.at(Column.CENSORED)).isEmpty()
                && sheet.oneOf(sheet.at(Column.CENSORED), FLAGS);
    }

    private int count(Column column) {
        return sheet.has(column) ? (int) sheet.whole(sheet.at(column), 0, Integer.MAX_VALUE) : 0;
    }

    private double millis(Column column) {
        return sheet.has(column) ? sheet.number(sheet.at(column)) : 0;
    }

    /** Logs may leave blank what an operation does not have. */
    private boolean lacks(Column column, Operation operation) {
        boolean absent = column == Column.TOPIC_SIZE
                ? !operation.hasTopic()
                : OF_A_PUBLISH.contains(column) && operation != Operation.PUBLISH;
        return logs != null && absent && sheet.text(sheet.at(column)).isEmpty();
    }
}
