package org.brokercast.perf;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.FileUtils;

/** Runs the studies that its arguments name. */
final class PerfMain {
    private PerfMain() {}

    public static void main(String[] arguments) throws Exception {
        Map<String, Study> studies = new LinkedHashMap<>();
        studies.put("real-faults", CheckStudies::realFaults);
        studies.put("seeded-faults", CheckStudies::seededFaults);
        studies.put("false-alarms", CheckStudies::falseAlarms);
        studies.put("ci-job", CheckStudies::ciJob);
        if (arguments.length == 0 || !studies.keySet().containsAll(List.of(arguments))) {
            System.err.println("Name one or more of " + String.join(", ", studies.keySet()) + ".");
            System.exit(2);
        }
        for (String name : arguments) {
            Path folder = Files.createTempDirectory("brokercast-perf-");
            try {
                System.out.println("== " + name);
                Objects.requireNonNull(studies.get(name)).run(folder, System.out);
            } finally {
                FileUtils.deleteQuietly(folder.toFile());
            }
        }
    }
}
