package org.brokercast.app.render;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.model.Budget;
import org.brokercast.model.document.Documents;

/**
 * All that a command has to say. The terminal's text, the page, the Markdown, the JUnit XML and the exit code are made from
 * this value alone, so they cannot disagree.
 *
 * @param rulings each becomes a test case, and together with the ending they give the exit code
 * @param notices the warnings that the page keeps
 * @param json what {@code --json} prints
 */
public record Report(
        PlainAnswer answer,
        List<Ruling> rulings,
        List<Notice> notices,
        List<Section> sections,
        Object json,
        Charts charts,
        Ending ending) {

    /** How the work ended. Anything but {@link #WHOLE} outweighs the rulings. */
    public enum Ending {
        WHOLE,
        /** The broker or the machine ended it. */
        STOPPED,
        INTERRUPTED
    }

    /**
     * What only the page has.
     *
     * @param script the resource that draws the charts from {@code data}; empty for a page without charts
     * @param settings what it takes to repeat the work, which ends the page as YAML
     */
    public record Charts(String script, Object data, Object settings) {
        public static final Charts NONE = new Charts("", Map.of(), Map.of());
    }

    /** A report of whole work, in which nothing is judged. */
    public static Report of(PlainAnswer answer, Object json) {
        return new Report(answer, List.of(), List.of(), List.of(), json, Charts.NONE, Ending.WHOLE);
    }

    /** With more sections at its end. */
    public Report with(List<Section> more) {
        return new Report(answer, rulings, notices, joined(sections, more), json, charts, ending);
    }

    public Report with(Section... more) {
        return with(List.of(more));
    }

    public Report with(Charts other) {
        return new Report(answer, rulings, notices, sections, json, other, ending);
    }

    /** With these rulings in place of its own. */
    public Report ruled(List<Ruling> other) {
        return new Report(answer, other, notices, sections, json, charts, ending);
    }

    /** With more warnings. */
    public Report noting(List<Notice> more) {
        return new Report(answer, rulings, joined(notices, more), sections, json, charts, ending);
    }

    public Report ended(Ending how) {
        return new Report(answer, rulings, notices, sections, json, charts, how);
    }

    /** With another next step. Only the terminal shows it. */
    public Report then(String next) {
        return new Report(answer.then(next), rulings, notices, sections, json, charts, ending);
    }

    /** Says whether a budget cut the work short. This clears an interrupt, so that files can be written afterwards. */
    public Report within(Budget budget) {
        boolean interrupted = budget.interrupted();
        ObjectNode tree = ((ObjectNode) Documents.toTree(json)).put("stoppedEarly", budget.cutShort());
        String caveat = interrupted
                ? "This is the best answer so far: the work was interrupted."
                : "This is the best answer so far: the budget was too short for all the work. Raise --budget for a better one.";
        return budget.cutShort()
                ? new Report(
                        answer.but(caveat),
                        rulings,
                        joined(notices, List.of(new Notice(caveat, false))),
                        sections,
                        tree,
                        charts,
                        interrupted ? Ending.INTERRUPTED : ending)
                : new Report(answer, rulings, notices, sections, tree, charts, ending);
    }

    /** The sections that stand in one of some places, in their order. */
    public List<Section> in(Section.Place... places) {
        return sections.stream()
                .filter(section -> List.of(places).contains(section.place()))
                .toList();
    }

    /** For a terminal: the sections, and then the answer. */
    public String text(boolean verbose) {
        return Stream.concat(
                        joined(
                                        in(
                                                Section.Place.MAIN,
                                                Section.Place.DETAIL,
                                                Section.Place.TERMINAL,
                                                verbose ? Section.Place.BACKGROUND : Section.Place.BRIEF),
                                        in(Section.Place.FIRST))
                                .stream()
                                .map(Section::text),
                        Stream.of(String.join("\n", answer.lines())))
                .filter(text -> !text.isBlank())
                .map(String::stripTrailing)
                .collect(Collectors.joining("\n\n"));
    }

    /** What leads the page, and is all of {@code summary.md}: the answer, the warnings, and what the answer rests on. */
    List<Section> summary() {
        List<Section> lead =
                new ArrayList<>(List.of(new Section("Answer", answer.then("").lines(), null)));
        lead.addAll(in(Section.Place.FIRST));
        if (!notices.isEmpty()) {
            lead.add(new Section("Warnings", Notice.texts(notices), null));
        }
        return joined(lead, in(Section.Place.MAIN, Section.Place.BACKGROUND, Section.Place.PAGE));
    }

    private static <T> List<T> joined(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
