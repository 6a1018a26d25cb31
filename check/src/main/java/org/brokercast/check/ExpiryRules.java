package org.brokercast.check;

import static org.brokercast.check.Script.SHORT_SECONDS;

import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.brokercast.check.ScenarioStep.Deed;
import org.brokercast.model.Units;

/** Sessions and messages expire (sections 3.1.2.11.2 and 3.3.2.3.3). The {@link Oracle} ends them, and this judges the expiry that is forwarded. */
final class ExpiryRules implements Judge {
    static final Exercise SESSION_ENDS = new Exercise(
            Seen.EXPIRED_SESSION,
            steps -> steps.either(
                            own -> expiring(own).subscribe(1).leave(),
                            changed -> changed.resume()
                                    .subscribe(1)
                                    .act("A", Deed.DISCONNECT)
                                    .with(Option.NEW_EXPIRY, steps.oneOf(0, SHORT_SECONDS)))
                    .publish(1)
                    .pass(SHORT_SECONDS)
                    .resume()
                    .publish(1),
            Option.SESSION_EXPIRY,
            ScenarioFeature.KEPT_SESSIONS);

    static final Exercise SESSION_LASTS = new Exercise(
            Seen.SESSION_RESUMED_BEFORE_ITS_EXPIRY,
            ExpiryRules::lasting,
            Option.SESSION_EXPIRY,
            ScenarioFeature.KEPT_SESSIONS);

    static final Exercise QUEUED = new Exercise(
            Seen.QUEUED_MESSAGE_EXPIRED,
            steps -> steps.resume()
                    .subscribe(steps.qos())
                    .act("A", Deed.DISCONNECT)
                    .maybe(more -> more.publish(1))
                    .publish(steps.qos())
                    .with(Option.MESSAGE_EXPIRY, SHORT_SECONDS)
                    .publish(steps.qos())
                    .pass(SHORT_SECONDS)
                    .resume(),
            Option.MESSAGE_EXPIRY,
            ScenarioFeature.KEPT_SESSIONS,
            ScenarioFeature.QOS_1);

    static final Exercise RETAINED = new Exercise(
            Seen.RETAINED_MESSAGE_EXPIRED,
            steps -> steps.resume()
                    .publish(steps.qos(), true, 1)
                    .with(Option.MESSAGE_EXPIRY, SHORT_SECONDS)
                    .maybe(more -> more.publish(1, true, 1).below("/a"))
                    .pass(SHORT_SECONDS)
                    .either(more -> more.subscribe(1), more -> more.subscribe("/#", 1)),
            Option.MESSAGE_EXPIRY,
            ScenarioFeature.RETAINED);

    static final Exercise LOWERED = new Exercise(
            Seen.LOWERED_EXPIRY,
            steps -> steps.resume()
                    .subscribe(1)
                    .leave()
                    .publish(steps.qos(), true, 1)
                    .with(Option.MESSAGE_EXPIRY, Option.MESSAGE_EXPIRY.most)
                    .pass(SHORT_SECONDS)
                    .resume()
                    .subscribe(1),
            Option.MESSAGE_EXPIRY,
            ScenarioFeature.KEPT_SESSIONS,
            ScenarioFeature.QOS_1);

    private final Map<Message, Timers.Moment> published = new HashMap<>();

    enum Seen implements Situation {
        EXPIRED_SESSION,
        SESSION_RESUMED_BEFORE_ITS_EXPIRY,
        QUEUED_MESSAGE_EXPIRED,
        RETAINED_MESSAGE_EXPIRED,
        LOWERED_EXPIRY
    }

    private static Script expiring(Script steps) {
        return steps.resume().with(Option.SESSION_EXPIRY, SHORT_SECONDS);
    }

    /** The expiry does not run while the client is connected, starts anew each time it leaves, and can be raised on leaving. */
    private static Script lasting(Script steps) {
        expiring(steps)
                .subscribe(1)
                .either(
                        raised -> raised.act("A", Deed.DISCONNECT)
                                .with(Option.NEW_EXPIRY, Option.NEW_EXPIRY.most)
                                .pass(2 * SHORT_SECONDS),
                        stays -> stays.maybe(more -> expiring(more.leave()))
                                .pass(2 * SHORT_SECONDS)
                                .leave()
                                .pass(1));
        return steps.publish(1).resume();
    }

    @Override
    public void connected(SessionModel session, boolean expected, boolean present) {
        session.saw(
                present ? Seen.SESSION_RESUMED_BEFORE_ITS_EXPIRY : Seen.EXPIRED_SESSION,
                session.ownExpiry && !session.cleanStart);
    }

    @Override
    public void routed(
            Message message, Timers.Moment moment, List<Obligation> obligations, boolean certain, boolean racing) {
        published.put(message, moment);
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
            session.fault(
                    Rule.FORWARDED_EXPIRY,
                    Fault.Certainty.RACY,
                    Units.format(
                            "gets %s with an expiry of %d to %d s",
                            message, Math.max(0, whole - mostWaited), whole - leastWaited),
                    message
                            + (came.isEmpty()
                                    ? " without an expiry"
                                    : " with an expiry of " + Integer.toUnsignedString(came.get(0)) + " s"));
        }
        session.saw(Seen.LOWERED_EXPIRY, leastWaited > 0);
    }
}
