package org.brokercast.app.render;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * How every command ends, and every report begins.
 *
 * @param answer one or two plain sentences, in the user's units
 * @param certainty how sure that is
 * @param next what to do next, which ends in a command where there is one
 */
public record PlainAnswer(String answer, String certainty, String next) {
    /** Without those that are empty. */
    public List<String> lines() {
        return Stream.of(answer, certainty, next.isBlank() ? "" : "Next: " + next)
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
    }

    public PlainAnswer then(String other) {
        return new PlainAnswer(answer, certainty, other);
    }

    /** With one more sentence on how sure it is. */
    public PlainAnswer but(String caveat) {
        return new PlainAnswer(answer, (certainty + " " + caveat).strip(), next);
    }

    /** Repeats the first of the warnings that could change the answer, and counts the others. */
    public PlainAnswer despite(List<String> doubts) {
        if (doubts.isEmpty()) {
            return this;
        }
        return but((doubts.size() == 1
                        ? "A warning could change this answer: "
                        : doubts.size() + " warnings could change this answer. The first is: ")
                + doubts.get(0));
    }

    /** The next step for a command that wrote a report. */
    public static String opening(Path folder) {
        return "open " + folder.resolve(ReportFiles.PAGE) + " in a browser.";
    }

    /** A path or another text as one word of a shell's command. */
    public static String word(Object text) {
        String plain = text.toString();
        return plain.matches("[\\w./:@=,+%-]+") ? plain : "'" + plain.replace("'", "'\\''") + "'";
    }
}
