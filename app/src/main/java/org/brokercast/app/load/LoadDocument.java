package org.brokercast.app.load;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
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
        MaxSearch.@Nullable Outcome search,
        @Nullable String brokerOnLoss,
        List<String> warnings,
        List<String> doubts) {
    public static final String FILE = "load.json";
    public static final String FORMAT = "brokercast-load";
    private static final int VERSION = 1;

    public @Nullable Verdict verdict() {
        return search == null ? load.verdict() : search.verdict();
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
            tree.put("limitedBy", search.limitedBy()).set("steps", Documents.toTree(search.steps()));
        }
        tree.put("latency", latency.toString());
        tree.set("warnings", Documents.toTree(warnings));
        tree.set("broker", Documents.toTree(broker));
        tree.set("profile", Documents.toTree(profile));
        return tree;
    }
}
