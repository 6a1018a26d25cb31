package org.brokercast.app.view;

import java.util.List;
import java.util.stream.Collectors;
import org.brokercast.app.render.Ruling;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.model.requirement.Finding;
import org.brokercast.model.requirement.Requirement;

/** Findings as the parts of a report. */
public final class FindingsView {
    private FindingsView() {}

    public static Section table(String title, List<Finding> findings) {
        Table table = new Table("requirement", "verdict", "because").leftAligned();
        findings.forEach(finding -> table.add(finding.requirement().text(), finding.verdict(), finding.detail()));
        return new Section(title, List.of(), table);
    }

    /** They share the time that it took to find them. */
    public static List<Ruling> rulings(String subject, List<Finding> findings, double seconds) {
        return findings.stream()
                .map(finding -> Ruling.of(
                        subject,
                        finding.requirement().text(),
                        finding.verdict(),
                        finding.detail(),
                        seconds / findings.size()))
                .toList();
    }

    /** What requirements demand, as clauses such as {@code 99 % of the publishes take at most 50 ms}. */
    static String demands(List<? extends Requirement> requirements) {
        return requirements.stream()
                .map(each -> each instanceof Requirement.Percentile rule
                        ? rule.scope().within(rule.share(), rule.limitMs())
                        : each.equals(Requirement.Amount.NONE_LOST) ? "no message is lost" : each.text())
                .collect(Collectors.joining(", and "));
    }
}
