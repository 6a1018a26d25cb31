package org.brokercast.app.render;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import org.brokercast.app.view.DescriptionView;
import org.brokercast.model.document.Markdown;
import org.brokercast.model.recording.files.Description;
import org.jspecify.annotations.Nullable;

/** A part of a summary, which can be shown as plain text, as Markdown and as HTML. Everything in it is plain text. */
public record Section(
        String title, List<String> paragraphs, @Nullable Table table) {
    /** The content of the thesis's tables 3.2 to 3.10. */
    public static List<Section> describing(String name, Description description) {
        DescriptionView view = new DescriptionView(description);
        return List.of(
                new Section("Latency: " + name, view.aboutDashes().lines().toList(), view.latencies()),
                new Section("Features: " + name, List.of(), view.features()));
    }

    /** The sections of a report, after the one that gives its answer. */
    public static List<Section> led(PlainAnswer answer, List<Section> rest) {
        return Stream.concat(Stream.of(new Section("Answer", answer.lines(), null)), rest.stream())
                .toList();
    }

    /** The section that keeps a command's warnings, or none if it gave none. */
    public static List<Section> warnings(List<String> warnings) {
        return warnings.isEmpty() ? List.of() : List.of(new Section("Warnings", warnings, null));
    }

    public String text() {
        return title + "\n" + "=".repeat(title.length()) + "\n"
                + paragraphs.stream().map(paragraph -> paragraph + "\n").collect(Collectors.joining())
                + (table == null ? "" : (paragraphs.isEmpty() ? "" : "\n") + table);
    }

    String markdown() {
        StringBuilder text = new StringBuilder("## " + Markdown.text(title) + "\n\n");
        paragraphs.forEach(paragraph -> text.append(Markdown.text(paragraph)).append("\n\n"));
        if (table != null) {
            List<String> lines = new ArrayList<>();
            table.rows()
                    .forEach(row ->
                            lines.add(row.stream().map(Markdown::text).collect(Collectors.joining(" | ", "| ", " |"))));
            lines.add(1, "|" + " --- |".repeat(table.rows().get(0).size()));
            text.append(String.join("\n", lines)).append("\n\n");
        }
        return text.toString();
    }

    /** With the explanations of some terms at its end. */
    String html(List<String> terms) {
        StringBuilder html = new StringBuilder("<section>" + element("h2", title));
        paragraphs.forEach(paragraph -> html.append(element("p", paragraph)));
        if (table != null) {
            html.append("<div class=\"scroll\"><table>");
            for (int i = 0; i < table.rows().size(); i++) {
                String tag = i == 0 ? "th" : "td";
                html.append(table.rows().get(i).stream()
                        .map(cell -> cell.contains("\n") ? "<td>" + element("pre", cell) + "</td>" : element(tag, cell))
                        .collect(Collectors.joining("", "<tr>", "</tr>")));
            }
            html.append("</table></div>");
        }
        if (!terms.isEmpty()) {
            html.append(element("small", String.join(" ", terms)));
        }
        return html.append("</section>\n").toString();
    }

    static String element(String tag, String text) {
        return "<" + tag + ">" + StringEscapeUtils.escapeHtml4(text) + "</" + tag + ">";
    }
}
