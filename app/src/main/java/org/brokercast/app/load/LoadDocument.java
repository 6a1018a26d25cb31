package org.brokercast.app.load;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.brokercast.app.render.Report;
import org.brokercast.bench.load.LoadResult;
import org.brokercast.bench.load.MaxSearch;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.jspecify.annotations.Nullable;

/**
 * A load or a search, as {@code load.json} and {@code --json} hold it. The fields of the load stand at the top, beside
 * these.
 *
 * @param latency the one that the timeline and a search's steps show
 * @param brokerOnLoss a line in which the broker's log says that it dropped messages
 * @param doubts those of the warnings that could change the answer
 */
public record LoadDocument(
        BrokerInfo broker,
        Profile profile,
        LoadLatency latency,
        LoadResult load,
        MaxSearch.@Nullable Result search,
        @Nullable String brokerOnLoss,
        List<String> warnings,
        List<String> doubts) {
    public static final String FILE = "load.json";
    public static final String FORMAT = "brokercast-load";
    private static final int VERSION = 1;

    public @Nullable Verdict verdict() {
        return search == null ? load.verdict() : search.verdict();
    }

    public Report report() {
        return new LoadSummary(this).report();
    }

    /** A percentile of the latency that is shown, or a dash where too few were timed for it. */
    public String shownMs(double percentile, Function<LoadResult.Spread, @Nullable Double> figure) {
        LoadResult.Spread spread = load.spread(latency);
        return LoadSummary.known(spread, percentile, figure.apply(spread));
    }

    public static boolean isIn(Path folder) {
        return Files.exists(folder.resolve(FILE));
    }

    /** Reads the {@link #FILE} of a folder. One from before a count was kept has 0 for it. */
    public static LoadDocument read(Path folder) {
        Path file = folder.resolve(FILE);
        ObjectNode tree = (ObjectNode)
                Documents.toTree(new LoadResult.Troubles(0, 0, 0, 0, 0, 0, 0, 0, 0, false, 0, 0, Map.of()));
        Stream.of("streams", "groups").forEach(tree::putObject);
        tree.setAll(Documents.readVersioned(file, FORMAT, VERSION, ObjectNode.class));
        LoadResult load = Documents.fromTree(tree, LoadResult.class, file.toString());
        Stored rest = Documents.fromTree(tree, Stored.class, file.toString());
        MaxSearch.Result search = rest.steps == null || rest.limitedBy == null || load.verdict() == null
                ? null
                : new MaxSearch.Result(
                        tree.has("maxRate") ? MaxSearch.Goal.RATE : MaxSearch.Goal.CLIENTS,
                        load.verdict(),
                        rest.maxRate == null ? rest.maxClients : rest.maxRate,
                        // The file has a word for two limits, and a finished sentence for any other.
                        switch (rest.limitedBy) {
                            case "broker" -> MaxSearch.LimitedBy.BROKER;
                            case "generator" -> MaxSearch.LimitedBy.GENERATOR;
                            default -> MaxSearch.LimitedBy.STOPPED;
                        },
                        rest.limitedBy,
                        rest.steps,
                        load);
        return new LoadDocument(
                rest.broker,
                rest.profile,
                rest.latency,
                load,
                search,
                rest.brokerOnLoss,
                Objects.requireNonNullElse(rest.warnings, List.of()),
                Objects.requireNonNullElse(rest.doubts, List.of()));
    }

    /** What the file holds beside the load. */
    record Stored(
            BrokerInfo broker,
            Profile profile,
            LoadLatency latency,
            @Nullable List<String> warnings,
            @Nullable List<String> doubts,
            @Nullable String brokerOnLoss,
            @Nullable Double maxRate,
            @Nullable Double maxClients,
            @Nullable String limitedBy,
            @Nullable List<MaxSearch.Step> steps) {
        Stored {
            Stream.of(broker, profile, latency).forEach(Objects::requireNonNull);
        }
    }

    /** {@code broker}, {@code generator}, or a sentence on what else kept the search from going higher. */
    static String limitOf(MaxSearch.Result search) {
        return switch (search.limitedBy()) {
            case BROKER -> "broker";
            case GENERATOR -> "generator";
            case QUOTA ->
                "Above that, the broker said that a quota was reached, so this is the quota and not its capacity.";
            case WINDOW -> "Above that, our own in-flight window held the publishers back. Raise --in-flight.";
            case DEPARTURES ->
                "Above that, subscribers left while messages were on their way, so it was not clear whether the requirements were met.";
            case LOGINS -> "The profile has logins, ids or certificates for no more clients.";
            case ROOM -> "For more, the generator lacks " + search.cause() + ".";
            case STOPPED, NOT_RUN -> search.cause();
        };
    }

    public ObjectNode toTree() {
        ObjectNode tree = ((ObjectNode) Documents.toTree(Map.of("format", FORMAT))).put("version", VERSION);
        tree.setAll((ObjectNode) Documents.toTree(load));
        Verdict verdict = verdict();
        tree.put("verdict", verdict == null ? null : verdict.toString());
        if (search != null) {
            Double most = search.most();
            if (search.goal() == MaxSearch.Goal.RATE) {
                tree.put("maxRate", most);
            } else {
                tree.put("maxClients", most == null ? null : Long.valueOf(Math.round(most)));
            }
            tree.put("limitedBy", limitOf(search)).set("steps", Documents.toTree(search.steps()));
        }
        tree.put("latency", latency.toString());
        tree.set("warnings", Documents.toTree(warnings));
        tree.set("doubts", Documents.toTree(doubts));
        tree.put("brokerOnLoss", brokerOnLoss);
        tree.set("broker", Documents.toTree(broker));
        tree.set("profile", Documents.toTree(profile));
        return tree;
    }
}
