package org.brokercast.app.render;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * A warning.
 *
 * @param doubt whether it could change the answer. A terminal shows the others only with {@code --verbose}
 */
public record Notice(String text, boolean doubt) {

    /** What a stored result says with {@code stoppedEarly}, if it does. */
    public static List<Notice> ofEarlyStop(JsonNode stored) {
        return stored.path("stoppedEarly").asBoolean()
                ? List.of(new Notice("The work was cut short, so this was only the best answer so far.", true))
                : List.of();
    }

    /** All warnings in their order, of which some are doubts. */
    public static List<Notice> of(List<String> warnings, List<String> doubts) {
        return warnings.stream()
                .map(text -> new Notice(text, doubts.contains(text)))
                .toList();
    }

    public static List<String> texts(List<Notice> notices) {
        return notices.stream().map(Notice::text).toList();
    }

    public static List<String> doubts(List<Notice> notices) {
        return texts(notices.stream().filter(Notice::doubt).toList());
    }
}
