package org.brokercast.model.recording.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.Setting;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Manifest;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Think;
import org.jspecify.annotations.Nullable;

/**
 * Logs without a manifest: mqttCheck's files, or a copy of ours. Those without a Case column do not mark their cases, so
 * all rows with the same number of clients count as one.
 */
public final class BareLogs {
    private static final double MS_PER_SECOND = 1000;
    private static final double MQTTCHECK_DEADLINE_MS = 15_000;
    private static final int MOST_CASES = 100_000;
    private static final int MOST_TOPIC_BYTES = 65_535;
    /** A simulated topic is a stem, and a number of about this many digits. */
    private static final int TOPIC_DIGITS = 2;

    private static final Pattern CLIENT = Pattern.compile("[\\p{L}_ ]*(\\d{1,9})(?:\\.0)?");
    /** Whole, or with what may be thousands separators. */
    private static final Pattern MAYBE_TICKS = Pattern.compile("\\d+(\\.0)?|\\d{1,3}([.,]\\d{3}){1,6}");

    final List<Path> files;
    private final Path path;
    private final @Nullable Double ticksPerSecond;
    private final Map<Long, Integer> clientsByCase = new TreeMap<>();
    private final Map<Long, Integer> caseIds = new HashMap<>();
    private final Map<Integer, Path> fileByClient = new HashMap<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final Set<List<String>> datasets = new HashSet<>();
    private boolean surelyMs;
    private long longestTopic;

    /** Reads a file, or every CSV file of a folder, once. Without a rate, durations are in ms. */
    BareLogs(Path path, @Nullable Double ticksPerSecond) {
        this.path = path;
        this.ticksPerSecond = ticksPerSecond;
        this.files = Files.isDirectory(path) ? filesIn(path) : List.of(path);
        files.forEach(this::scan);
        if (clientsByCase.isEmpty()) {
            throw new InputException(path + " holds no operation. Check the path.");
        }
        if (ticksPerSecond == null && !surelyMs) {
            throw new InputException(path + ": the durations may be ticks, whose rate is not in the file. Give it with "
                    + Setting.TICKS_PER_SECOND + ", which is 1000 for ms.");
        }
        clientsByCase.keySet().forEach(key -> caseIds.put(key, caseIds.size()));
    }

