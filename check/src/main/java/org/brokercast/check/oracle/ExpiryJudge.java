package org.brokercast.check.oracle;

import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.standard.Fault.Certainty;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;
import org.brokercast.model.Units;

/** Sessions and messages expire (sections 3.1.2.11.2 and 3.3.2.3.3). The {@link Oracle} ends them, and this judges the expiry that is forwarded. */
final class ExpiryJudge implements Judge {

    private final Map<Message, Timers.Moment> published = new HashMap<>();

    @Override
    public void connected(SessionModel session, boolean expected, boolean present) {
        session.saw(
                present ? Seen.SESSION_RESUMED_BEFORE_ITS_EXPIRY : Seen.EXPIRED_SESSION,
                session.ownExpiry && !session.cleanStart);
    }

    @Override
    public void published(SessionModel session, Message message, List<Integer> allowedQos) {
        published.put(message, session.timers.moment());
    }

    @Override
    public void arrived(SessionModel session, Obligation obligation, Arrival arrival) {
        Message message = obligation.message;
        Timers.Moment sent = published.get(message);
        if (sent == null
                || !message.options().has(Option.MESSAGE_EXPIRY)
                || arrival.again()
                || !obligation.untouched()) {
            return;
        }
        // The broker cannot have sent it before the client connected or subscribed.
        Duration deliverable = Collections.max(List.of(obligation.arisen.earliest, session.connectedAt.earliest));
        long leastWaited = sent.latest == null || obligation.loose
                ? 0
                : Math.max(0, deliverable.minus(sent.latest).minus(Timers.EARLY).toSeconds());
        long mostWaited =
                session.timers.now().minus(sent.earliest).plus(Timers.EARLY).toSeconds() + 1;
        int whole = message.options().get(Option.MESSAGE_EXPIRY);
        List<Integer> came = arrival.numbers(MqttPropertyType.PUBLICATION_EXPIRY_INTERVAL);
        if (came.isEmpty() || came.get(0) > whole - leastWaited || came.get(0) < whole - mostWaited) {
            String expected = Units.format(
                    "gets %s with an expiry of %d to %d s",
                    message, Math.max(0, whole - mostWaited), whole - leastWaited);
            String expiry = came.isEmpty()
                    ? " without an expiry"
                    : " with an expiry of " + Integer.toUnsignedString(came.get(0)) + " s";
            session.fault(Rule.FORWARDED_EXPIRY, Certainty.RACY, expected, message + expiry);
        }
        session.saw(Seen.LOWERED_EXPIRY, leastWaited > 0);
    }
}
