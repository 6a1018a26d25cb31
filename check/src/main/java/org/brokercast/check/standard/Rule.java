package org.brokercast.check.standard;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.brokercast.engine.mqtt.Protocol;

/** What a correct broker does, with the sections and normative statements of the OASIS standards MQTT 5.0 and 3.1.1 that say so. */
public enum Rule {
    CRASH(Area.BASICS, "The broker stays up and answers.", "", "/"),
    ANSWER(
            Area.BASICS,
            "Every request is answered.",
            "3.1.4, 3.3.4, 3.8.4, 3.10.4, 3.12.4",
            "3.3.4-1 3.1.4-5/3.1.4-4 3.8.4-1 3.10.4-4 3.12.4-1 4.3.3-11/4.3.3-2"),
    PROTOCOL(
            Area.BASICS,
            "The broker sends only well-formed packets that fit the exchange.",
            "2, 4.3",
            "/ 2.2.1-5/2.3.1-6 2.2.1-6/2.3.1-7 3.2.0-1 3.2.0-2/"),
    CONNECTION(Area.BASICS, "A client that keeps to the standard is not disconnected.", "4.13/4.8", "/"),
    TAKEOVER(Area.BASICS, "A second connection with the same client id closes the first.", "3.1.4", "3.1.4-3/3.1.4-2"),
    SESSION_PRESENT(
            Area.BASICS,
            "CONNACK says whether a stored session was resumed.",
            "3.2.2.1.1/3.2.2.2",
            "3.2.2-3/3.2.2-2 3.2.2-2/3.2.2-1 3.2.2-3/3.2.2-3"),
    DELIVERY(
            Area.BASICS,
            "A message at QoS 1 or 2 reaches every matching subscription.",
            "3.3.4, 4.7/3.3.5, 4.7",
            "4.5.0-1"),
    OFFLINE_QUEUE(
            Area.BASICS,
            "A kept session gets the QoS 1 and 2 messages that came while its client was away.",
            "4.1/3.1.2.4",
            "4.5.0-1/3.1.2-5 3.1.2-5/3.1.2-4"),
    REDELIVERY(
            Area.BASICS,
            "Unacknowledged messages come again when the session resumes, marked as duplicates.",
            "3.3.1.1, 4.4",
            "4.4.0-1 3.3.1-1"),
    MATCHING(
            Area.BASICS,
            "A message goes only to subscriptions that match it when it is published.",
            "4.7",
            "3.3.2-3 4.7.2-1 4.7.3-4"),
    UNSUBSCRIBE(Area.BASICS, "After UNSUBACK, no new message comes for that filter.", "3.10.4", "3.10.4-2 3.10.4-1"),
    CLEAN_SESSION(Area.BASICS, "Nothing of a session that has ended reaches a new one.", "3.1.2.4", "3.1.2-4/3.1.2-6"),
    QOS(
            Area.BASICS,
            "A message comes at the lower of its own QoS and the one last granted for the filter.",
            "3.8.4",
            "3.8.4-8/3.8.4-6 3.8.4-3 3.8.4-7/3.8.4-5 4.8.2-3/"),
    OVERLAP_QOS(
            Area.BASICS,
            "Where filters overlap, a copy comes at the highest QoS among them.",
            "3.3.4/3.3.5",
            "3.3.4-2/3.3.5-1"),
    DUPLICATE(
            Area.BASICS,
            "At QoS 0 and 2, a message comes at most once for each subscription.",
            "4.3",
            "/ 4.3.3-6/4.3.3-1 /4.3.3-2"),
    ORDER(
            Area.BASICS,
            "One publisher's messages on one topic and QoS keep their order.",
            "4.6",
            "4.6.0-5/4.6.0-6 4.6.0-6/4.6.0-5"),
    PAYLOAD(Area.BASICS, "A message arrives with its topic and payload unchanged.", "3.3", "/"),
    RETAINED(
            Area.BASICS,
            "A new subscription gets each matching topic's last retained message, and no other.",
            "3.3.1.3",
            "3.3.1-9/3.3.1-6 3.3.1-5 3.3.1-6/3.3.1-10 3.3.1-7/3.3.1-11 3.3.1-8/3.3.1-12 3.8.4-4/3.8.4-3 3.1.2-14/3.1.2-16 3.1.2-15/3.1.2-17"),
    RETAIN_FLAG(
            Area.BASICS,
            "RETAIN is set on a message that a new subscription brought, and on no other.",
            "3.3.1.3",
            "/3.3.1-8 3.3.1-12/3.3.1-9"),
    WILL(
            Area.BASICS,
            "A will is published when a connection breaks, and not after DISCONNECT.",
            "3.1.2.5",
            "3.1.2-8 3.14.4-3 3.1.2-10"),
    SHARED_DELIVERY(
            Area.SHARED,
            "Each message goes to exactly one member of each shared group.",
            "4.8.2",
            "/ 4.5.0-1/ 4.8.2-4/ 4.8.2-5/ 4.8.2-6/"),
    SHARED_RETAINED(Area.SHARED, "A shared subscription brings no retained message.", "4.8.2", "/"),
    NO_LOCAL(
            Area.OPTIONS,
            "A subscription with No Local brings none of its client's own messages.",
            "3.8.3.1",
            "3.8.3-3/ 3.8.4-3/"),
    RETAIN_AS_PUBLISHED(
            Area.OPTIONS,
            "With Retain As Published, a forwarded message keeps its RETAIN flag.",
            "3.3.1.3",
            "3.3.1-13/ 3.8.4-3/"),
    RETAIN_HANDLING(
            Area.OPTIONS,
            "Retain Handling 1 brings retained messages only to a new subscription, and 2 never does.",
            "3.3.1.3",
            "3.3.1-10/ 3.3.1-11/"),
    SUBSCRIPTION_ID(
            Area.OPTIONS,
            "A message carries the identifiers of the subscriptions that brought it.",
            "3.3.4",
            "3.3.4-3/ 3.3.4-4/ 3.3.4-5/"),
    PROPERTIES(
            Area.PROPERTIES,
            "The properties of a message are forwarded unchanged.",
            "3.3.2.3",
            "3.3.2-17/ 3.3.2-4/ 3.3.2-15/ 3.3.2-16/ 3.3.2-18/ 3.3.2-20/ 3.1.3-10/"),
    ASSIGNED_ID(
            Area.PROPERTIES,
            "A client without an id is told a new one, under which its session is kept.",
            "3.2.2.3.7",
            "3.2.2-16/ 3.1.3-6/ 3.1.3-7/"),
    CLIENT_ALIAS(
            Area.ALIASES,
            "A client's topic aliases hold for its connection, and no longer.",
            "3.3.2.3.4",
            "3.3.2-12/ 3.3.2-7/"),
    SERVER_ALIAS(
            Area.ALIASES,
            "The broker uses only topic aliases that the client allows, and that it has set on this connection.",
            "3.3.2.3.4",
            "3.3.2-11/ 3.3.2-7/ 3.3.2-8/ 3.1.2-26/ 3.1.2-27/"),
    RECEIVE_MAXIMUM(
            Area.FLOW,
            "No more messages are unacknowledged than the client allows, and the rest follow.",
            "3.3.4, 4.9",
            "3.3.4-9/ 3.3.4-10/ 4.9.0-1/ 4.9.0-2/ 4.9.0-3/"),
    PACKET_SIZE(
            Area.FLOW,
            "A message that is too large for the client is dropped, and the rest follow.",
            "3.1.2.11.4",
            "3.1.2-24/ 3.1.2-25/"),
    SESSION_EXPIRY(
            Area.EXPIRY,
            "A session ends when its client has been away for its expiry, and not before.",
            "3.1.2.11.2, 4.1",
            "4.1.0-2/ 3.1.2-23/ 4.1.0-1/"),
    MESSAGE_EXPIRY(Area.EXPIRY, "A message that has expired is no longer delivered.", "3.3.2.3.3", "3.3.2-5/ 4.3.3-7/"),
    FORWARDED_EXPIRY(
            Area.EXPIRY,
            "A forwarded message has its expiry, less the time for which it waited.",
            "3.3.2.3.3",
            "3.3.2-6/"),
    WILL_DELAY(Area.WILL, "A will is published when its delay has passed, and not before.", "3.1.3.2.2", "3.1.2-8/"),
    WILL_CANCEL(
            Area.WILL,
            "A delayed will is not published if its client resumes the session in time.",
            "3.1.3.2.2",
            "3.1.3-9/"),
    WILL_SESSION_END(
            Area.WILL,
            "A delayed will is published when its session ends, if that is sooner.",
            "3.1.3.2.2",
            "3.1.2-8/"),
    KEEP_ALIVE(
            Area.KEEP_ALIVE,
            "A silent connection is closed at one and a half times its keep-alive, and not before.",
            "3.1.2.10",
            "3.1.2-22/3.1.2-24 3.2.2-22/"),
    BURST(
            Area.BURSTS,
            "Packets that are sent without waiting for answers are handled like any others.",
            "3.1.4, 4.3, 4.6",
            "4.5.0-1 3.8.4-4/3.8.4-3 4.6.0-5/4.6.0-6"),
    BAD_CONNECT(
            Area.ERRORS,
            "A connection that does not begin with one valid CONNECT is closed.",
            "3.1, 4.13/3.1, 4.8",
            "4.13.1-1/4.8.0-1"),
    BAD_PUBLISH(
            Area.ERRORS, "A PUBLISH that the standard forbids is refused.", "3.3, 4.13/3.3, 4.8", "4.13.1-1/4.8.0-1"),
    BAD_SUBSCRIBE(
            Area.ERRORS,
            "A SUBSCRIBE or UNSUBSCRIBE that the standard forbids is refused.",
            "3.8, 3.10, 4.13/3.8, 3.10, 4.8",
            "4.13.1-1/4.8.0-1"),
    BAD_PACKET(
            Area.ERRORS,
            "Any other packet that the standard forbids closes its connection.",
            "2, 4.13/2, 4.8",
            "4.13.1-1/4.8.0-1"),
    RESTART(
            Area.RESTART,
            "Sessions, queued messages and retained messages outlast a clean restart.",
            "4.1",
            "3.1.2-23/3.1.2-4");

