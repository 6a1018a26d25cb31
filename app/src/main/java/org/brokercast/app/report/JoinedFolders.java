package org.brokercast.app.report;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.app.campaign.results.CampaignReport;
import org.brokercast.app.campaign.results.Joined;
import org.brokercast.app.campaign.results.Results;
import org.brokercast.app.load.LoadDocument;
import org.brokercast.app.render.Report;
import org.brokercast.app.size.SizeDocument;
import org.brokercast.model.InputException;
import org.brokercast.model.recording.Cap;

/** Makes one page of a campaign and of what {@code load}, {@code size} and {@code check} found of its brokers. */
final class JoinedFolders {
    private JoinedFolders() {}

    /** Whether some folders are a campaign's, and others are not. */
    static boolean suit(List<Path> paths) {
        return paths.stream()
                        .map(path -> FolderKind.of(path) == FolderKind.CAMPAIGN)
                        .distinct()
                        .count()
                > 1;
    }

    static Report report(List<Path> paths, Path into) {
        Map<Boolean, List<Path>> byKind =
                paths.stream().collect(Collectors.partitioningBy(path -> FolderKind.of(path) == FolderKind.CAMPAIGN));
        List<Path> campaigns = Objects.requireNonNull(byKind.get(true));
        Results results = campaigns.size() == 1
                ? Results.read(campaigns.get(0))
                : Results.of(campaigns.stream().map(ResultFolder::open).toList());
        List<String> names = results.campaign().names();
        return CampaignReport.saved(
                results.with(Objects.requireNonNull(byKind.get(false)).stream()
                        .flatMap(path -> read(path, names).stream())
                        .toList()),
                into);
    }

    private static List<Joined> read(Path path, List<String> names) {
        FolderKind kind = FolderKind.of(path);
        if (kind == FolderKind.LOAD) {
            LoadDocument load = LoadDocument.read(path);
            return List.of(new Joined(
                    Joined.Kind.LOAD,
                    named(load.broker().name(), names, path),
                    load.broker().cap(),
                    load.verdict(),
                    null,
                    load.report().answer().answer()));
        }
        if (kind == FolderKind.SIZE) {
            SizeDocument size = SizeDocument.read(path);
            return List.of(new Joined(
                    Joined.Kind.SIZE,
                    named(size.brokerName(), names, path),
                    Cap.NONE,
                    null,
                    size.coresOfOneBroker().orElse(null),
                    size.report().answer().answer()));
        }
        InputException.require(
                Files.exists(path.resolve(Joined.CHECK_FILE)),
                "Only the folders of 'load', 'size' and 'check' can join a campaign, and " + path
                        + " holds none of load.json, size.json and check.json. Report on it alone.");
        // A check tells of a broker that it started by its name, its version and its cap.
        return Joined.ofChecks(
                path, phrase -> named(phrase.replaceFirst("(.*) \\(.*\\) (uncapped|at a .*)", "$1"), names, path));
    }

    private static String named(String broker, List<String> names, Path path) {
        InputException.require(
                names.contains(broker),
                path + " is about " + broker + ", which is none of the campaign's brokers: " + String.join(", ", names)
                        + ". Measure it under the same name, or report on it alone.");
        return broker;
    }
}
