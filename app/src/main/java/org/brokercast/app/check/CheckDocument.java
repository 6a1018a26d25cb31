package org.brokercast.app.check;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.brokercast.check.play.KillTrial;
import org.brokercast.check.result.CheckResult;
import org.brokercast.check.result.CheckText;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.result.RuleStatus;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.requirement.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * What {@code check --json} prints of one broker.
 *
 * @param counterexample the steps of the first of the {@code counterexamples}
 */
public record CheckDocument(
        Verdict verdict,
        String broker,
        @JsonUnwrapped CheckResult.Plays plays,
        Set<Rule> skipped,
        List<String> remarks,
        List<Counterexample> counterexamples,
        Map<Rule, String> whySkipped,
        Map<Protocol, List<String>> limits,
        Map<Rule, RuleStatus> rules,
        @Nullable String brokerVersion,
        KillTrial.@Nullable Loss kill,
        Map<Area, RuleStatus> areas,
        long seed,
        List<JsonNode> counterexample) {
    public static CheckDocument of(CheckResult result, long seed) {
        CheckText text = CheckReport.words(result);
        List<Counterexample> found = result.counterexamples();
        Map<Area, RuleStatus> areas = new EnumMap<>(Area.class);
        Arrays.stream(Area.values()).forEach(area -> areas.put(area, result.status(area)));
        return new CheckDocument(
                result.verdict(),
                result.broker(),
                result.plays(),
                result.untested().keySet(),
                text.remarks(),
                found,
                text.whySkipped(),
                result.limits(),
                result.rules(),
                result.brokerVersion(),
                result.kill(),
                areas,
                seed,
                found.isEmpty() ? List.of() : found.get(0).steps());
    }
}
