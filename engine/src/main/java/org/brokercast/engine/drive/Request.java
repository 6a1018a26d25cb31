package org.brokercast.engine.drive;

import org.brokercast.engine.publish.Incoming;
import org.brokercast.engine.publish.PublishProperty;
import org.brokercast.model.workload.Payload;
import org.jspecify.annotations.Nullable;

/** The stamp of a message that is to be answered. In MQTT 5 it is the correlation data of both the request and the answer. */
record Request(long high, int time) {
    /** Nothing where a message lacks such data. */
    static @Nullable Request in(Incoming message) {
        int at = message.find(PublishProperty.CORRELATION, Payload.STAMP_BYTES);
        return at < 0 ? null : new Request(message.bytes.getLong(at), message.bytes.getInt(at + Long.BYTES));
    }
}
