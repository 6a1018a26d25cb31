package org.brokercast.model.recording.files;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjDoubleConsumer;
import org.brokercast.model.recording.Manifest;
import org.brokercast.model.recording.Row;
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

    private final CsvLines csv;
    private final Manifest manifest;
    private final @Nullable BareLogs logs;
    private final CensoredLatencies censoredLatencies = new CensoredLatencies();
    private int startActive;
    private int endActive;
    private int cost = -1;

    RowReader(Path file, Manifest manifest, @Nullable BareLogs logs) {
        this.csv = CsvLines.ofOperations(file);
        this.manifest = manifest;
        this.logs = logs;
    }

    /** Each row comes with its cost: the value in the column {@code target}, or else the time from its sending to its end. */
    void forEach(@Nullable String target, ObjDoubleConsumer<Row> action) {
        csv.forEachLine(!manifest.complete(), () -> findColumns(target), () -> {
            Row row = censoredLatencies.estimate(row());
            action.accept(
                    row, cost < 0 || !row.outcome().success() ? row.outcome().serviceMs() : csv.number(cost));
        });
    }

    private void findColumns(@Nullable String target) {
        boolean old = logs != null && BareLogs.countsOnlyAtTheEnd(csv);
        startActive = csv.require(old ? OLD_ACTIVE_REQUESTS : Column.START_ACTIVE_REQUESTS.header);
        endActive = csv.require(old ? OLD_ACTIVE_REQUESTS : Column.END_ACTIVE_REQUESTS.header);
        (logs == null || csv.has(Column.CASE) ? Column.ALL : Column.OF_THE_THESIS)
                .stream()
                        .filter(column -> !column.optional()
                                && column != Column.START_ACTIVE_REQUESTS
                                && column != Column.END_ACTIVE_REQUESTS)
                        .forEach(column -> csv.require(column.header));
        cost = target == null ? -1 : csv.require(target);
    }

    private Row row() {
        Operation operation = csv.oneOf(Column.MSG, Operation.ALL);
        Features features = new Features();
        for (Column column : Column.ALL) {
            if (column.feature != null && !lacks(column, operation)) {
                int position = column == Column.START_ACTIVE_REQUESTS ? startActive : csv.at(column);
                features.set(column.feature, csv.whole(position, 0, Long.MAX_VALUE));
            }
        }
        int caseId =
                logs == null ? (int) csv.whole(Column.CASE, 0, manifest.cases().size() - 1) : logs.caseOf(csv);
        int client = logs == null
                ? (int) csv.whole(Column.CLIENT, 0, manifest.cases().get(caseId).clients() - 1)
                : BareLogs.clientOf(csv);
        Row.Place place = new Row.Place(
                caseId,
                client,
                count(Column.SESSION),
                count(Column.STEP),
                csv.has(Column.PHASE) ? csv.oneOf(Column.PHASE, List.of(Phase.values())) : Phase.MEASURE,
                csv.whole(Column.GLOBAL_ID, 0, Long.MAX_VALUE),
                csv.whole(Column.ID_FOR_CLIENT, 0, Long.MAX_VALUE));
        double durationMs = logs == null ? millis(Column.DURATION) : logs.durationMs(csv);
        Row.Outcome outcome = new Row.Outcome(
                durationMs,
                ending(),
                csv.text(Column.EXCEPTION),
                (int) csv.whole(endActive, 0, Integer.MAX_VALUE),
                lacks(Column.RECEIVERS, operation) ? 0 : count(Column.RECEIVERS),
                millis(Column.LAG),
                millis(Column.DELAY),
                censored(),
                millis(Column.ACKNOWLEDGED),
                durationMs);
        boolean connected = logs == null ? csv.oneOf(Column.FROM, FLAGS) : operation != Operation.CONNECT;
        return new Row(place, operation, connected, millis(Column.START), features, outcome);
    }

    private Row.Ending ending() {
        if (csv.oneOf(Column.SUCCESS, FLAGS)) {
            return Row.Ending.SUCCEEDED;
        }
        return csv.text(Column.EXCEPTION).startsWith(RowText.TIMED_OUT) ? Row.Ending.TIMED_OUT : Row.Ending.REFUSED;
    }

    /** A blank stands for false, as people who mark rows by hand leave it. */
    private boolean censored() {
        return csv.has(Column.CENSORED) && !csv.text(Column.CENSORED).isEmpty() && csv.oneOf(Column.CENSORED, FLAGS);
    }

    private int count(Column column) {
        return csv.has(column) ? (int) csv.whole(column, 0, Integer.MAX_VALUE) : 0;
    }

    private double millis(Column column) {
        return csv.has(column) ? csv.number(csv.at(column)) : 0;
    }

    /** Logs may leave blank what an operation does not have. */
    private boolean lacks(Column column, Operation operation) {
        boolean absent = column == Column.TOPIC_SIZE
                ? !operation.hasTopic()
                : OF_A_PUBLISH.contains(column) && operation != Operation.PUBLISH;
        return logs != null && absent && csv.text(column).isEmpty();
    }
}
