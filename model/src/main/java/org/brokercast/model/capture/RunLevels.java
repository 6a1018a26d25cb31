package org.brokercast.model.capture;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The first levels that Brokercast's own loads put before their topics. They belong to no fleet, and nor do a load's probes. */
final class RunLevels {
    private static final int LENGTH = 10;
    private static final Pattern RUN = Pattern.compile("bc[0-9a-z]{8}");

    private static final int MOST = 200;

    /** Whether each is that of a load, and not of a probe. */
    private final Branches<Boolean> levels = new Branches<>();

    RunLevels(List<TopicLog> logs) {
        Map<String, Long> messages = new HashMap<>();
        Set<String> lookalikes = new HashSet<>();
        for (TopicLog log : logs) {
            String level = firstOf(log.topic);
            if (!level.isEmpty() && RUN.matcher(level).matches()) {
                messages.merge(level, log.messages, Long::sum);
            } else if (!level.isEmpty() && !Words.plain(level)) {
                lookalikes.add(level);
            }
        }
        // Some of a fleet's own ids may begin with these two letters.
        if (lookalikes.size() <= messages.size() && messages.size() <= MOST) {
            long most = messages.values().stream().max(Long::compare).orElse(0L);
            messages.forEach((level, count) -> levels.put(level, count >= 0.1 * most));
        }
    }

    private static String firstOf(CharSequence topic) {
        return topic.length() > LENGTH && Cursor.endOf(topic, 0) == LENGTH
                ? topic.subSequence(0, LENGTH).toString()
                : "";
    }

    boolean any() {
        return levels.size() > 0;
    }

    /** Where a topic's own levels begin, or -1 for that of a probe. */
    int start(CharSequence topic) {
        Boolean load = topic.length() > LENGTH ? levels.get(topic, 0, Cursor.endOf(topic, 0)) : null;
        return load == null ? 0 : load ? LENGTH + 1 : -1;
    }
}
