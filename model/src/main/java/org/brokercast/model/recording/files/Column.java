package org.brokercast.model.recording.files;

import java.util.List;
import org.brokercast.model.session.Feature;
import org.jspecify.annotations.Nullable;

/** The columns of {@code operations.csv}: the thesis's 21, then ours. */
enum Column {
    TIME("Time"),
    ID_FOR_CLIENT("OperationIDForClient"),
    GLOBAL_ID("GlobalOperationID"),
    CLIENT("Client"),
    START_ACTIVE_REQUESTS("#StartActiveRequests", Feature.ACTIVE_REQUESTS),
    END_ACTIVE_REQUESTS("#EndActiveRequests"),
    TOTAL_SUBSCRIPTIONS("#TotalSubscriptions", Feature.TOTAL_SUBSCRIPTIONS),
    MSG("Msg"),
    FROM("From"),
    TO("To"),
    RETAIN("Retain"),
    TOPIC_SIZE("TopicSize", Feature.TOPIC_SIZE),
    CUMULATIVE_TOPIC_SIZE("CumulativeTopicSize", Feature.CUMULATIVE_TOPIC_SIZE),
    MSG_SIZE("MsgSize", Feature.MSG_SIZE),
    CUMULATIVE_MSG_SIZE("CumulativeMsgSize", Feature.CUMULATIVE_MSG_SIZE),
    SUBSCRIBERS("#Subscribers", Feature.SUBSCRIBERS),
    RECEIVERS("#PublishReceiver"),
    SUCCESS("Success"),
    EXCEPTION("ExceptionMsg"),
    POPULATION("PopulationSize", Feature.CLIENTS),
    DURATION("Duration"),
    CASE("Case"),
    SESSION("Session"),
    STEP("Step"),
    PHASE("Phase"),
    START("Start"),
    LAG("Lag"),
    DELAY("Delay"),
    GROUP("Group"),
    CENSORED("Censored"),
    ACKNOWLEDGED("Acknowledged");

    static final List<Column> ALL = List.of(values());
    static final List<Column> OF_THE_THESIS = ALL.subList(0, ALL.indexOf(CASE));

    final String header;
    final @Nullable Feature feature;

    Column(String header) {
        this(header, null);
    }

    Column(String header, @Nullable Feature feature) {
        this.header = header;
        this.feature = feature;
    }

    /** Whether a file may lack it. */
    boolean optional() {
        return compareTo(DELAY) >= 0;
    }
}
