package org.brokercast.app.size;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.view.PeakView;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.Peak;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.MemoryCosts;
import org.brokercast.model.recording.SizeQuestion;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.forecast.SizeFigure;
import org.brokercast.smc.forecast.Sizer;
import org.brokercast.smc.forecast.Sizing;
import org.brokercast.smc.queue.FleetCosts;

/**
 * A question to {@code size} with its answer, as {@code size.json} and {@code --json} hold them.
 *
 * @param doubts those of the warnings that could change the answer
 */
public record SizeDocument(
        Forecaster forecaster,
        Profile profile,
        SizeQuestion question,
        Sizing sizing,
        List<String> warnings,
        List<String> doubts) {
    public static final String FILE = "size.json";
    public static final String FORMAT = "brokercast-size";
    private static final int VERSION = 1;

    /** The chart's points, as multiples of the clients that were asked about. */
    private static final double[] CHART_STEPS = {0.25, 0.5, 1, 1.5};

    record ChartPoint(int clients, SizeFigure cores) {}

    BrokerInfo broker() {
        return forecaster.stored().origin().setup().broker();
    }

    /** At the highest rates of the profile's stages. */
    FleetTraffic traffic() {
        return new FleetTraffic(Roster.ofLoad(Peak.highest(profile).lasting(profile), question.clients()));
    }

    List<MemoryCosts.Part> memoryParts(MemoryCosts memory) {
        return memory.parts(profile, question.clients(), question.withinMs());
    }

    boolean tls() {
        return forecaster
                .fleetCosts()
                .map(FleetCosts::tls)
                .orElseGet(() -> broker().network().startsWith("mqtts"));
    }

    /** Whether the fleet needs more than the one core that the broker can use. */
    boolean outgrowsOneBroker() {
        return Boolean.TRUE.equals(sizing.singleThreaded())
                && sizing.cores() != null
                && sizing.cores().value() > 1;
    }

    public ObjectNode toTree() {
        ObjectNode tree = ((ObjectNode) Documents.toTree(Map.of("format", FORMAT))).put("version", VERSION);
        tree.put("clients", question.clients())
                .put("withinMs", question.withinMs())
                .put("probability", question.probability())
                .put("tls", tls());
        tree.set("scope", Documents.toTree(question.scope()));
        tree.setAll(new PeakView(profile).tree(sizing));
        Stream.of("memoryBytes", "clientsPerCore")
                .map(tree::path)
                .filter(JsonNode::isObject)
                .forEach(figure -> Stream.of("value", "low", "high")
                        .forEach(key ->
                                ((ObjectNode) figure).put(key, figure.path(key).asLong())));
        tree.put("fitsOneBroker", sizing.cores() != null && !outgrowsOneBroker());
        tree.set("memoryCosts", forecaster.memory().map(Documents::toTree).orElse(null));
        tree.set("limits", Documents.toTree(new SizeLimits(this).sentences()));
        tree.set("assumptions", Documents.toTree(new SizeAssumptions(this).sentences()));
        tree.set("warnings", Documents.toTree(warnings));
        tree.put("confirm", confirmation());
        tree.set("broker", Documents.toTree(broker()));
        return tree.set("profile", Documents.toTree(profile));
    }

    /** The command that tries the answer on the real broker. Where one broker is too little, it finds what one carries. */
    String confirmation() {
        List<String> words = new ArrayList<>(List.of("brokercast", "load"));
        words.addAll(question.loadOptions());
        SizeFigure cores = sizing.cores();
        if (cores == null || outgrowsOneBroker()) {
            // A search sets the load itself, and so takes no stages.
            words.addAll(profile.stages().isEmpty() ? List.of("--find-max", "clients") : List.of());
            words.addAll(List.of(
                    "--clients",
                    Long.toString(Math.max(
                            profile.leastClients(),
                            Math.round(sizing.clientsPerCore().low())))));
        } else {
            words.addAll(List.of(
                    "--clients",
                    Integer.toString(question.clients()),
                    "--cpu",
                    Long.toString(Math.round(100 * providedCores(cores))),
                    "--fixed-quota"));
        }
        String latency = question.scope().operation() == Operation.PUBLISH ? "" : "connect.";
        words.addAll(List.of(
                "--require",
                latency + "p" + Units.plain(100 * question.probability()) + "<" + Units.plain(question.withinMs())
                        + "ms"));
        return words.stream().map(PlainAnswer::word).collect(Collectors.joining(" "));
    }

    /** The top of the range, rounded up to a whole percent, which is what to give the broker. */
    double providedCores(SizeFigure cores) {
        double top = Math.ceil(100 * cores.high()) / 100;
        return Boolean.TRUE.equals(sizing.singleThreaded()) ? Math.min(1, top) : top;
    }

    /** The cores for some fleets around the one that was asked about. */
    List<ChartPoint> curve(Sizer sizer) {
        return Arrays.stream(CHART_STEPS)
                .mapToInt(step -> (int)
                        Math.max(profile.leastClients(), Math.min(Profile.MAX_LOAD_CLIENTS, step * question.clients())))
                .distinct()
                .boxed()
                .flatMap(clients -> (clients == question.clients()
                                ? Optional.ofNullable(sizing.cores())
                                : sizer.cores(clients))
                        .map(cores -> new ChartPoint(clients, cores)).stream())
                .toList();
    }
}
