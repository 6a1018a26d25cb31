package org.brokercast.bench.check;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import org.brokercast.bench.client.Protocol;
import org.brokercast.model.Documents;
import org.brokercast.model.InputException;

/** What a correct broker does, with the sections of the OASIS standards MQTT 3.1.1 and 5.0 that say so. */
public enum Rule {
    CRASH(DeliveryRules.PLAIN, "The broker stays up and answers.", ""),
    ANSWER(DeliveryRules.PLAIN, "Every request is answered.", "3.1.4, 3.3.4, 3.8.4, 3.10.4, 3.12.4"),
    PROTOCOL(DeliveryRules.PLAIN, "The broker sends only well-formed packets that fit the exchange.", "2, 4.3"),
    CONNECTION(DeliveryRules.PLAIN, "A client that keeps to the standard is not disconnected.", "4.8", "4.13"),
    TAKEOVER(SessionRules.TAKEOVER, "A second connection with the same client id closes the first.", "3.1.4"),
    SESSION_PRESENT(
            SessionRules.RESUMING, "CONNACK says whether a stored session was resumed.", "3.2.2.2", "3.2.2.1.1"),
    DELIVERY(
            DeliveryRules.ASSURED,
            "A message at QoS 1 or 2 reaches every matching subscription.",
            "3.3.5, 4.7",
            "3.3.4, 4.7"),
    OFFLINE_QUEUE(
            SessionRules.OFFLINE,
            "A kept session gets the QoS 1 and 2 messages that came while its client was away.",
            "3.1.2.4",
            "4.1"),
    REDELIVERY(
            SessionRules.REDELIVERY,
            "Unacknowledged messages come again when the session resumes, marked as duplicates.",
            "3.3.1.1, 4.4"),
    MATCHING(
            SubscriptionRules.MISMATCH,
            "A message goes only to subscriptions that match it when it is published.",
            "4.7"),
    UNSUBSCRIBE(SubscriptionRules.UNSUBSCRIBING, "After UNSUBACK, no new message comes for that filter.", "3.10.4"),
    CLEAN_SESSION(SessionRules.ENDING, "Nothing of a session that has ended reaches a new one.", "3.1.2.4"),
    QOS(
            SubscriptionRules.DOWNGRADE,
            "A message comes at the lower of its own QoS and the one last granted for the filter.",
            "3.8.4"),
    OVERLAP_QOS(
            SubscriptionRules.OVERLAP,
            "Where filters overlap, a copy comes at the highest QoS among them.",
            "3.3.5",
            "3.3.4"),
    DUPLICATE(DeliveryRules.PLAIN, "At QoS 0 and 2, a message comes at most once for each subscription.", "4.3"),
    ORDER(OrderRules.SERIES, "One publisher's messages on one topic and QoS keep their order.", "4.6"),
    PAYLOAD(DeliveryRules.PLAIN, "A message arrives with its topic and payload unchanged.", "3.3"),
    RETAINED(
            RetainAndWillRules.RETAINING,
            "A new subscription gets each matching topic's last retained message, and no other.",
            "3.3.1.3"),
    RETAIN_FLAG(
            RetainAndWillRules.RETAINING,
            "RETAIN is set on a message that a new subscription brought, and on no other.",
            "3.3.1.3"),
    WILL(RetainAndWillRules.WILL, "A will is published when a connection breaks, and not after DISCONNECT.", "3.1.2.5");

    /** What puts it to the test. */
    @SuppressWarnings("ImmutableEnumChecker") // An exercise never changes.
    final Exercise exercise;

    private final String statement;
    private final String in311;
    private final String in5;

    /** A rule that has the same sections in both standards. */
    Rule(Exercise exercise, String statement, String sections) {
        this(exercise, statement, sections, sections);
    }

    Rule(Exercise exercise, String statement, String in311, String in5) {
        this.exercise = exercise;
        this.statement = statement;
        this.in311 = in311;
        this.in5 = in5;
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Rule parse(String text) {
        return Arrays.stream(values())
                .filter(rule -> rule.toString().equalsIgnoreCase(text.strip().replace('_', '-')))
                .findFirst()
                .orElseThrow(() -> new InputException("'" + text + "' is not a rule. Did you mean "
                        + Documents.nearest(text, List.of(values())) + "? The rules are " + List.of(values()) + "."));
    }

    /** The rule as a sentence, with its place in the standard. */
    String cite(Protocol protocol) {
        String sections = protocol == Protocol.V5 ? in5 : in311;
        return statement + " (MQTT " + protocol + (sections.isEmpty() ? "" : ", section " + sections) + ")";
    }

    /** Whether model and broker may disagree about the state after a breach, so that what follows proves nothing. */
    boolean derails() {
        return !EnumSet.of(QOS, OVERLAP_QOS, DUPLICATE, ORDER, RETAIN_FLAG).contains(this);
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