    private static List<Path> filesIn(Path folder) {
        if (Files.exists(folder.resolve(Recording.OPERATIONS_FILE))) {
            return List.of(folder.resolve(Recording.OPERATIONS_FILE));
        }
        try (Stream<Path> entries = Files.list(folder)) {
            List<Path> files = entries.filter(
                            file -> String.valueOf(file.getFileName()).matches("(?i)[^.~].*\\.(csv|tsv)"))
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new InputException(folder
                        + " holds no recording and no CSV file. Name a folder that 'record' wrote, or one of logs.");
            }
            return files;
        } catch (IOException e) {
            throw InputException.unreadable(folder, e);
        }
    }

    private void scan(Path file) {
        CsvLines csv = CsvLines.ofOperations(file);
        List<Integer> labels = new ArrayList<>();
        csv.forEachLine(false, () -> scanHeader(file, csv, labels), () -> scanLine(file, csv, labels));
    }

    private void scanHeader(Path file, CsvLines csv, List<Integer> labels) {
        Stream.of(Column.CLIENT, Column.POPULATION, Column.TOPIC_SIZE, Column.DURATION)
                .forEach(column -> csv.require(column.header));
        RowText.DATASET_COLUMNS.stream()
                .map(csv::find)
                .filter(position -> position >= 0)
                .forEach(labels::add);
        if (csv.has(Column.CASE)) {
            refuseTicks(file, ticksPerSecond);
        }
        if (countsOnlyAtTheEnd(csv)) {
            warnings.add(
                    "These logs count the active requests only at an operation's end, so that count stands in for the one at its start. This flatters a model.");
        }
    }

    private void scanLine(Path file, CsvLines csv, List<Integer> labels) {
        clientsByCase.put(caseKey(csv), (int) csv.whole(Column.POPULATION, 1, Profile.MAX_CLIENTS));
        if (!csv.text(Column.TOPIC_SIZE).isEmpty()) {
            longestTopic = Math.max(longestTopic, csv.whole(Column.TOPIC_SIZE, 0, 2L * MOST_TOPIC_BYTES));
        }
        surelyMs |= csv.has(Column.CASE)
                || !MAYBE_TICKS.matcher(csv.text(Column.DURATION)).matches();
        // A broken duration is named here, before it can pass for one in ms.
        durationMs(csv);
        Path first = fileByClient.computeIfAbsent(clientOf(csv), client -> file);
        if (!first.equals(file)) {
            warnings.add(first.getFileName() + " and " + file.getFileName()
                    + " log the same client. If one is a copy, remove it.");
        }
        datasets.add(labels.stream().map(csv::text).toList());
        if (datasets.size() > 1) {
            throw csv.fault("another broker, cap or repeat begins here. Name the recording of one cell.");
        }
        if (clientsByCase.size() > MOST_CASES) {
            throw csv.fault("more than " + MOST_CASES + " cases, which is the limit.");
        }
    }

    static void refuseTicks(Path ours, @Nullable Double ticksPerSecond) {
        if (ticksPerSecond != null && ticksPerSecond != MS_PER_SECOND) {
            throw new InputException(
                    ours + " is Brokercast's own, with durations in ms. Leave out " + Setting.TICKS_PER_SECOND + ".");
        }
    }

    static boolean countsOnlyAtTheEnd(CsvLines csv) {
        return !csv.has(Column.START_ACTIVE_REQUESTS) && csv.find(RowReader.OLD_ACTIVE_REQUESTS) >= 0;
    }

    private static long caseKey(CsvLines csv) {
        return csv.whole(csv.has(Column.CASE) ? Column.CASE : Column.POPULATION, 0, Integer.MAX_VALUE);
    }

    int caseOf(CsvLines csv) {
        Integer id = caseIds.get(caseKey(csv));
        if (id == null) {
            throw csv.fault("the file has changed while it was read. Try again when it is complete.");
        }
        return id;
    }

    static int clientOf(CsvLines csv) {
        Matcher client = CLIENT.matcher(csv.text(Column.CLIENT));
        if (!client.matches()) {
            throw csv.bad(csv.at(Column.CLIENT), "a number, or a name such as client7");
        }
        return Integer.parseInt(client.group(1));
    }

    double durationMs(CsvLines csv) {
        int position = csv.at(Column.DURATION);
        return ticksPerSecond == null || ticksPerSecond == MS_PER_SECOND
                ? csv.number(position)
                : MS_PER_SECOND * (double) csv.whole(position, 0, Long.MAX_VALUE) / ticksPerSecond;
    }

    /** The little that the logs say of themselves. The rest is mqttCheck's. */
    Manifest manifest() {
        String name = String.valueOf(path.toAbsolutePath().normalize().getFileName());
        BrokerInfo broker = new BrokerInfo(
                name,
                "unknown",
                false,
                Map.of(),
                Cap.NONE,
                "unknown",
                "an unknown path",
                null,
                null,
                Map.of(),
                null,
                null,
                null);
        Setup setup = new Setup(
                "unknown",
                Instant.EPOCH.toString(),
                new Setup.Machine("unknown", "unknown", 0, "unknown", null),
                broker,
                "unknown",
                "unknown",
                "logs",
                Profile.DEFAULT,
                0,
                MQTTCHECK_DEADLINE_MS,
                (int) Math.max(0, longestTopic - TOPIC_DIGITS),
                null,
                null);
        List<Case> cases = new ArrayList<>();
        Profile profile = Profile.DEFAULT.withThink(new Think(0, 0));
        for (int clients : clientsByCase.values()) {
            cases.add(new Case(
                    cases.size(), Role.TRAIN, clients, profile, 0, new Case.Result(0, 0, null, null, null, null)));
        }
        return new Manifest(Manifest.FORMAT, Manifest.VERSION, setup, true, null, cases, List.copyOf(warnings), null);
    }
}
