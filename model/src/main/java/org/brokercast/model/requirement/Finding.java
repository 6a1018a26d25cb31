package org.brokercast.model.requirement;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The verdict on one requirement, and why. In JSON the requirement and the reason are text. */
public record Finding(Requirement requirement, Verdict verdict, Reason reason) {
    record Stored(String requirement, Verdict verdict, String detail) {}

    /** On something that a command demands by its nature, for a reason that it has put into words. */
    public static Finding of(String demand, Verdict verdict, String detail) {
        return new Finding(new Requirement.Named(demand), verdict, new Reason.Told(detail));
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Finding read(Stored stored) {
        Requirement requirement = Stream.<Requirement>of(Requirement.Implied.values())
                .filter(implied -> implied.text().equals(stored.requirement))
                .findFirst()
                .orElse(new Requirement.Named(stored.requirement));
        return new Finding(requirement, stored.verdict, new Reason.Told(stored.detail));
    }

    @JsonValue
    Stored stored() {
        return new Stored(requirement.text(), verdict, detail());
    }

    /** The verdict on all of them together; empty for none. */
    public static Optional<Verdict> verdictOn(Collection<Finding> findings) {
        return Verdict.ofAll(findings.stream().map(Finding::verdict).toList());
    }

    /** One finding for each requirement: the first of those with its worst verdict. */
    public static List<Finding> worstOfEach(Stream<Finding> findings) {
        Map<Requirement, Finding> worst = new LinkedHashMap<>();
        findings.forEach(each -> worst.merge(
                each.requirement,
                each,
                (first, later) -> verdictOn(List.of(first, later)).orElseThrow() == first.verdict ? first : later));
        return List.copyOf(worst.values());
    }

    /** The reason as a clause. */
    public String detail() {
        return reason.text();
    }

    /** Whether the requirement was asked for, and is not one that any other implies. */
    public boolean written() {
        return !(requirement instanceof Requirement.Implied);
    }

    /** The same figures without a verdict, for a cause that concerns the whole run. */
    public Finding undecided() {
        return new Finding(requirement, Verdict.UNDECIDED, reason);
    }

    public Finding doubted(Doubt doubt) {
        return doubted(doubt, 0);
    }

    public Finding doubted(Doubt doubt, double figure) {
        return new Finding(requirement, Verdict.UNDECIDED, new Reason.Doubted(reason, doubt, figure));
    }
}
