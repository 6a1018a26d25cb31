package org.brokercast.app.campaign.results;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.commons.text.StringEscapeUtils;
import org.brokercast.app.check.CheckReport;
import org.brokercast.bench.load.LoadResult;
import org.brokercast.check.result.CheckResult;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.standard.Rule;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.Verdict;

/** Writes verdicts as JUnit XML. One that is undecided is an error, and so is a cell that failed. */
public final class JunitXml {
    private JunitXml() {}

    /** A test case, whose {@code problem} is {@code failure}, {@code error}, {@code skipped} or empty. */
    private record Entry(String group, String name, double seconds, String problem, String message) {}

    /** One test case for each broker and rule. An undecided check has one more, which is an error and says what is missing. */
    public static String ofChecks(List<CheckResult> checks) {
        return of(checks.stream().flatMap(check -> entries(check).stream()).toList());
    }

    private static List<Entry> entries(CheckResult check) {
        List<Entry> entries = new ArrayList<>();
        for (Rule rule : check.rules().keySet()) {
            String stories = check.counterexamples().stream()
                    .filter(found -> found.rule() == rule)
                    .map(Counterexample::tell)
                    .collect(Collectors.joining("\n\n"));
            String problem = !stories.isEmpty() ? "failure" : check.untested().containsKey(rule) ? "skipped" : "";
            entries.add(new Entry(
                    check.broker(),
                    rule.toString(),
                    check.plays().seconds() / check.rules().size(),
                    problem,
                    stories.isEmpty()
                            ? "skipped: "
                                    + CheckReport.words(check).whySkipped().get(rule)
                            : stories));
        }
        if (check.verdict() == Verdict.UNDECIDED) {
            entries.add(new Entry(
                    check.broker(),
                    "enough evidence",
                    0,
                    "error",
                    "undecided: " + String.join(" ", CheckReport.words(check).remarks())));
        }
        return entries;
    }

    /** One test case for each requirement of a load. */
    public static String of(String broker, List<LoadResult.Finding> findings, double seconds) {
        return of(findings.stream()
                .map(finding -> new Entry(
                        broker,
                        finding.requirement(),
                        seconds / findings.size(),
                        problem(finding.verdict()),
                        finding.verdict() + ": " + finding.detail()))
                .toList());
    }

    private static String problem(Verdict verdict) {
        return switch (verdict) {
            case HOLDS -> "";
            case FAILS -> "failure";
            case UNDECIDED -> "error";
        };
    }

    /** Without requirements, each cell is a test case. */
    static String of(Results results) {
        List<Entry> entries = new ArrayList<>();
        for (Judgement judgement : results.requirements()) {

            entries.add(new Entry(
                    judgement.broker() + " " + judgement.cap().phrase(),
                    judgement.requirement().phrase(),
                    judgement.test().seconds(),
                    problem(judgement.test().verdict()),
                    judgement.test().verdict() + ": " + judgement.detail()));
        }
        results.cells().stream()
                .filter(result ->
                        result.error() != null || results.requirements().isEmpty())
                .forEach(result -> entries.add(new Entry(
                        result.cell().phrase(),
                        "runs to its end",
                        0,
                        result.error() == null ? "" : "error",
                        Objects.toString(result.error(), ""))));
        return of(entries);
    }

    /** Jenkins fails a build on a suite without any test, so such a suite gets one that is skipped. */
    private static String of(List<Entry> given) {
        List<Entry> entries = given.isEmpty()
                ? List.of(new Entry("brokercast", "requirements", 0, "skipped", "skipped: nothing was tested"))
                : given;
        StringBuilder xml = new StringBuilder(Units.format(
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>%n<testsuite name=\"brokercast\" tests=\"%d\" failures=\"%d\" errors=\"%d\">%n",
                entries.size(), count(entries, "failure"), count(entries, "error")));
        for (Entry entry : entries) {
            xml.append(Units.format(
                    "  <testcase classname=\"%s\" name=\"%s\" time=\"%.1f\">%s</testcase>%n",
                    StringEscapeUtils.escapeXml10(entry.group),
                    StringEscapeUtils.escapeXml10(entry.name),
                    entry.seconds,
                    entry.problem.isEmpty()
                            ? ""
                            : Units.format(
                                    "<%s message=\"%s\">%s</%1$s>",
                                    entry.problem,
                                    StringEscapeUtils.escapeXml10(
                                            entry.message.lines().findFirst().orElse("")),
                                    StringEscapeUtils.escapeXml10(entry.message))));
        }
        return xml.append("</testsuite>\n").toString();
    }

    private static long count(List<Entry> entries, String problem) {
        return entries.stream().filter(entry -> entry.problem.equals(problem)).count();
    }
}
