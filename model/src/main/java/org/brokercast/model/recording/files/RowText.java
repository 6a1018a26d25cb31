package org.brokercast.model.recording.files;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.workload.Roster;

/** Spells rows as the fields of {@code operations.csv}. */
public final class RowText {
    public static final List<String> COLUMNS =
            Column.ALL.stream().map(column -> column.header).toList();
    /** So many of the columns are the thesis's. They come first. */
    public static final int THESIS_COLUMNS = Column.OF_THE_THESIS.size();
    /** What tells recordings apart in a file that holds several. */
    public static final List<String> DATASET_COLUMNS = List.of("Broker", "Cap", "Repeat");

    /** No column tells a time-out from a refusal, so these first words of a failure's message are part of the format. */
    static final String TIMED_OUT = "timed out";

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final Pattern FORMULA = Pattern.compile("(?s)\\s*[=+\\-@].+");
    private static final Pattern NUMBER = Pattern.compile("-?[\\d.]+([eE][+-]?\\d+)?");

    private final Instant started;
    private final List<Roster> rosters = new ArrayList<>();

    public RowText(Setup setup, List<Case> cases) {
        this.started = Instant.parse(setup.started());
        cases.forEach(this::add);
    }

    void add(Case next) {
        rosters.add(next.roster());
    }

    /** Puts an apostrophe before a text that a spreadsheet would take for a formula. */
    public static String inert(String text) {
        return FORMULA.matcher(text).matches() && !NUMBER.matcher(text).matches() ? "'" + text : text;
    }

    public List<String> fields(Row row) {
        String[] fields = new String[Column.ALL.size()];
        Arrays.setAll(fields, i -> text(row, Column.ALL.get(i)));
        return Arrays.asList(fields);
    }

    private String text(Row row, Column column) {
        Row.Place place = row.place();
        Row.Outcome outcome = row.outcome();
        return switch (column) {
            case TIME -> TIME.format(started.plus(Units.ofMs(row.startMs() + outcome.durationMs())));
            case ID_FOR_CLIENT -> Long.toString(place.idForClient());
            case GLOBAL_ID -> Long.toString(place.globalId());
            case CLIENT -> Integer.toString(place.client());
            case END_ACTIVE_REQUESTS -> Integer.toString(outcome.endActiveRequests());
            case MSG -> row.operation().toString();
            case FROM -> Boolean.toString(row.connectedBefore());
            case TO -> Boolean.toString(row.connectedAfter());
            case RETAIN -> "false";
            case RECEIVERS -> Integer.toString(outcome.receivers());
            case SUCCESS -> Boolean.toString(outcome.success());
            case EXCEPTION -> reason(outcome);
            case DURATION -> millis(outcome.durationMs());
            case CASE -> Integer.toString(place.caseId());
            case SESSION -> Integer.toString(place.session());
            case STEP -> Integer.toString(place.step());
            case PHASE -> place.phase().toString();
            case START -> millis(row.startMs());
            case LAG -> millis(outcome.lagMs());
            case DELAY -> millis(outcome.delayMs());
            case GROUP -> rosters.get(place.caseId()).group(place.client()).name();
            case CENSORED -> Boolean.toString(outcome.censored());
            case ACKNOWLEDGED -> millis(outcome.acknowledgedMs());
            default -> Long.toString(row.features().get(Objects.requireNonNull(column.feature)));
        };
    }

    private static String reason(Row.Outcome outcome) {
        String text = outcome.message().isEmpty() ? "" : inert(outcome.message().replaceAll("\\p{Cntrl}", " "));
        boolean readAsItEnded = outcome.success() || text.strip().startsWith(TIMED_OUT) != outcome.refused();
        return readAsItEnded ? text : (outcome.refused() ? "refused" : TIMED_OUT) + ": " + text;
    }

    /** Four decimals, which no locale mistakes for a thousands group. */
    static String millis(double ms) {
        return BigDecimal.valueOf(Math.round(ms * 1e4), 4).toPlainString();
    }
}
