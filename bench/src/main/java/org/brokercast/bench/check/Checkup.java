package org.brokercast.bench.check;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;
import org.brokercast.bench.client.Protocol;
import org.brokercast.model.Units;
import org.brokercast.smc.stats.Verdict;

/**
 * What a check found.
 *
 * @param scenarios how many were played
 * @param completed how many of them reached their last step
 * @param covered how often each situation arose
 * @param skipped the rules that neither passed nor failed
 * @param remarks what limits the verdict
 * @param counterexamples at most one for each rule
 * @param whySkipped the reason for each skipped rule
 * @param limits by protocol, what the broker or the user does not allow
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
        Map<String, List<String>> limits) {

    static final String UNCONFIRMED = "seemed broken, but was not confirmed";

    /** Whether a rule seemed broken in a way that no race explains, although no replay confirmed it. */
    public boolean suspectsAFault() {
        return whySkipped.containsValue(UNCONFIRMED);
    }

    /** For a check without limits, whose rules were skipped on request. */
    public Checkup(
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
            List<Counterexample> counterexamples) {
        this(
                verdict,
                broker,
                protocols,
                scenarios,
                completed,
                steps,
                seconds,
                covered,
                skipped,
                remarks,
                counterexamples,
                skipped.stream().collect(Collectors.toMap(rule -> rule, rule -> "on request")),
                Map.of());
    }

    /** The stories, the coverage and the verdict. */
    public String tell() {
        List<String> parts = new ArrayList<>();
        counterexamples.forEach(counterexample -> parts.add(counterexample.tell()));
        String situations = covered.entrySet().stream()
                .map(entry -> entry.getKey() + " " + entry.getValue())
                .collect(Collectors.joining(", "));
        parts.add(Units.format(
                        "%s of %d steps in all, on MQTT %s; %d reached their end.",
                        Units.counted(scenarios, "scenario"),
                        steps,
                        protocols.stream().map(Protocol::toString).collect(Collectors.joining(" and ")),
                        completed)
                + (covered.isEmpty() ? "" : "\n" + WordUtils.wrap("Covered: " + situations + ".", 110, "\n", false)));
        List<String> closing = new ArrayList<>(remarks);
        skipped.stream()
                .collect(Collectors.groupingBy(
                        rule -> whySkipped.getOrDefault(rule, "on request"), LinkedHashMap::new, Collectors.toList()))
                .forEach((why, rules) ->
                        closing.add("Skipped rules (" + why + "): " + StringUtils.join(rules, ", ") + "."));
        closing.replaceAll(line -> WordUtils.wrap(line, 110, "\n", false));
        closing.add("Behaviour of " + broker + ": " + verdict
                + counterexamples.stream()
                        .map(found -> found.rule().toString())
                        .reduce((a, b) -> a + ", " + b)
                        .map(rules -> " (" + rules + ")")
                        .orElse("")
                + ".");
        parts.add(String.join("\n", closing));
        return String.join("\n\n", parts);
    }
}
