package org.brokercast.check.result;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.brokercast.check.play.KillTrial;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.requirement.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * What a check of one broker found.
 *
 * @param brokerVersion absent where it could not be learned
 * @param limits by protocol, what the broker or the user does not allow
 * @param rules the status of each rule in the areas that were covered
 * @param untested the rules that neither passed nor failed
 * @param counterexamples one for each rule or, beyond the basics, up to three for each rule and symptom
 * @param kill absent where no kill was tried
 */
public record CheckResult(
        String broker,
        @Nullable String brokerVersion,
        Map<Protocol, List<String>> limits,
        Plays plays,
        Map<Rule, RuleStatus> rules,
        Map<Rule, Untested> untested,
        List<Counterexample> counterexamples,
        List<Remark> remarks,
        KillTrial.@Nullable Loss kill) {
    /**
     * What was played.
     *
     * @param completed how many of the scenarios reached their last step
     * @param covered how often each situation arose
     */
    public record Plays(
            List<Protocol> protocols,
            int scenarios,
            int completed,
            long steps,
            double seconds,
            Map<String, Long> covered) {}

    public Verdict verdict() {
        boolean open = remarks.stream().anyMatch(Remark::undecides);
        return !counterexamples.isEmpty() ? Verdict.FAILS : open ? Verdict.UNDECIDED : Verdict.HOLDS;
    }

    /** Whether a rule seemed broken in a way that no race explains, although no replay confirmed it. */
    public boolean suspectsAFault() {
        return untested.containsValue(new Untested(Untested.Why.UNCONFIRMED));
    }

    /** What the broker refused, where that is why too little was tested. */
    public Optional<Remark> refusal() {
        boolean decisive = verdict() == Verdict.UNDECIDED && 2 * plays.completed < plays.scenarios;
        return remarks.stream()
                .filter(remark -> decisive && remark instanceof Remark.Refused)
                .findFirst();
    }

    /** An area has the first of its rules' statuses. */
    public RuleStatus status(Area area) {
        return Collections.min(area.rules().stream().map(this::status).toList());
    }

    public RuleStatus status(Rule rule) {
        return rules.getOrDefault(rule, RuleStatus.LEFT_OUT);
    }
}
