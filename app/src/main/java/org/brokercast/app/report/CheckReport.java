package org.brokercast.app.report;

import java.nio.file.Path;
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
import org.brokercast.app.view.PlainAnswer;
import org.brokercast.app.view.Table;
import org.brokercast.check.Area;
import org.brokercast.check.Checkup;
import org.brokercast.check.Outcome;
import org.brokercast.check.Rule;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.requirement.Verdict;

/**
 * The results of checking one broker or several, side by side.
 *
 * @param doubts those of the warnings that could change the answer
 */
public record CheckReport(List<Checkup> checkups, long seed, List<String> warnings, List<String> doubts) {
    /** Writes {@code junit.xml}, {@code report.html} and {@code summary.md}. */
    public void write(Path folder) {
        Documents.writeText(folder.resolve("junit.xml"), JunitXml.ofChecks(checkups));
        List<Section> appendix = new ArrayList<>();
        checkups.forEach(checkup -> appendix.add(findings(checkup)));
        appendix.add(new Section(
                "Rule by rule",
                List.of(
                        "Each rule is one thing that a correct broker does. Its statements are the numbered sentences of the standard that demand it."),
                rules()));
        Section overview = new Section(
                "What each broker offers and keeps to",
                List.of(
                        "An area holds if no generated scenario showed a fault in it, and fails if one did. It is undecided if too little was tested. It is not offered if the broker declares or is configured to lack it."),
                areas(Checkup::standing));
        List<Map<String, Object>> data = checkups.stream()
                .map(checkup -> Map.<String, Object>of(
                        "broker", checkup.broker(), "rules", checkup.rules().values()))
                .toList();
        new Page(
                        Section.led(
                                answer(),
                                Stream.concat(Section.warnings(warnings).stream(), Stream.of(overview))
                                        .toList()),
                        data,
                        "check.js",
                        appendix,
                        Map.of("seed", seed))
                .write(folder);
    }

    /** For the terminal. */
    public String text() {
        return answer().after(detail(true));
    }

    /** What comes before the answer, with or without the situations that came up. */
    public String detail(boolean whole) {
        if (checkups.size() == 1) {
            return checkups.get(0).tell(whole);
        }
        return areas(CheckReport::briefly)
                + checkups.stream()
                        .map(checkup -> "\n" + new Section(checkup.broker(), List.of(checkup.tell(whole)), null).text())
                        .collect(Collectors.joining());
    }

    public PlainAnswer answer() {
        boolean faults = checkups.stream().anyMatch(checkup -> checkup.verdict() == Verdict.FAILS);
        return new PlainAnswer(
                        verdicts(),
                        "This rests on "
                                + Units.counted(
                                        checkups.stream()
                                                .mapToInt(Checkup::scenarios)
                                                .sum(),
                                        "generated scenario")
                                + ", in each of which a few clients connect, subscribe and publish. "
                                + (faults ? "Each fault comes with the steps that show it. " : "")
                                + "A fault that no scenario set off stays unseen." + leftOut(),
                        "")
                .despite(doubts);
    }

    private String leftOut() {
        List<Area> areas = Stream.of(Area.values())
                .filter(area ->
                        checkups.stream().allMatch(checkup -> checkup.areas().get(area) == Outcome.LEFT_OUT))
                .toList();
        return areas.isEmpty()
                ? ""
                : areas.size() == Area.values().length - 1 && !areas.contains(Area.BASICS)
                        ? " Only the basics were checked: --with all adds " + areas.size()
                                + " more areas, such as keep-alive, expiry and shared subscriptions."
                        : " These areas were not checked: " + StringUtils.join(areas, ", ") + ".";
    }

    private static String broken(Checkup checkup) {
        List<Rule> rules = checkup.rules().keySet().stream()
                .filter(rule -> checkup.rules().get(rule) == Outcome.FAILS)
                .toList();
        return " breaks " + Units.counted(rules.size(), "rule") + " of MQTT"
                + (rules.size() == 1
                        ? ", '" + rules.get(0) + "', which demands this: "
                                + rules.get(0).sentence()
                        : ": " + StringUtils.join(rules, ", ") + ".");
    }

    private String verdicts() {
        return checkups.stream()
                .map(checkup -> checkup.broker()
                        + switch (checkup.verdict()) {
                            case HOLDS -> " keeps to every rule of MQTT that could be checked.";
                            case UNDECIDED ->
                                " showed no fault, but too little was tested to say that it keeps to the rules."
                                        + checkup.refusal()
                                                .map(why -> " " + why)
                                                .orElse("");
                            case FAILS -> broken(checkup);
                        })
                .collect(Collectors.joining("\n"));
    }

    /** A terminal has no room for the names of the rules beside each other. */
    private static String briefly(Checkup checkup, Area area) {
        Outcome outcome = Objects.requireNonNull(checkup.areas().get(area));
        boolean partly = outcome != Outcome.NOT_OFFERED
                && checkup.rules().entrySet().stream()
                        .anyMatch(rule -> rule.getKey().area() == area && rule.getValue() == Outcome.NOT_OFFERED);
        return outcome + (partly ? ", partly offered" : "");
    }

    private Table areas(BiFunction<Checkup, Area, String> cell) {
        Table table = new Table(row("Area", Checkup::broker)).leftAligned();
        table.add(row("version", checkup -> Objects.requireNonNullElse(checkup.brokerVersion(), "unknown")));
        table.add(row("MQTT", checkup -> StringUtils.join(checkup.protocols(), " and ")));
        for (Area area : Area.values()) {
            if (checkups.stream().anyMatch(checkup -> checkup.areas().get(area) != Outcome.LEFT_OUT)) {
                table.add(row(area.toString(), checkup -> cell.apply(checkup, area)));
            }
        }
        if (checkups.stream().anyMatch(checkup -> checkup.kill() != null)) {
            table.add(row(
                    "lost by a kill",
                    checkup -> Optional.ofNullable(checkup.kill())
                            .map(kill -> kill.queuedLost() + kill.retainedLost() + " of "
                                    + (kill.queued() + kill.retained()) + " messages")
                            .orElse("not tried")));
        }
        return table;
    }

    private Table rules() {
        Table table = new Table(Stream.concat(
                        row("Rule", Checkup::broker).stream(), Stream.of("A correct broker", "Statements of MQTT 5"))
                .toList());
        for (Rule rule : Rule.values()) {
            if (checkups.stream().anyMatch(checkup -> checkup.rules().containsKey(rule))) {
                List<String> cells = row(
                        rule.toString(),
                        checkup -> checkup.rules()
                                .getOrDefault(rule, Outcome.LEFT_OUT)
                                .toString());
                table.add(Stream.concat(
                                cells.stream(),
                                Stream.of(rule.sentence(), String.join(", ", rule.statements(Protocol.V5))))
                        .toList());
            }
        }
        return table;
    }

    private static Section findings(Checkup checkup) {
        Table stories = new Table("Counterexample", "What happens");
        checkup.counterexamples().forEach(found -> stories.add(found.name(), found.tell()));
        List<String> paragraphs = new ArrayList<>(List.of(Units.format(
                "%s were played in %.0f s, and %d of them met neither a fault nor a refusal.",
                Units.counted(checkup.scenarios(), "scenario"), checkup.seconds(), checkup.completed())));
        paragraphs.addAll(checkup.remarks());
        return new Section(
                checkup.broker(), paragraphs, checkup.counterexamples().isEmpty() ? null : stories);
    }

    private List<String> row(String first, Function<Checkup, String> cell) {
        return Stream.concat(Stream.of(first), checkups.stream().map(cell)).toList();
    }
}
