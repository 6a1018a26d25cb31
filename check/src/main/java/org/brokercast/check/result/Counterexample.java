package org.brokercast.check.result;

import com.fasterxml.jackson.databind.JsonNode;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.commons.lang3.Strings;
import org.brokercast.check.packets.PacketLog;
import org.brokercast.check.play.BrokerUnderCheck;
import org.brokercast.check.play.PlayResult;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioStep;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/**
 * A scenario in which a broker breaks a rule, as it is stored.
 *
 * @param recurred whether a replay showed the fault again; if not, the scenario is as it was generated
 * @param story the steps in sentences, with what the clients heard
 * @param symptom the basic rule through which the fault shows, where that happens only with what {@code rule} is about. Otherwise it is {@code rule}
 * @param statement the normative statement that is broken, where the standard numbers one
 * @param brokerVersion absent where it could not be learned
 * @param packets what passed between the clients and the broker; none in a file of version 1
 * @param number tells it from other faults with the same rule and symptom, from 1
 */
@RecordBuilder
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
        List<JsonNode> steps,
        Rule symptom,
        @Nullable String statement,
        @Nullable String brokerVersion,
        List<PacketLog.Packet> packets,
        int number)
        implements CounterexampleBuilder.With {
    private static final String FORMAT = "brokercast-counterexample";
    private static final int VERSION = 2;
    private static final int MOST_STEPS = 200;

    public Counterexample {
        symptom = symptom == null ? rule : symptom;
        packets = Objects.requireNonNullElse(packets, List.of());
    }

    public static Counterexample of(PlayResult result, BrokerUnderCheck broker, boolean recurred) {
        Fault fault = result.fault();
        Scenario scenario = result.scenario();

        return new Counterexample(
                FORMAT,
                VERSION,
                Breach.of(result).rule(),
                scenario.protocol(),
                broker.name(),
                recurred,
                fault.expected(),
                result.came(),
                result.story(),
                scenario.steps().stream().map(Documents::toTree).toList(),
                fault.rule(),
                fault.statement().label(scenario.protocol()).orElse(null),
                broker.version().orElse(null),
                result.packets(),
                1);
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
                throw new InputException(place
                        + " cannot be played. Its client must be connected, its options must suit it and the protocol, a topic takes one empty message, "
                        + "resend is for MQTT 3.1.1, and there clean is the opposite of keep.");
            }
        }
        return stored;
    }

    public Scenario scenario() {
        Function<JsonNode, ScenarioStep> read = tree -> Documents.fromTree(tree, ScenarioStep.class, "A step");
        return new Scenario(protocol, steps.stream().map(read).toList());
    }

    /** The names of the areas that its steps use. */
    public List<String> areas() {
        return scenario().extras().stream()
                .map(extra -> extra.area().toString())
                .distinct()
                .toList();
    }

    public Breach breach() {
        return new Breach(rule, symptom);
    }

    /** The name of its files: its rule, its symptom if that is another, and its number from 2 on. */
    public String name() {
        return breach() + (number > 1 ? "-" + number : "");
    }

    /** Writes it into a folder, with a report and a script for the broker's maintainers beside it. Returns the file that a replay reads. */
    public Path save(Path folder) {
        Path file = folder.resolve(name() + ".json");
        Documents.write(file, this);
        if (!packets.isEmpty()) {
            new UpstreamReport(this).save(folder);
        }
        return file;
    }

    /** The rule that is broken, and where the standard says so. */
    String heading() {
        return "Rule " + rule + ": " + rule.cite(protocol)
                + (symptom == rule ? "" : "\nIt shows as a breach of " + symptom + ": " + symptom.cite(protocol))
                + (statement == null ? "" : "\nThe broken statement is " + statement + ".");
    }

    /** For the broker's maintainer. */
    public String tell() {
        return heading() + "\n\n" + String.join("\n", story)
                + "\n\nExpected: " + expected + ".\nCame:     " + Strings.CS.removeEnd(came, ".") + "."
                + (recurred
                        ? ""
                        : "\nNo replay showed this again, so it is not shrunk. It may depend on timing or on earlier traffic.");
    }
}
