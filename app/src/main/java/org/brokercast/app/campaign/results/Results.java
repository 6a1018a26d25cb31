package org.brokercast.app.campaign.results;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Findings;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.engine.OtherRuns;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.recording.Thinness;
import org.brokercast.model.requirement.Shortfall;
import org.brokercast.model.requirement.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code results.json}: a campaign's cells, and all that follows from them.
 *
 * @param verdict of all requirements together; absent where there are none
 * @param missing the cells that must still run
 * @param joined what other commands found of the same brokers
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Results(
        String format,
        int version,
        Campaign campaign,
        @Nullable Verdict verdict,
        List<Advice> advice,
        List<Judgement> requirements,
        List<Ranking> rankings,
        List<String> warnings,
        List<Cell> missing,
        List<CellResult> cells,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Joined> joined) {
    public static final String FILE = "results.json";

    private static final String FORMAT = "brokercast-results";
    private static final int VERSION = 1;

    /** The part of a stored file from which the rest is worked out again. */
    record Stored(
            Campaign campaign,
            List<CellResult> cells,
            @Nullable List<Joined> joined) {
        Stored {
            Objects.requireNonNull(campaign);
            cells = List.copyOf(cells);
        }
    }

    public static Results of(Campaign campaign, List<CellResult> cells) {
        return of(campaign, cells, List.of());
    }

    private static Results of(Campaign campaign, List<CellResult> cells, List<Joined> joined) {
        List<Judgement> judgements = new ArrayList<>();
        for (Cap cap : campaign.caps()) {
            for (String broker : campaign.rivals(cap)) {
                IntStream.range(0, campaign.requirements().size())
                        .forEach(i -> judgements.add(Judgement.of(campaign, i, broker, cap, cells)));
            }
        }
        List<Ranking> rankings = campaign.caps().stream()
                .map(cap -> Ranking.of(campaign, cap, cells))
                .toList();
        long repeats = cells.stream()
                .filter(result -> result.findings() != null)
                .map(result -> result.cell().repeat())
                .distinct()
                .count();
        Set<Cell> ran = cells.stream().map(CellResult::cell).collect(Collectors.toSet());
        return new Results(
                FORMAT,
                VERSION,
                campaign,
                Verdict.ofAll(judgements.stream().map(j -> j.test().verdict()).toList())
                        .orElse(null),
                rankings.stream()
                        .map(ranking -> Advice.of(
                                ranking,
                                judgements,
                                Exclusions.from(ranking, campaign, cells, joined),
                                Exclusions.doubts(ranking, campaign, cells),
                                repeats))
                        .toList(),
                judgements,
                rankings,
                warnings(campaign, cells),
                campaign.cells().stream()
                        .filter(cell -> campaign.needs(cell) && !ran.contains(cell))
                        .toList(),
                cells,
                joined);
    }

    /** With what more commands found, which may change the choice. */
    public Results with(List<Joined> more) {
        return of(
                campaign,
                cells,
                Stream.concat(joined.stream(), more.stream()).distinct().toList());
    }

    /** The caps under which more repeats would change neither an order nor a verdict. */
    public Set<Cap> settled() {
        return rankings.stream()
                .filter(ranking -> ranking.settled(cells) && ranking.brokers().equals(campaign.rivals(ranking.cap())))
                .map(Ranking::cap)
                .filter(cap -> requirements.stream()
                        .noneMatch(j -> j.cap().equals(cap) && j.test().verdict() == Verdict.UNDECIDED))
                .collect(Collectors.toSet());
    }

    /** The cells of one campaign from several folders, such as its shards. */
    public static Results of(List<ResultFolder> folders) {
        Campaign campaign = ResultFolder.commonCampaign(folders);
        if (campaign.thesis() != null) {
            throw new InputException(folders.get(0).path()
                    + " holds a thesis campaign, which ranks no brokers. Name the folder of another campaign.");
        }
        Map<Cell, CellResult> cells = new HashMap<>();
        for (ResultFolder folder : folders) {
            folder.results()
                    .forEach(result ->
                            cells.merge(result.cell(), result, (one, other) -> either(one, other, folder.path())));
        }
        return of(
                campaign,
                campaign.cells().stream()
                        .map(cells::get)
                        .filter(Objects::nonNull)
                        .toList(),
                campaign.names().stream()
                        .flatMap(name -> folders.stream()
                                .map(folder -> folder.checkOf(name))
                                .filter(check -> Files.exists(check.resolve(Joined.CHECK_FILE)))
                                .limit(1)
                                .flatMap(check -> Joined.ofChecks(check, phrase -> name).stream()))
                        .toList());
    }

    private static CellResult either(CellResult one, CellResult other, Path folder) {
        if (one.findings() != null && other.findings() != null && !one.equals(other)) {
            throw new InputException(folder + " holds " + one.cell().phrase()
                    + ", and so does an earlier folder. Give each shard once, or use 'compare'.");
        }
        return one.findings() != null ? one : other;
    }

    /** Reads a {@code results.json}, or a result folder. One that holds a merged report yields all of its cells. */
    public static Results read(Path path) {
        Path file = Files.isDirectory(path) ? path.resolve(FILE) : path;
        boolean unreported = Files.isDirectory(path) && !Files.exists(file);
        Results fresh = unreported || ResultFolder.holdsCampaign(path) ? of(List.of(ResultFolder.open(path))) : null;
        Stored stored = unreported ? null : Documents.readVersioned(file, FORMAT, VERSION, Stored.class);
        return stored == null || (fresh != null && fresh.cells.size() >= stored.cells.size())
                ? Objects.requireNonNull(fresh)
                : of(stored.campaign, stored.cells, Objects.requireNonNullElse(stored.joined, List.of()));
    }

    /** The same after workers were lost, each for the cause in a sentence. Then nothing is decided. */
    public Results without(List<String> lostWorkers) {
        return lostWorkers.isEmpty()
                ? this
                : new Results(
                        format,
                        version,
                        campaign,
                        Verdict.UNDECIDED,
                        advice,
                        requirements,
                        rankings,
                        Stream.of(
                                        lostWorkers,
                                        List.of(
                                                "The campaign is undecided until it is whole. Run it again with the same --out for the missing shards."),
                                        warnings)
                                .flatMap(List::stream)
                                .toList(),
                        missing,
                        cells,
                        joined);
    }

    public Stream<Findings> findings() {
        return cells.stream().map(CellResult::findings).filter(Objects::nonNull);
    }

    /** What of the campaign's profile was not run, in any of its cells. */
    public Shortfall shortfall() {
        return campaign.shortfallIn(cells);
    }

    private static List<String> warnings(Campaign campaign, List<CellResult> cells) {
        Set<String> warnings = new LinkedHashSet<>();
        Map<Cap, Setup> firstOfCap = new HashMap<>();
        Map<String, String> idling = new LinkedHashMap<>();
        Map<String, Set<String>> builds = new LinkedHashMap<>();
        for (CellResult result : cells) {
            Findings findings = result.findings();
            if (findings == null) {
                warnings.add(result.cell().phrase() + " failed: " + result.error());
                continue;
            }
            result.warnings().stream().filter(OtherRuns.WARNING::equals).forEach(warnings::add);
            Setup first = firstOfCap.computeIfAbsent(result.cell().cap(), cap -> findings.setup());
            List<BrokerInfo> both = Stream.of(first, findings.setup())
                    .map(Setup::broker)
                    .sorted(Comparator.comparing(BrokerInfo::name))
                    .toList();
            both.get(0).mixedPaths(both.get(1)).ifPresent(warnings::add);
            if (!first.machine().equals(findings.setup().machine())) {
                warnings.add(
                        "The repeats ran on different machines. Rivals are compared within each repeat, but each broker's interval spans the machines.");
            }
            if (!first.profile().equals(findings.setup().profile())) {
                warnings.add("Not all brokers allow the profile's QoS, so they did not all do the same work.");
            }
            findings.setup()
                    .shortfall(campaign.profile())
                    .reasons()
                    .forEach(reason -> warnings.add(result.cell().broker() + ": " + reason));
            Thinness.idleWarning(findings.setup().broker())
                    .ifPresent(warning -> idling.putIfAbsent(
                            result.cell().broker() + " " + result.cell().cap().phrase(), warning));
            builds.computeIfAbsent(result.cell().broker(), broker -> new HashSet<>())
                    .add(String.valueOf(result.fingerprint()));
        }
        builds.entrySet().stream()
                .filter(entry -> entry.getValue().size() > 1)
                .forEach(entry -> warnings.add(
                        "The program, image or configuration of " + entry.getKey() + " differs between the shards."));
        idling.forEach((broker, warning) -> warnings.add(broker + ": " + warning));
        lagWarning(cells).ifPresent(warnings::add);
        return List.copyOf(warnings);
    }

    /** One warning for all ranked cases in which the recorder was behind. */
    private static Optional<String> lagWarning(List<CellResult> cells) {
        List<Case.Result> ranked = cells.stream()
                .map(CellResult::findings)
                .filter(Objects::nonNull)
                .map(Findings::ranked)
                .filter(Objects::nonNull)
                .flatMap(view -> view.cases().stream())
                .map(Case::result)
                .filter(Objects::nonNull)
                .toList();
        List<Case.Result> lagged = ranked.stream().filter(Case.Result::lagged).toList();
        String where = "In " + lagged.size() + " of the " + Units.counted(ranked.size(), "ranked run") + ", ";
        if (lagged.stream().anyMatch(Case.Result::saturated)) {
            return Optional.of(
                    where
                            + "the recorder had no time to spare, so the latencies are partly its own, and may not tell the brokers apart. Use fewer clients.");
        }
        return lagged.stream()
                .map(Case.Result::lagShare)
                .max(Comparator.naturalOrder())
                .map(
                        share -> where + "the recorder's own delays made up as much as " + Units.percent(share)
                                + " of the latency. That changes the choice only if it rests on latencies that differ by less than that.");
    }
}
