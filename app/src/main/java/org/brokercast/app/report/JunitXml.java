package org.brokercast.app.report;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.text.StringEscapeUtils;
import org.brokercast.model.Units;

/** Writes the requirements as JUnit XML. One that is undecided is an error, and so is a cell that failed. */
final class JunitXml {
    private JunitXml() {}

    /** A test case, whose {@code problem} is {@code failure}, {@code error} or empty. */
    private record Entry(String group, String name, double seconds, String problem, String message) {}

    static String of(Results results) {
        List<Entry> entries = new ArrayList<>();
        for (Judgement judgement : results.requirements()) {
            String problem =
                    switch (judgement.test().verdict()) {
                        case HOLDS -> "";
                        case FAILS -> "failure";
                        case UNDECIDED -> "error";
                    };
            entries.add(new Entry(
                    judgement.broker() + " " + judgement.cap().phrase(),
                    judgement.requirement().phrase(),
                    judgement.test().seconds(),
                    problem,
                    judgement.test().verdict() + ": " + judgement.detail()));
        }
        results.cells().stream()
                .filter(result -> result.error() != null)
                .forEach(result -> entries.add(new Entry(
                        result.cell().phrase(), "runs to its end", 0, "error", String.valueOf(result.error()))));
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
                            : "<" + entry.problem + " message=\"" + StringEscapeUtils.escapeXml10(entry.message)
                                    + "\"/>"));
        }
        return xml.append("</testsuite>\n").toString();
    }

    private static long count(List<Entry> entries, String problem) {
        return entries.stream().filter(entry -> entry.problem.equals(problem)).count();
    }
}
