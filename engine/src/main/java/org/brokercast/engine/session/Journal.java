package org.brokercast.engine.session;

import org.brokercast.engine.mqtt.Failure;
import org.jspecify.annotations.Nullable;

/** Hears of every operation of a recording's case, on the clients' thread. */
public interface Journal {
    void sent(LiveCall call);

    /** It has its outcome. A failure has closed its connection. */
    void ended(LiveCall call, @Nullable Failure failure, double nowMs);

    /** So have all earlier ones of its client. */
    void completed(LiveCall call);

    /** Called every few ms. */
    void beat(double nowMs);
}
