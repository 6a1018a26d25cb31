package org.brokercast.app.thesis;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.Cell;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.model.document.Documents;
import org.brokercast.model.learning.Accuracy;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.CapKind;
import org.brokercast.smc.stats.VarianceShare;
import org.jspecify.annotations.Nullable;

/** The figures that the thesis gives for one broker and cap. */
record PublishedResults(String broker, Cap cap, Map<String, Latency> latencies, Map<String, Accuracy> models) {
    private static final List<PublishedResults> ALL =
            List.of(Documents.readYamlResource(PublishedResults.class, "published.yaml", PublishedResults[].class));

    record Latency(long count, double minMs, @Nullable Double p50Ms, double maxMs, double meanMs, double deviationMs) {}

    /** Which broker a cell ran, whatever it is called and however it was started; empty for a URL, a command or any other image whose entry does not say. */
    static String brokerOf(Campaign campaign, Cell cell) {
        BrokerEntry entry = campaign.brokers().get(campaign.names().indexOf(cell.broker()));
        if (entry.thesis() != null) {
            return entry.thesis().today();
        }
        return Objects.toString(entry.broker(), "")
                .strip()
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^docker:([a-z]*).*", "$1");
    }

    static Optional<PublishedResults> of(Campaign campaign, Cell cell) {
        return ALL.stream()
                .filter(each -> each.broker.equals(brokerOf(campaign, cell))
                        && each.cap.equals(cell.cap().as(CapKind.QUOTA)))
                .findFirst();
    }

    /** The share of the latency's variance that the kind of operation alone explains. */
    double shareOfOperation() {
        return VarianceShare.betweenGroups(latencies.values().stream()
                .map(one -> new VarianceShare.Group(one.count, one.meanMs, one.deviationMs))
                .toList());
    }
}
