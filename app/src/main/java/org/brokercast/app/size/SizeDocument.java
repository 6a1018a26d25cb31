package org.brokercast.app.size;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.brokercast.app.render.Notice;
import org.brokercast.app.render.Report;
import org.brokercast.app.view.PeakView;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.MemoryCosts;
import org.brokercast.model.recording.SizeQuestion;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.OtherMachine;
import org.brokercast.smc.forecast.SizeFigure;
import org.brokercast.smc.forecast.Sizer;
import org.brokercast.smc.forecast.Sizing;
import org.jspecify.annotations.Nullable;

/**
 * An answer of {@code size}, as {@code size.json} and {@code --json} hold it.
 *
 * @param curve the cores for some fleets around the one that was asked about; empty without a folder for the chart
 */
public record SizeDocument(
        SizedFleet fleet,
        List<String> assumptions,
        Confirmation confirm,
        List<ChartPoint> curve,
        List<Notice> notices) {
    public static final String FILE = "size.json";
    public static final String FORMAT = "brokercast-size";
    private static final int VERSION = 1;
    /** The chart's points, as multiples of the clients that were asked about. */
    private static final double[] CHART_STEPS = {0.25, 0.5, 1, 1.5};

    record ChartPoint(int clients, SizeFigure cores) {}

    /** What the file holds beside the fields of the question and of the sizing. Older files lack those that may be absent. */
    record Stored(
            BrokerInfo broker,
            boolean tls,
            @Nullable MemoryCosts memoryCosts,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            OtherMachine otherMachine,

            Profile profile,
            List<String> assumptions,
            String confirm,
            @Nullable Integer confirmClients,
            @Nullable List<ChartPoint> curve,
            @Nullable List<String> warnings,
            @Nullable List<String> doubts) {
        Stored {
            Stream.of(broker, profile, assumptions, confirm).forEach(Objects::requireNonNull);
        }
    }

    static List<ChartPoint> curve(SizedFleet fleet, Sizer sizer) {
        int asked = fleet.question().clients();
        return Arrays.stream(CHART_STEPS)
                .mapToInt(step -> (int)
                        Math.max(fleet.profile().leastClients(), Math.min(Profile.MAX_LOAD_CLIENTS, step * asked)))
                .distinct()
                .boxed()
                .flatMap(clients -> (clients == asked
                                ? Optional.ofNullable(fleet.sizing().cores())
                                : sizer.cores(clients))
                        .map(cores -> new ChartPoint(clients, cores)).stream())
                .toList();
    }

    public static SizeDocument read(Path folder) {
        String file = folder.resolve(FILE).toString();
        ObjectNode tree = Documents.readVersioned(Path.of(file), FORMAT, VERSION, ObjectNode.class);
        tree.putArray("loadOptions");
        Stored stored = Documents.fromTree(tree, Stored.class, file);
        Sizing sizing = Documents.fromTree(tree, Sizing.class, file);
        SizeQuestion question = Documents.fromTree(tree, SizeQuestion.class, file);
        List<String> warnings = Objects.requireNonNullElse(stored.warnings, List.of());
        return new SizeDocument(
                new SizedFleet(
                        stored.broker,
                        stored.tls,
                        Optional.ofNullable(stored.memoryCosts),
                        Optional.ofNullable(stored.otherMachine),
                        stored.profile,
                        question,
                        sizing),
                stored.assumptions,
                new Confirmation(stored.confirm, stored.confirmClients),
                stored.curve != null
                        ? stored.curve
                        : Stream.ofNullable(sizing.cores())
                                .map(cores -> new ChartPoint(question.clients(), cores))
                                .toList(),
                Stream.concat(
                                Notice.ofEarlyStop(tree).stream(),
                                Notice.of(warnings, Objects.requireNonNullElse(stored.doubts, warnings)).stream())
                        .toList());
    }

    public String brokerName() {
        return fleet.broker().name();
    }

    /** The cores that the fleet needs; nothing where one broker cannot carry it. */
    public Optional<Double> coresOfOneBroker() {
        return Optional.ofNullable(fleet.sizing().cores())
                .filter(cores -> !fleet.outgrowsOneBroker())
                .map(SizeFigure::value);
    }

    public Report report() {
        return new SizeSummary(this).report();
    }

    ObjectNode toTree() {
        SizeQuestion question = fleet.question();
        ObjectNode tree = ((ObjectNode) Documents.toTree(Map.of("format", FORMAT))).put("version", VERSION);
        tree.put("clients", question.clients())
                .put("withinMs", question.withinMs())
                .put("probability", question.probability());
        tree.set("scope", Documents.toTree(question.scope()));
        tree.setAll(new PeakView(fleet.profile()).tree(fleet.sizing()));
        Stream.of("memoryBytes", "clientsPerCore")
                .map(tree::path)
                .filter(JsonNode::isObject)
                .forEach(figure -> Stream.of("value", "low", "high")
                        .forEach(key ->
                                ((ObjectNode) figure).put(key, figure.path(key).asLong())));
        tree.put("fitsOneBroker", fleet.sizing().cores() != null && !fleet.outgrowsOneBroker());
        tree.set("buy", fleet.purchase().map(Documents::toTree).orElse(null));
        tree.set("limits", Documents.toTree(new SizeLimits(fleet).sentences()));
        return tree.setAll((ObjectNode) Documents.toTree(new Stored(
                fleet.broker(),
                fleet.tls(),
                fleet.memory().orElse(null),
                fleet.machine().orElse(null),
                fleet.profile(),
                assumptions,
                confirm.command(),
                confirm.fewerClients(),
                curve,
                Notice.texts(notices),
                Notice.doubts(notices))));
    }
}
