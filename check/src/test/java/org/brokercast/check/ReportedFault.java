package org.brokercast.check;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.brokercast.check.result.Breach;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioStep;
import org.brokercast.check.standard.Rule;

/** Faults from public reports. Each tells by the steps of a counterexample whether that shows it, and not another fault of the same rule. */
public enum ReportedFault {
    /** moscajs/aedes 994: a message of QoS 2 is lost if its PUBREL comes in one write with a PUBLISH of QoS 0. */
    AEDES_994,
    /** moscajs/aedes 543: a kept session with overlapping filters is disconnected by two messages in one write. */
    AEDES_543,
    /** eclipse-mosquitto/mosquitto 3505: a will waits for its delay although its session has ended. */
    MOSQUITTO_3505;

    public String broker(Path folder) throws IOException {
        return this == MOSQUITTO_3505 ? "mosquitto" : Suspects.aedes(this == AEDES_994 ? "0.51.3" : "1.2.0", folder);
    }

    public boolean isShownBy(Counterexample found) {
        Scenario scenario = found.scenario();
        List<Integer> published = scenario.steps().stream()
                .filter(ScenarioStep.Publish.class::isInstance)
                .map(ScenarioStep.Publish.class::cast)
                .flatMap(publish -> Collections.nCopies(publish.count(), publish.qos()).stream())
                .toList();
        long filters = scenario.steps().stream()
                .filter(ScenarioStep.Subscribe.class::isInstance)
                .map(ScenarioStep::name)
                .distinct()
                .count();
        return found.recurred()
                && scenario.steps().size() <= 10
                && switch (this) {
                    case AEDES_994 ->
                        found.breach().equals(new Breach(Rule.BURST, Rule.DELIVERY))
                                && published.contains(2)
                                && published.contains(0)
                                && found.packets().stream()
                                        .anyMatch(packet -> packet.event().equals("sends at once")
                                                && packet.text().startsWith("PUBREL"));
                    case AEDES_543 ->
                        found.symptom() == Rule.CONNECTION
                                && filters == 2
                                && Collections.frequency(published, 0) + 2 <= published.size();
                    case MOSQUITTO_3505 -> found.symptom() == Rule.WILL_SESSION_END && scenario.waitingSeconds() == 0;
                };
    }
}
