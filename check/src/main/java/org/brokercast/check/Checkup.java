package org.brokercast.check;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * What a check found.
 *
 * @param scenarios how many were played
 * @param completed how many of them reached their last step
 * @param covered how often each situation arose
 * @param skipped the rules that neither passed nor failed
 * @param remarks what limits the verdict
 * @param counterexamples one for each rule or, beyond the basics, up to three for each rule and symptom
 * @param whySkipped the reason for each skipped rule
 * @param limits by protocol, what the broker or the user does not allow
 * @param rules the outcome of each rule in the areas that were covered
 * @param brokerVersion absent where it could not be learned
 * @param kill absent where no kill was tried
 */
public record Checkup(
        Verdict verdict,
        String broker,
        List<Protocol> protocols,
        int scenarios,
        int completed,
        long steps,
        double seconds,
        Map<String, Long> covered,
        Set<Rule> skipped,
        List<String> remarks,
        List<Counterexample> counterexamples,
        Map<Rule, String> whySkipped,
        Map<String, List<String>> limits,
        Map<Rule, Outcome> rules,
        @Nullable String brokerVersion,
        @Nullable KillLoss kill) {

    static final String UNCONFIRMED = "seemed broken, but was not confirmed";
    static final String REFUSED = "The broker refused a request in ";

    /** What the broker had acknowledged before it was killed, and how much of that was gone afterwards. */
    public record KillLoss(
            boolean cameBack,
            int sessions,
            int sessionsLost,
            int queued,
            int queuedLost,
            int retained,
            int retainedLost) {
        private String counts() {
            return Units.format(
                    "%d of %d sessions, %d of %d queued and %d of %d retained messages",
                    sessionsLost, sessions, queuedLost, queued, retainedLost, retained);
        }

        String tell() {
            return (cameBack
                            ? "A kill just after the last acknowledgement lost " + counts() + "."
                            : "After a kill, the broker did not start again.")
                    + " The standard allows that, so it is no fault.";
        }
    }

    /** Whether a rule seemed broken in a way that no race explains, although no replay confirmed it. */
    public boolean suspectsAFault() {
        return whySkipped.containsValue(UNCONFIRMED);
    }

    /** The remark that names what the broker refused, where that is why too little was tested. */
    public Optional<String> refusal() {
        return remarks.stream()
                .filter(remark -> remark.startsWith(REFUSED))
                .findFirst()
                .filter(remark -> verdict == Verdict.UNDECIDED && 2 * completed < scenarios);
    }

    /** The outcome of every area. */
    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public Map<Area, Outcome> areas() {
        Map<Area, Outcome> areas = new EnumMap<>(Area.class);
        Arrays.stream(Area.values()).forEach(area -> areas.put(area, Outcome.LEFT_OUT));
        rules.forEach((rule, outcome) ->
                areas.merge(rule.area, outcome, BinaryOperator.minBy(Comparator.<Outcome>naturalOrder())));
        return areas;
    }

    /** The outcome of an area, with the rules that decide it or differ from it. */
    public String standing(Area area) {
        Outcome whole = Objects.requireNonNull(areas().get(area));
        List<String> parts = new ArrayList<>();
        for (Outcome outcome : Outcome.values()) {
            List<Rule> those = area.rules().stream()
                    .filter(rule -> rules.get(rule) == outcome)
                    .toList();
            if (outcome == whole && outcome.compareTo(Outcome.HOLDS) >= 0) {
                parts.add(outcome + (outcome == Outcome.NOT_OFFERED ? lack(those.get(0)) : ""));
            } else if (!those.isEmpty() && outcome != Outcome.HOLDS) {
                parts.add(outcome + ": " + StringUtils.join(those, ", "));
            }
        }
        return String.join("; ", parts);
    }

    /** Names what is lacking, unless that is the area itself. */
    private String lack(Rule rule) {
        String need = StringUtils.substringAfter(whySkipped.getOrDefault(rule, ""), "without ");
        return rule.area == Area.RESTART || need.equals("MQTT 5") ? " (needs " + need + ")" : "";
    }

    /** The table of the areas, the stories, the coverage and the verdict. */
    public String tell() {
        return tell(true);
    }

    /** The same, where the coverage and the verdict may be left out. */
    public String tell(boolean whole) {
        String table = areas().entrySet().stream()
                .filter(entry -> entry.getValue() != Outcome.LEFT_OUT)
                .map(entry -> Units.format("%-12s%s%n", entry.getKey(), standing(entry.getKey())))
                .collect(Collectors.joining());
        return Units.format("%-12s%s%n", "Area", broker) + table + "\n" + tellFindings(whole);
    }

    private String tellFindings(boolean whole) {
        List<String> parts = new ArrayList<>();
        counterexamples.forEach(counterexample -> parts.add(counterexample.tell()));
        String situations = covered.entrySet().stream()
                .map(entry -> entry.getKey() + " " + entry.getValue())
                .collect(Collectors.joining(", "));
        parts.add(Units.format(
                        "%s of %d steps in all, on MQTT %s; %d met neither a fault nor a refusal.",
                        Units.counted(scenarios, "scenario"),
                        steps,
                        protocols.stream().map(Protocol::toString).collect(Collectors.joining(" and ")),
                        completed)
                + (covered.isEmpty() || !whole
                        ? ""
                        : "\n" + WordUtils.wrap("Covered: " + situations + ".", 110, "\n", false)));
        List<String> closing = new ArrayList<>(remarks);
        skipped.stream()
                .collect(Collectors.groupingBy(
                        rule -> whySkipped.getOrDefault(rule, "on request"), LinkedHashMap::new, Collectors.toList()))
                .forEach((why, those) ->
                        closing.add("Skipped rules (" + why + "): " + StringUtils.join(those, ", ") + "."));
        closing.replaceAll(line -> line.startsWith("Left out: ") ? line : WordUtils.wrap(line, 110, "\n", false));
        if (whole) {
            closing.add("Behaviour of " + broker + ": " + verdict
                    + counterexamples.stream()
                            .map(found -> found.rule().toString())
                            .distinct()
                            .reduce((a, b) -> a + ", " + b)
                            .map(broken -> " (" + broken + ")")
                            .orElse("")
                    + ".");
        }
        parts.add(String.join("\n", closing));
        return String.join("\n\n", parts);
    }
}
