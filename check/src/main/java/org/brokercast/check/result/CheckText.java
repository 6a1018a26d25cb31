package org.brokercast.check.result;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;
import org.brokercast.check.generate.RuleEvidence;
import org.brokercast.check.play.KillTrial;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Offence;
import org.brokercast.check.standard.Rule;
import org.brokercast.model.Units;

/**
 * Puts the result of a check into words.
 *
 * @param words gives each remedy in the terms of the reader
 */
public record CheckText(CheckResult result, Function<CheckRemedy, String> words) {
    private static final int WIDTH = 110;

    /** The table of the areas, the stories and the remarks. The {@code whole} has the coverage and the verdict too. */
    public String tell(boolean whole) {
        StringBuilder text = new StringBuilder(Units.format("%-12s%s%n", "Area", result.broker()));
        Arrays.stream(Area.values())
                .filter(area -> result.status(area) != RuleStatus.LEFT_OUT)
                .forEach(area -> text.append(Units.format("%-12s%s%n", area, standing(area))));
        result.counterexamples().forEach(found -> text.append("\n" + found.tell() + "\n"));
        List<String> closing = new ArrayList<>();
        facts().forEach(fact -> closing.add(wrap(fact)));
        result.remarks()
                .forEach(remark -> closing.add(remark instanceof Remark.LeftOut ? tell(remark) : wrap(tell(remark))));
        Map<String, List<Rule>> skipped = new LinkedHashMap<>();
        whySkipped()
                .forEach((rule, why) ->
                        skipped.computeIfAbsent(why, key -> new ArrayList<>()).add(rule));
        skipped.forEach((why, rules) -> closing.add(wrap("Skipped rules (" + why + "): " + listed(rules) + ".")));
        if (whole) {
            List<Rule> broken = result.counterexamples().stream()
                    .map(Counterexample::rule)
                    .distinct()
                    .toList();
            closing.add("Behaviour of " + result.broker() + ": " + result.verdict()
                    + (broken.isEmpty() ? "." : " (" + listed(broken) + ")."));
        }
        return text + "\n" + plays(whole) + "\n\n" + String.join("\n", closing);
    }

    private String plays(boolean withCoverage) {
        CheckResult.Plays plays = result.plays();
        List<String> covered = new ArrayList<>();
        plays.covered().forEach((situation, times) -> covered.add(situation + " " + times));
        return Units.counted(plays.scenarios(), "scenario") + " of " + plays.steps() + " steps in all, on MQTT "
                + StringUtils.join(plays.protocols(), " and ")
                + "; " + plays.completed() + " met neither a fault nor a refusal."
                + (withCoverage && !covered.isEmpty() ? "\n" + wrap("Covered: " + listed(covered) + ".") : "");
    }

    /** The status of an area, with the rules that decide it or differ from it. */
    public String standing(Area area) {
        List<String> parts = new ArrayList<>();
        for (RuleStatus status : RuleStatus.values()) {
            List<Rule> those = area.rules().stream()
                    .filter(rule -> result.rules().get(rule) == status)
                    .toList();
            if (status == result.status(area) && status.compareTo(RuleStatus.HOLDS) >= 0) {
                parts.add(status + (status == RuleStatus.NOT_OFFERED ? lack(those.get(0)) : ""));
            } else if (!those.isEmpty() && status != RuleStatus.HOLDS) {
                parts.add(status + ": " + listed(those));
            }
        }
        return String.join("; ", parts);
    }

    /** Names what is lacking, unless that is the area itself. */
    private String lack(Rule rule) {
        Untested why = Objects.requireNonNull(result.untested().get(rule));
        boolean named = rule.area() == Area.RESTART || why.reason() == Untested.Why.NEEDS_MQTT_5;
        return named ? " (needs " + why.need(words) + ")" : "";
    }

    public Map<Rule, String> whySkipped() {
        Map<Rule, String> reasons = new EnumMap<>(Rule.class);
        result.untested().forEach((rule, why) -> reasons.put(rule, why.tell(words)));
        return reasons;
    }

    /** The limits of the broker, what a kill lost, and the remarks. */
    public List<String> remarks() {
        return Stream.concat(facts().stream(), result.remarks().stream().map(this::tell))
                .toList();
    }

    private List<String> facts() {
        List<String> all = new ArrayList<>();
        result.limits()
                .forEach((protocol, phrases) ->
                        all.add("Beyond the limits on MQTT " + protocol + ", and left out: " + listed(phrases) + "."));
        Optional.ofNullable(result.kill())
                .ifPresent(loss -> all.add(tell(loss) + " The standard allows that, so it is no fault."));

        return all;
    }

    private static String tell(KillTrial.Loss loss) {
        return !loss.cameBack()
                ? "After a kill, the broker did not start again."
                : "A kill just after the last acknowledgement lost " + loss.sessionsLost() + " of " + loss.sessions()
                        + " sessions, " + loss.queuedLost() + " of " + loss.queued() + " queued and "
                        + loss.retainedLost() + " of " + loss.retained() + " retained messages.";
    }

    public String tell(Remark remark) {
        if (remark instanceof Remark.Avoided avoided) {
            return "Left out after a breach of " + avoided.rule() + ", so that it hides no other fault: "
                    + avoided.feature().phrase() + ".";
        } else if (remark instanceof Remark.Unshrunk unshrunk) {
            return "The counterexample of " + unshrunk.found().name()
                    + " is the shortest that was found in the time, and a shorter one may exist.";
        } else if (remark instanceof Remark.Unrefused unrefused) {
            return "Not refused on MQTT " + unrefused.protocol() + ": "
                    + unrefused.offences().stream().map(Offence::phrase).collect(Collectors.joining("; ", "", "."));
        } else if (remark instanceof Remark.Refused refused) {
            return "The broker refused a request in " + Units.counted(refused.scenarios(), "scenario") + ", first by "
                    + refused.first() + ". " + words.apply(CheckRemedy.TOPIC_PREFIX);
        } else if (remark instanceof Remark.TooSlow slow) {
            return Units.counted(slow.scenarios(), "scenario")
                    + " could not be judged, because a delay or expiry may have run out in the middle of a step.";
        } else if (remark instanceof Remark.Unconfirmed doubt) {
            return "Rule " + doubt.rule() + " seemed broken in " + Units.counted(doubt.sightings(), "scenario")
                    + ", but no replay confirmed it. "
                    + (doubt.undecides()
                            ? "A longer check, or one on a quiet machine, may tell."
                            : "A broker that was still busy with the step before would look the same.");
        } else if (remark instanceof Remark.TooLittleEvidence lacking) {
            return "To pass, a rule must come up in " + RuleEvidence.LEAST_SCENARIOS
                    + " scenarios of each protocol that reach their end. That is missing for " + listed(lacking.rules())
                    + ". " + words.apply(CheckRemedy.MORE_EVIDENCE);
        } else if (remark instanceof Remark.LeftOut left) {
            return "Left out: " + listed(left.areas())
                    + (left.all()
                            ? ", which sends forbidden packets. " + words.apply(CheckRemedy.ALL_AREAS_AND_ERRORS)
                            : ". " + words.apply(CheckRemedy.ALL_AREAS));
        }
        return switch ((Remark.Stopped) remark) {
            case INTERRUPTED -> "The check was interrupted.";
            case SCENARIO_CUT_SHORT -> "The scenario did not reach its end.";
            case BROKER_LOST -> "The broker went away and did not come back.";
        };
    }

    private static String listed(List<?> items) {
        return StringUtils.join(items, ", ");
    }

    private static String wrap(String line) {
        return WordUtils.wrap(line, WIDTH, "\n", false);
    }
}
