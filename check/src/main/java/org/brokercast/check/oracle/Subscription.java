package org.brokercast.check.oracle;

import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.Options;
import org.brokercast.model.workload.TopicPattern;

/** A subscription that a broker has granted. */
record Subscription(String filter, int granted, Options options) {
    /** What tells it from the other subscriptions of its session. */
    String key() {
        return options.shared(filter);
    }

    boolean shared() {
        return options.has(Option.SHARE);
    }

    boolean keepsRetain() {
        return options.has(Option.RETAIN_AS_PUBLISHED);
    }

    boolean matches(Message message) {
        return TopicPattern.matches(filter, message.topic());
    }

    int qosFor(Message message) {
        return Math.min(granted, message.qos());
    }

    /** Whether No Local keeps a message from this subscription of a client. */
    boolean keepsBack(Message message, String client) {
        return options.has(Option.NO_LOCAL) && message.publisher().equals(client);
    }
}
