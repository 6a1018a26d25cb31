package org.brokercast.app.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.app.console.Console;
import org.brokercast.app.render.Notice;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Ruling;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.check.result.CheckRemedy;
import org.brokercast.check.result.CheckResult;
import org.brokercast.check.result.CheckText;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.result.RuleStatus;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.Verdict;

/**
 * The results of checking one broker or several, side by side.
 *
 * @param brokers how many were to be checked
 */
record CheckReport(List<CheckResult> results, int brokers, long seed) {
    static CheckText words(CheckResult result) {
        return new CheckText(result, CheckReport::remedy);
    }

    /** What a user of the command line can do. */
    static String remedy(CheckRemedy remedy) {
        return switch (remedy) {
            case MORE_EVIDENCE -> "Allow more scenarios or a longer budget, or remove what stops them.";
            case TOPIC_PREFIX -> "If it has an ACL, give a --topic-prefix that it allows.";
            case ALL_AREAS -> "Add --with all.";
            case ALL_AREAS_AND_ERRORS -> "For a broker given by URL, name it: --with all,errors.";
            case ERRORS -> "--with errors";
            case DURABLE -> "--durable";
        };
    }

    /** The terminal shows the situations that came up only if it is verbose. */
    Report report(Console console) {
        List<Section> appendix = new ArrayList<>();
        results.forEach(result -> appendix.add(findings(result)));
        appendix.add(new Section(
                "Rule by rule",
                List.of(
                        "Each rule is one thing that a correct broker does. Its statements are the numbered sentences of the standard that demand it."),
                rules()));
        Section overview = new Section(
                "What each broker offers and keeps to",
                List.of(
                        "An area holds if no generated scenario showed a fault in it, and fails if one did. It is undecided if too little was tested. It is not offered if the broker declares or is configured to lack it."),
                areas((result, area) -> words(result).standing(area)));
        List<Map<String, Object>> data = results.stream()
                .map(result -> Map.<String, Object>of(
                        "broker", result.broker(), "rules", result.rules().values()))
                .toList();
        return Report.of(answer().despite(console.doubts()), json())
                .ruled(rulings())
                .noting(Notice.of(console.warnings(), console.doubts()))
                .with(Section.plain(detail(console.verbose())), overview.in(Section.Place.PAGE))
                .with(Section.in(Section.Place.APPENDIX, appendix))
                .with(new Report.Charts("check.js", data, Map.of("seed", seed)));
    }

    private Object json() {
        List<CheckDocument> documents =
                results.stream().map(result -> CheckDocument.of(result, seed)).toList();
        Stream<Verdict> unchecked = Stream.of(Verdict.UNDECIDED).limit(brokers - results.size());
        Verdict verdict = Verdict.ofAll(Stream.concat(results.stream().map(CheckResult::verdict), unchecked)
                        .toList())
                .orElseThrow();
        return brokers == 1 ? documents.get(0) : Map.of("verdict", verdict, "seed", seed, "brokers", documents);
    }

    /** While some of the brokers are still unchecked, the whole does not hold. */
    private List<Ruling> rulings() {
        List<Ruling> rulings = new ArrayList<>();
        results.forEach(result -> rulings.addAll(rulings(result)));
        if (results.size() < brokers) {
            String detail = "Only " + results.size() + " of " + brokers + " brokers were checked.";
            rulings.add(Ruling.of("brokercast", "every broker is checked", Verdict.UNDECIDED, detail, 0));
        }
        return rulings;
    }

    /** One for each rule. An undecided check has one more, which says what is missing. */
    private static List<Ruling> rulings(CheckResult check) {
        List<Ruling> rulings = new ArrayList<>();
        for (Rule rule : check.rules().keySet()) {
            String stories = check.counterexamples().stream()
                    .filter(found -> found.rule() == rule)
                    .map(Counterexample::tell)
                    .collect(Collectors.joining("\n\n"));
            Ruling.Status status = !stories.isEmpty()
                    ? Ruling.Status.FAILS
                    : check.untested().containsKey(rule) ? Ruling.Status.SKIPPED : Ruling.Status.HOLDS;
            rulings.add(new Ruling(
                    check.broker(),
                    rule.toString(),
                    status,
                    status == Ruling.Status.SKIPPED
                            ? "skipped: " + words(check).whySkipped().get(rule)
                            : stories,
                    check.plays().seconds() / check.rules().size()));
        }
        if (check.verdict() == Verdict.UNDECIDED) {
            rulings.add(Ruling.of(
                    check.broker(),
                    "enough evidence",
                    Verdict.UNDECIDED,
                    String.join(" ", words(check).remarks()),
                    0));
        }
        return rulings;
    }

    /** What comes before the answer, with or without the situations that came up. */
    private String detail(boolean whole) {
        if (results.size() == 1) {
            return words(results.get(0)).tell(whole);
        }
        StringBuilder text = new StringBuilder(areas(CheckReport::briefly).toString());
        for (CheckResult result : results) {
            text.append("\n")
                    .append(new Section(result.broker(), List.of(words(result).tell(whole)), null).text());
        }
        return text.toString();
    }

