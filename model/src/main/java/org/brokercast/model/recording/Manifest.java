package org.brokercast.model.recording;

import static org.brokercast.model.InputException.require;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code manifest.json}.
 *
 * @param complete false while the recording runs, and when it was cut short
 * @param knee the number of clients at which the broker began to stall, where the plan looked for it
 * @param rows how many rows {@code operations.csv} had when this was written; absent in older recordings
 */
public record Manifest(
        String format,
        int version,
        Setup setup,
        boolean complete,
        @Nullable Integer knee,
        List<Case> cases,
        List<String> warnings,
        @Nullable Long rows) {
    public static final String FILE = "manifest.json";
    public static final String FORMAT = "brokercast-recording";
    public static final int VERSION = 1;

    public Manifest {
        Objects.requireNonNull(setup);
        cases = List.copyOf(cases);
        warnings = List.copyOf(warnings);
        for (int i = 0; i < cases.size(); i++) {
            require(cases.get(i).id() == i, "the cases are not numbered in order from 0.");
        }
    }
}