    private final Area area;

    private final String sentence;
    private final String sections;
    private final String numbers;

    /** Sections and statements are written as {@link Statement#parse} reads them. The first statement is the one that a breach cites, unless it names another. */
    Rule(Area area, String sentence, String sections, String numbers) {
        this.area = area;

        this.sentence = sentence;
        this.sections = sections;
        this.numbers = numbers;
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Rule parse(String text) {
        return Labels.parse(text, "rule", List.of(values()));
    }

    public Area area() {
        return area;
    }

    /** What a correct broker does, as one sentence. */
    public String sentence() {
        return sentence;
    }

    List<Statement> statements() {
        return Stream.concat(
                        Arrays.stream(numbers.split(" ", -1)).map(Statement::parse),
                        Arrays.stream(Offence.values())
                                .filter(offence -> offence.rule() == this)
                                .map(Offence::statement))
                .distinct()
                .toList();
    }

    /** The labels of its normative statements, such as {@code MQTT-3.8.3-3}. */
    public List<String> statements(Protocol protocol) {
        return statements().stream()
                .flatMap(statement -> statement.label(protocol).stream())
                .distinct()
                .toList();
    }

    /** The rule as a sentence, with its place in the standard. */
    public String cite(Protocol protocol) {
        String section = Statement.parse(sections).in(protocol);
        return sentence + " (MQTT " + protocol + (section.isEmpty() ? "" : ", section " + section) + ")";
    }

    /** Whether model and broker may disagree about the state after a breach, so that what follows proves nothing. */
    public boolean derails() {
        return switch (this) {
            case QOS, OVERLAP_QOS, DUPLICATE, ORDER, RETAIN_FLAG -> false;
            case RETAIN_AS_PUBLISHED, SUBSCRIPTION_ID, PROPERTIES, RECEIVE_MAXIMUM, PACKET_SIZE, FORWARDED_EXPIRY ->
                false;
            default -> true;
        };
    }

    @JsonValue
    @Override
    public String toString() {
        return Labels.of(this);
    }
}