    private PlainAnswer answer() {
        int scenarios =
                results.stream().mapToInt(result -> result.plays().scenarios()).sum();
        boolean faults = results.stream().anyMatch(result -> result.verdict() == Verdict.FAILS);
        return new PlainAnswer(
                verdicts(),
                "This rests on "
                        + Units.counted(scenarios, "generated scenario")
                        + ", in each of which a few clients connect, subscribe and publish. "
                        + (faults ? "Each fault comes with the steps that show it. " : "")
                        + "A fault that no scenario set off stays unseen." + leftOut(),
                "");
    }

    private String leftOut() {
        List<Area> areas = Stream.of(Area.values())
                .filter(area -> results.stream().allMatch(result -> result.status(area) == RuleStatus.LEFT_OUT))
                .toList();
        return areas.isEmpty()
                ? ""
                : areas.size() == Area.values().length - 1 && !areas.contains(Area.BASICS)
                        ? " Only the basics were checked: --with all adds " + areas.size()
                                + " more areas, such as keep-alive, expiry and shared subscriptions."
                        : " These areas were not checked: " + StringUtils.join(areas, ", ") + ".";
    }

    private static String broken(CheckResult result) {
        List<Rule> rules = result.rules().keySet().stream()
                .filter(rule -> result.rules().get(rule) == RuleStatus.FAILS)
                .toList();
        return " breaks " + Units.counted(rules.size(), "rule") + " of MQTT"
                + (rules.size() == 1
                        ? ", '" + rules.get(0) + "', which demands this: "
                                + rules.get(0).sentence()
                        : ": " + StringUtils.join(rules, ", ") + ".");
    }

    private String verdicts() {
        return results.stream()
                .map(result -> result.broker()
                        + switch (result.verdict()) {
                            case HOLDS -> " keeps to every rule of MQTT that could be checked.";
                            case UNDECIDED ->
                                " showed no fault, but too little was tested to say that it keeps to the rules."
                                        + result.refusal()
                                                .map(why -> " " + words(result).tell(why))
                                                .orElse("");
                            case FAILS -> broken(result);
                        })
                .collect(Collectors.joining("\n"));
    }

    /** A terminal has no room for the names of the rules beside each other. */
    private static String briefly(CheckResult result, Area area) {
        RuleStatus outcome = result.status(area);
        boolean partly = outcome != RuleStatus.NOT_OFFERED
                && result.rules().entrySet().stream()
                        .anyMatch(rule -> rule.getKey().area() == area && rule.getValue() == RuleStatus.NOT_OFFERED);
        return outcome + (partly ? ", partly offered" : "");
    }

    private Table areas(BiFunction<CheckResult, Area, String> cell) {
        Table table = new Table(row("Area", CheckResult::broker)).leftAligned();
        table.add(row("version", result -> Objects.requireNonNullElse(result.brokerVersion(), "unknown")));
        table.add(row("MQTT", result -> StringUtils.join(result.plays().protocols(), " and ")));
        for (Area area : Area.values()) {
            if (results.stream().anyMatch(result -> result.status(area) != RuleStatus.LEFT_OUT)) {
                table.add(row(area.toString(), result -> cell.apply(result, area)));
            }
        }
        if (results.stream().anyMatch(result -> result.kill() != null)) {
            table.add(row(
                    "lost by a kill",
                    result -> Optional.ofNullable(result.kill())
                            .map(kill -> kill.queuedLost() + kill.retainedLost() + " of "
                                    + (kill.queued() + kill.retained()) + " messages")
                            .orElse("not tried")));
        }
        return table;
    }

    private Table rules() {
        Table table = new Table(Stream.concat(
                        row("Rule", CheckResult::broker).stream(),
                        Stream.of("A correct broker", "Statements of MQTT 5"))
                .toList());
        for (Rule rule : Rule.values()) {
            if (results.stream().anyMatch(result -> result.rules().containsKey(rule))) {
                List<String> cells =
                        row(rule.toString(), result -> result.status(rule).toString());
                table.add(Stream.concat(
                                cells.stream(),
                                Stream.of(rule.sentence(), String.join(", ", rule.statements(Protocol.V5))))
                        .toList());
            }
        }
        return table;
    }

    private static Section findings(CheckResult result) {
        Table stories = new Table("Counterexample", "What happens");
        result.counterexamples().forEach(found -> stories.add(found.name(), found.tell()));
        List<String> paragraphs = new ArrayList<>(List.of(Units.format(
                "%s were played in %.0f s, and %d of them met neither a fault nor a refusal.",
                Units.counted(result.plays().scenarios(), "scenario"),
                result.plays().seconds(),
                result.plays().completed())));
        paragraphs.addAll(words(result).remarks());
        return new Section(result.broker(), paragraphs, result.counterexamples().isEmpty() ? null : stories);
    }

    private List<String> row(String first, Function<CheckResult, String> cell) {
        return Stream.concat(Stream.of(first), results.stream().map(cell)).toList();
    }
}
