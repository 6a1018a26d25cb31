package org.brokercast.app.campaign.results;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Figure;
import org.brokercast.model.Units;

/** Finds the brokers that cannot be chosen, because they would win by doing less than their rivals. */
final class Exclusions {
    private Exclusions() {}

    /** By broker, the reason as whole sentences. */
    static Map<String, String> from(Ranking ranking, Campaign campaign, List<CellResult> cells) {
        List<Figure> speeds = ranking.figures().stream()
                .map(Ranking.Line::figure)
                .filter(Figure::timesOperations)
                .toList();
        Figure speed = speeds.isEmpty()
                ? Figure.ALL.stream()
                        .filter(Figure::timesOperations)
                        .findFirst()
                        .orElseThrow()
                : speeds.get(0);
        int bestQos = ranking.brokers().stream()
                .mapToInt(broker -> qos(CellResult.repeats(cells, broker, ranking.cap())))
                .max()
                .orElse(0);
        Map<String, String> reasons = new LinkedHashMap<>();
        for (String broker : ranking.brokers()) {
            List<CellResult> repeats = CellResult.repeats(cells, broker, ranking.cap());
            long thin = repeats.stream().filter(speed::thinIn).count();
            if (qos(repeats) < bestQos) {
                reasons.put(
                        broker,
                        broker + " is left out of the choice, because it allows only QoS " + qos(repeats)
                                + " where the profile asks for QoS "
                                + campaign.profile().highestQos() + ".");
            } else if (thin > 0) {
                reasons.put(
                        broker,
                        broker + " is left out of the choice, because it ran too few operations to tell its speed in "
                                + thin + " of " + Units.counted(repeats.size(), "run")
                                + ". Raise --duration, or the cap.");
            }
        }
        return reasons;
    }

    private static int qos(List<CellResult> repeats) {
        return repeats.stream()
                .mapToInt(result -> Objects.requireNonNull(result.findings())
                        .setup()
                        .profile()
                        .highestQos())
                .min()
                .orElseThrow();
    }
}
