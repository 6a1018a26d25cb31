package org.brokercast.app.render;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.brokercast.model.document.Documents;

/** Explains each of the manual's terms below the first section of a page that uses it. It serves for one page. */
final class Terms {
    private final Map<Pattern, String> unexplained = new LinkedHashMap<>();

    /** A word as a regular expression, and the sentence that explains it. */
    record Term(String word, String meaning) {}

    Terms() {
        for (Term term : Documents.readYamlResource(Terms.class, "terms.yaml", Term[].class)) {
            unexplained.put(Pattern.compile("(?i)(?<![\\w-])(" + term.word + ")(?!\\w)"), term.meaning);
        }
    }

    /** The explanations of the terms that a section is the first to use. */
    List<String> newIn(Section section) {
        String text = section.text();
        List<String> meanings = unexplained.entrySet().stream()
                .filter(term -> term.getKey().matcher(text).find())
                .map(Map.Entry::getValue)
                .toList();
        unexplained.values().removeAll(meanings);
        return meanings;
    }
}
