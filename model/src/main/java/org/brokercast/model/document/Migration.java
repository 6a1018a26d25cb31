package org.brokercast.model.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Consumer;

/**
 * Brings a stored document from one version of its format to the next. {@link Documents#readVersioned} applies {@link
 * #ALL} before it binds a file, so a reader knows only the newest version.
 *
 * @param change edits the document in place, and leaves its version alone
 */
record Migration(String format, int from, Consumer<ObjectNode> change) {
    /** Whoever raises a format's version adds its migration here, after the earlier ones. */
    static final List<Migration> ALL = List.of(new Migration(
            "brokercast-counterexample", 1, old -> old.put("number", 1).set("symptom", old.get("rule"))));

    /** Migrates a document, and then those within it, such as the cells in a campaign's results. */
    static void apply(List<Migration> migrations, JsonNode tree) {
        for (Migration migration : migrations) {
            if (tree instanceof ObjectNode document && migration.fits(document)) {
                migration.change.accept(document);
                document.put("version", migration.from + 1);
            }
        }
        tree.forEach(part -> apply(migrations, part));
    }

    private boolean fits(JsonNode document) {
        return format.equals(document.path("format").asText())
                && document.path("version").asInt() == from;
    }
}
