package org.brokercast.app.campaign;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.brokercast.bench.verify.Evidence;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code cell.json}: what a cell found, or why it failed.
 *
 * @param fingerprint of the broker's entry, and of its program or image; absent where that could not be found
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record CellResult(
        String format,
        int version,
        Cell cell,
        @Nullable String fingerprint,
        @Nullable Findings findings,
        @Nullable String error,
        List<String> warnings) {
    static final String FILE = "cell.json";

    private static final String FORMAT = "brokercast-cell";
    private static final int VERSION = 1;

    public CellResult {
        Objects.requireNonNull(cell);
        warnings = List.copyOf(warnings);
    }

    public static CellResult finished(Cell cell, String fingerprint, Findings findings, List<String> warnings) {
        return new CellResult(FORMAT, VERSION, cell, fingerprint, findings, null, warnings);
    }

    public static CellResult failed(Cell cell, String error, List<String> warnings) {
        return new CellResult(FORMAT, VERSION, cell, null, null, error, warnings);
    }

    /** Whether it searched the broker for its capacity. An older cell has only a forecast. */
    public boolean searched() {
        return findings != null && findings.confirmed() != null;
    }

    /** The finished cells of one broker under one cap, in the order of their repeats. */
    public static List<CellResult> repeats(List<CellResult> results, String broker, Cap cap) {
        return results.stream()
                .filter(result -> result.findings != null
                        && result.cell.broker().equals(broker)
                        && result.cell.cap().equals(cap))
                .sorted(Comparator.comparingInt(result -> result.cell.repeat()))
                .toList();
    }

    /** What all repeats of a broker and cap saw of one requirement, in the order of the repeats. */
    public static Evidence evidence(List<CellResult> results, String broker, Cap cap, int requirement) {
        return repeats(results, broker, cap).stream()
                .map(result -> Objects.requireNonNull(result.findings)
                        .requirements()
                        .get(requirement)
                        .evidence())
                .reduce(Evidence.NONE, Evidence::then);
    }

    static CellResult read(Path file) {
        return Documents.readVersioned(file, FORMAT, VERSION, CellResult.class);
    }
}
