package org.brokercast.model.document;

/** Keeps a user's or a broker's text from being read as markup. */
public final class Markdown {
    private Markdown() {}

    /** On one line, in which whatever Markdown could take for markup has a backslash, or is an entity. */
    public static String text(String plain) {
        return plain.replaceAll("[\\s\\p{Cc}]+", " ")
                .strip()
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replaceAll("[\\\\`*_\\[\\]|~$#@]|^[-+=]|:(?=//)", "\\\\$0")
                .replaceFirst("^(\\d+)([.)] )", "$1\\\\$2");
    }
}
