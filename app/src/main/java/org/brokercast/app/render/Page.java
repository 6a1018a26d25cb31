package org.brokercast.app.render;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.text.StringSubstitutor;
import org.brokercast.app.campaign.results.CampaignReport;
import org.brokercast.model.document.Documents;

/** One HTML file that needs no other: the first section and the chart that shows it, the other sections, more charts, and an appendix. */
public record Page(List<Section> sections, Object data, String script, List<Section> appendix, Object settings) {
    private static final String CHARTS = "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";

    /** Writes the page, and its leading sections as {@code summary.md}, in place of earlier ones. */
    public void write(Path folder) {
        Documents.writeText(
                folder.resolve("summary.md"),
                "# Brokercast results\n\n"
                        + sections.stream()
                                .map(Section::markdown)
                                .collect(Collectors.joining())
                                .strip() + "\n");
        Terms terms = new Terms();
        Map<String, String> parts = Map.of(
                "style",
                Documents.resource(Page.class, "report.css"),
                "answer",
                html(sections.stream().limit(1).toList(), terms),
                "summary",
                html(sections.stream().skip(1).toList(), terms),
                "appendix",
                html(appendix, terms) + Section.element("pre", Documents.toYaml(settings)),
                // No text in the data can then end its script element.
                "data",
                Documents.toTree(data).toString().replace("<", "\\u003c"),
                "charts",
                script.isEmpty() ? "" : Documents.resource(Page.class, CHARTS),
                "script",
                script.isEmpty()
                        ? ""
                        : Documents.resource(Page.class, "charts.js") + Documents.resource(Page.class, script));
        Documents.writeText(
                folder.resolve(CampaignReport.PAGE),
                new StringSubstitutor(parts)
                        .setDisableSubstitutionInValues(true)
                        .replace(Documents.resource(Page.class, "report.html")));
    }

    private static String html(List<Section> sections, Terms terms) {
        return sections.stream()
                .map(section -> section.html(terms.newIn(section)))
                .collect(Collectors.joining());
    }
}
