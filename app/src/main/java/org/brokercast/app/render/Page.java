package org.brokercast.app.render;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.util.List;
import java.util.function.Function;
import org.brokercast.model.document.Documents;

/**
 * What the template {@code report.jte} fills in, to give one HTML file that needs no other. It is public for the template.
 *
 * @param data JSON in which no text can end a script element
 * @param scripts our own resources, which go in as they are
 */
public record Page(
        List<Part> summary, List<Part> appendix, String settings, String style, String data, List<String> scripts) {
    private static final String ECHARTS = "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";

    /** A section, and the explanations of the terms that it is the first to use. */
    public record Part(Section section, String terms) {}

    static Page of(Report report) {
        Terms terms = new Terms();
        Function<List<Section>, List<Part>> explained = sections -> sections.stream()
                .map(section -> new Part(section, String.join(" ", terms.newIn(section))))
                .toList();
        Report.Charts charts = report.charts();
        return new Page(
                explained.apply(report.summary()),
                explained.apply(report.in(Section.Place.DETAIL, Section.Place.APPENDIX)),
                Documents.toTree(charts.settings()).isEmpty() ? "" : Documents.toYaml(charts.settings()),
                resource("report.css"),
                Documents.toTree(charts.data()).toString().replace("<", "\\u003c"),
                charts.script().isEmpty()
                        ? List.of()
                        : List.of(resource(ECHARTS), resource("charts.js") + resource(charts.script())));
    }

    /** How many parts of the summary stand on the first screen. */
    public int first() {
        return 1
                + (int) summary.stream()
                        .filter(part -> part.section.place() == Section.Place.FIRST)
                        .count();
    }

    private static String resource(String name) {
        return Documents.resource(Page.class, name);
    }

    String html() {
        StringOutput html = new StringOutput();
        TemplateEngine.createPrecompiled(ContentType.Html).render("report.jte", this, html);
        return html.toString();
    }
}
