package org.brokercast.bench.check;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.Strings;
import org.brokercast.bench.client.Protocol;
import org.brokercast.model.Documents;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;

/**
 * A scenario in which a broker breaks a rule, as it is stored.
 *
 * @param recurred whether a replay showed the fault again; if not, the scenario is as it was generated
 * @param story the steps in sentences, with what the clients heard
 */
public record Counterexample(
        String format,
        int version,
        Rule rule,
        Protocol protocol,
        String broker,
        boolean recurred,
        String expected,
        String came,
        List<String> story,
        List<JsonNode> steps) {
    private static final String FORMAT = "brokercast-counterexample";
    private static final int VERSION = 1;
    private static final int MOST_STEPS = 200;

    static Counterexample of(PlayResult result, Stage stage, boolean recurred) {
        Fault fault = Objects.requireNonNull(result.fault());
        Scenario scenario = result.scenario();
        String came = fault.came().equals("nothing")
                ? "nothing within " + Units.plain(Units.toMs(result.timeouts().with(fault.rule())) / 1000) + " s"
                : fault.came();
        return new Counterexample(
                FORMAT,
                VERSION,
                fault.rule(),
                scenario.protocol(),
                stage.brokerName(),
                recurred,
                fault.expected(),
                came,
                result.transcript().lines(scenario.steps().size()),
                scenario.steps().stream().map(Documents::toTree).toList());
    }

    /** Reads a stored one, and checks that its steps can be played. */
    public static Counterexample read(Path file) {
        Counterexample stored = Documents.readVersioned(file, FORMAT, VERSION, Counterexample.class);
        if (stored.rule == null
                || stored.protocol == null
                || stored.steps == null
                || stored.steps.isEmpty()
                || stored.steps.size() > MOST_STEPS) {
            throw new InputException(file + " needs a rule, a protocol and 1 to " + MOST_STEPS
                    + " steps. Restore it, or make it again.");
        }
        List<ScenarioStep> steps = new ArrayList<>();
        for (JsonNode tree : stored.steps) {
            String place = file + ", step " + (steps.size() + 1);
            if (!tree.path("client").asText().matches("[A-Z]")) {
                throw new InputException(place + ": name its client by one capital letter.");
            }
            steps.add(Documents.fromTree(tree, ScenarioStep.class, place));
            if (!new Scenario(stored.protocol, steps).steps().equals(steps)) {
                throw new InputException(
                        place + " cannot be played. Its client must be connected, a topic takes one empty message, "
                                + "resend is for MQTT 3.1.1, and there clean is the opposite of keep.");
            }
        }
        return stored;
    }

    Scenario scenario() {
        return new Scenario(
                protocol,
                steps.stream()
                        .map(tree -> Documents.fromTree(tree, ScenarioStep.class, "A step"))
                        .toList());
    }

    /** Writes it into a folder, under the name of its rule. */
    public Path save(Path folder) {
        Path file = folder.resolve(rule + ".json");
        Documents.write(file, this);
        return file;
    }

    /** For the broker's maintainer. */
    public String tell() {
        return "Rule " + rule + ": " + rule.cite(protocol) + "\n\n" + String.join("\n", story)
                + "\n\nExpected: " + expected + ".\nCame:     " + Strings.CS.removeEnd(came, ".") + "."
                + (recurred
                        ? ""
                        : "\nNo replay showed this again, so it is not shrunk. It may depend on timing or on earlier traffic.");
    }
}
