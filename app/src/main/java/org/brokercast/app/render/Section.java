package org.brokercast.app.render;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.brokercast.model.document.Markdown;
import org.jspecify.annotations.Nullable;

/** A part of a report. Everything in it is plain text, which each renderer escapes in its own way. */
public record Section(
        String title, List<String> paragraphs, @Nullable Table table, Place place) {

    /** Where a section is shown. The summary is the top of the page, and all of {@code summary.md}. */
    public enum Place {
        /** Beside the answer: last before it on the terminal, and on the page's first screen. */
        FIRST,
        /** On the terminal and in the summary. */
        MAIN,
        /** In the summary, and on the terminal with {@code --verbose}. */
        BACKGROUND,
        /** In the summary alone. */
        PAGE,
        /** On the terminal, and on the page below its charts. */
        DETAIL,
        /** On the page below its charts alone. */
        APPENDIX,
        /** On the terminal alone. */
        TERMINAL,
        /** On the terminal without {@code --verbose}, in place of the background. */
        BRIEF
    }

    public Section(String title, List<String> paragraphs, @Nullable Table table) {
        this(title, paragraphs, table, Place.MAIN);
    }

    /** Lines without a title, which a terminal shows as they are. */
    public static Section plain(Object text) {
        return new Section("", List.of(text.toString()), null, Place.TERMINAL);
    }

    public Section in(Place other) {
        return new Section(title, paragraphs, table, other);
    }

    /** Moves several to one place. */
    public static List<Section> in(Place place, List<Section> sections) {
        return sections.stream().map(section -> section.in(place)).toList();
    }

    public String text() {
        return (title.isEmpty() ? "" : title + "\n" + "=".repeat(title.length()) + "\n")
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
}
