package org.brokercast.check.scenario;

import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.model.InputException;
import org.brokercast.model.workload.TopicPattern;

/** The topics and filters of a scenario. Each has {@value #RUN} as one level, which becomes a name that is new for every play. */
public final class TopicNames {
    public static final String RUN = "{run}";

    /** The plainest topic. */
    public static final String ROOT = "bc/" + RUN;

    private TopicNames() {}

    /** A filter without the name of its shared group. */
    public static String unshared(String filter) {
        return filter.startsWith("$share/") ? filter.split("/", 3)[2] : filter;
    }

    public static List<String> levels(String name) {
        return List.of(name.split("/", -1));
    }

    public static boolean wild(String filter) {
        return filter.contains("+") || filter.contains("#");
    }

    static void checkFilter(String filter) {
        TopicPattern.checkFilter(filter);
        if (!levels(filter).contains(RUN)) {
            throw new InputException(
                    "'" + filter + "' must have " + RUN + " as a level, to keep clear of other traffic.");
        }
    }

    static void checkTopic(String topic) {
        if (wild(topic)) {
            throw new InputException("The topic '" + topic + "' must hold no wildcard.");
        }
        checkFilter(topic);
    }

    /** In quotes, and with no control character that a broker may have put there. */
    public static String quote(String name) {
        return '"' + StringUtils.abbreviate(name, 200).replaceAll("\\p{Cc}", "?") + '"';
    }
}
