package org.brokercast.app.campaign.results;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.campaign.Findings;
import org.brokercast.app.campaign.FindingsBuilder;
import org.brokercast.app.compare.Comparison;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Section;
import org.brokercast.model.document.Documents;

/** Makes campaigns and cells with chosen figures, from the stored results of a real run. */
public final class Cells {
    public static final Path FIXTURE = Path.of("src/test/resources/campaign-v1");
    public static final Figure LATENCY = Figure.ALL.get(1);
    private static final Results REAL = Results.read(FIXTURE);
    static final Findings AMPLE = ran(10_000, 1);

    private Cells() {}

    /** Uncapped, and without requirements. */
    public static Campaign campaign(int repeats, String... brokers) {
        ObjectNode tree = (ObjectNode) Documents.toTree(REAL.campaign());
        tree.put("repeats", repeats).putArray("cpu").add("none");
        tree.putArray("requirements");
        ArrayNode entries = tree.putArray("brokers");
        Stream.of(brokers).forEach(name -> entries.addObject().put("name", name));
        return Documents.fromTree(tree, Campaign.class, "campaign");
    }

    public static Results results(Campaign campaign, Function<Cell, Map<String, Double>> figures) {
        return results(campaign, figures, cell -> AMPLE);
    }

    /** The same, where each cell is otherwise like the one that is given for it. */
    public static Results results(
            Campaign campaign, Function<Cell, Map<String, Double>> figures, Function<Cell, Findings> like) {
        return Results.of(
                campaign,
                campaign.cells().stream()
                        .map(cell -> {
                            Findings real = like.apply(cell);
                            return CellResult.finished(
                                    cell,
                                    "same",
                                    new Findings(
                                            real.setup(),
                                            real.recording(),
                                            real.training(),
                                            real.forecast(),
                                            figures.apply(cell),
                                            real.ranked(),
                                            real.capacity(),
                                            real.tested(),
                                            List.of(),
                                            real.plots(),
                                            null,
                                            real.rankedDetail()),
                                    List.of("A warning about " + cell.broker()));
                        })
                        .toList());
    }

    /** The real cell, as if it had run so many operations of each kind, at some QoS. */
    static Findings ran(long count, int qos) {
        JsonNode tree = Documents.toTree(REAL.cells().get(0).findings());
        Stream.of("recording", "ranked")
                .flatMap(view -> tree.get(view).findParents("p50Ms").stream())
                .forEach(statistics -> ((ObjectNode) statistics).put("count", count));
        ((ObjectNode) tree.at("/setup/profile")).put("qos", qos);
        return Documents.fromTree(tree, Findings.class, "cell");
    }

    /** The same, as if so many of its ranked sessions had been in time. */
    static Findings inTime(double share) {
        return FindingsBuilder.builder(AMPLE)
                .rankedDetail(new Findings.RankedDetail(share, 240, Map.of(), true))
                .build();
    }

    /** The campaign with other keys. */
    public static Campaign changed(Campaign campaign, Map<String, ?> keys) {
        ObjectNode tree = (ObjectNode) Documents.toTree(campaign);
        return Documents.fromTree(tree.setAll((ObjectNode) Documents.toTree(keys)), Campaign.class, "campaign");
    }

    /** What a terminal shows of it. */
    public static String text(Comparison comparison) {
        return Report.of(comparison.answer(), comparison)
                .with(Section.plain(comparison.detail()))
                .text(true);
    }

    public static String text(Report report) {
        return report.text(true);
    }
}
