package org.brokercast.check;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Strings;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.Proxy.Fault;

/** Faults that a proxy adds to a correct broker, each with the rules that it may be reported under. */
public enum SeededFault {
    LOSES_EVERY_NINTH_MESSAGE(proxy -> proxy.inject(everyNthMessage(9, Fault.DROP)), Rule.DELIVERY, Rule.OFFLINE_QUEUE),
    DOUBLES_QOS_0(
            proxy -> proxy.inject(
                    packet -> packet.type() == Proxy.PUBLISH && (packet.bytes()[0] & 6) == 0 ? Fault.TWICE : 0),
            Rule.DUPLICATE),
    REORDERS(proxy -> proxy.inject(everyNthMessage(3, 3)), Rule.ORDER),
    CLEARS_THE_RETAIN_FLAG(proxy -> proxy.inject(change(Proxy.PUBLISH, bytes -> bytes[0] &= ~1)), Rule.RETAIN_FLAG),
    CLEARS_THE_DUP_FLAG(proxy -> proxy.inject(change(Proxy.PUBLISH, bytes -> bytes[0] &= ~8)), Rule.REDELIVERY),
    DENIES_THE_SESSION(proxy -> proxy.inject(change(Proxy.CONNACK, bytes -> bytes[2] = 0)), Rule.SESSION_PRESENT),
    CORRUPTS_LARGE_PAYLOADS(
            proxy -> proxy.inject(
                    change(Proxy.PUBLISH, bytes -> bytes[bytes.length - 1] ^= bytes.length > 16_384 ? 1 : 0)),
            Rule.PAYLOAD),
    SWALLOWS_UNSUBACK(proxy -> proxy.inject(packet -> packet.type() == 11 ? Fault.DROP : 0), Rule.ANSWER),
    DOUBLES_PUBACK(proxy -> proxy.inject(packet -> packet.type() == 4 ? Fault.TWICE : 0), Rule.PROTOCOL),
    NEVER_RETAINS(proxy -> proxy.tamper(change(Proxy.PUBLISH, bytes -> bytes[0] &= ~1)), Rule.RETAINED),
    SWALLOWS_DISCONNECT(proxy -> proxy.tamper(packet -> packet.type() == 14 ? Fault.DROP : 0), Rule.WILL),
    IGNORES_UNSUBSCRIBE(proxy -> proxy.tamper(change(10, bytes -> replace(bytes, "/", "_", 1))), Rule.UNSUBSCRIBE),
    TAKES_A_LAST_PLUS_FOR_A_HASH(
            proxy -> proxy.tamper(change(
                    8,
                    bytes -> bytes[bytes.length - 2] =
                            bytes[bytes.length - 2] == '+' ? (byte) '#' : bytes[bytes.length - 2])),
            Rule.MATCHING),
    FOLDS_CASE_IN_FILTERS(
            proxy -> proxy.tamper(change(8, bytes -> replace(bytes, "/A", "/a", -1))),
            Rule.MATCHING,
            Rule.DELIVERY,
            Rule.RETAINED),
    GRANTS_TOO_MUCH(proxy -> proxy.tamper(change(8, bytes -> bytes[bytes.length - 1] = 2)), Rule.QOS),
    HANGS_UP_ON_A_LEADING_WILDCARD(
            proxy -> proxy.tamper(change(8, bytes -> replace(bytes, "+/", "#/", 1))), Rule.CONNECTION),
    /** As EMQX 4.4.19 does. */
    WILDCARDS_MATCH_RETAINED_DOLLAR_TOPICS(SeededFault::hideDollarsOfRetainedMessages, Rule.MATCHING),
    /** As VerneMQ 2.0.1 does. */
    SENDS_RETAINED_AT_THE_SUBSCRIPTIONS_QOS(SeededFault::raiseQosOfRetainedMessages, Rule.QOS);

    private final Consumer<Proxy> seeding;
    private final Set<Rule> rules;

    SeededFault(Consumer<Proxy> seeding, Rule... rules) {
        this.seeding = seeding;
        this.rules = Set.of(rules);
    }

    public void seed(Proxy proxy) {
        seeding.accept(proxy);
    }

    public boolean explains(Counterexample found) {
        return rules.contains(found.rule());
    }

    /** The broker sees retained messages and filters without their leading $, so a leading wildcard matches them. */
    private static void hideDollarsOfRetainedMessages(Proxy proxy) {
        proxy.tamper(packet -> {
            byte[] bytes = packet.bytes();
            String text = new String(bytes, StandardCharsets.ISO_8859_1);
            boolean hidden =
                    switch (packet.type()) {
                        case 1 -> (bytes[text.indexOf("MQTT") + 5] & 0x20) != 0;
                        case Proxy.PUBLISH -> (bytes[0] & 1) != 0;
                        default -> true;
                    };
            // A $ after a zero byte is the length of a name, and not its first letter.
            Matcher dollar = Pattern.compile("(?<!\\x00)\\$bc/").matcher(text);
            if (hidden && dollar.find()) {
                bytes[dollar.start()] = '~';
            }
            return 0;
        });
        proxy.inject(change(Proxy.PUBLISH, bytes -> {
            int at = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("~bc/");
            if (at >= 0) {
                bytes[at] = '$';
            }
        }));
    }

    /** A retained message of QoS 0 gets a packet id that the broker does not use, and the broker never hears its answer. */
    private static void raiseQosOfRetainedMessages(Proxy proxy) {
        Map<Integer, Integer> asked = new ConcurrentHashMap<>();
        AtomicInteger ids = new AtomicInteger();
        proxy.tamper(packet -> {
            byte[] bytes = packet.bytes();
            if (packet.type() == 8) {
                asked.put(packet.connection(), bytes[bytes.length - 1] & 3);
            }
            return (packet.type() == 4 || packet.type() == 5) && bytes[2] == 0x7F ? Fault.DROP : 0;
        });
        proxy.replace(packet -> {
            byte[] bytes = packet.bytes();
            int qos = asked.getOrDefault(packet.connection(), 0);
            if (bytes[0] != 0x31 || qos == 0) {
                return bytes;
            }
            int body = 2;
            while (bytes[body - 1] < 0) {
                body++;
            }
            int topicEnd = body + 2 + ByteBuffer.wrap(bytes).getShort(body);
            ByteArrayOutputStream raised = new ByteArrayOutputStream();
            raised.write(0x31 | (qos << 1));
            for (int length = bytes.length - body + 2; length > 0; length >>= 7) {
                raised.write((length & 0x7F) | (length > 0x7F ? 0x80 : 0));
            }
            raised.write(bytes, body, topicEnd - body);
            raised.write(0x7F);
            raised.write(ids.incrementAndGet());
            raised.write(bytes, topicEnd, bytes.length - topicEnd);
            return raised.toByteArray();
        });
    }

    private static Fault everyNthMessage(int n, long delayMs) {
        AtomicInteger count = new AtomicInteger();
        return packet -> packet.type() == Proxy.PUBLISH && count.incrementAndGet() % n == 0 ? delayMs : 0;
    }

    private static Fault change(int type, Consumer<byte[]> edit) {
        return packet -> {
            if (packet.type() == type) {
                edit.accept(packet.bytes());
            }
            return 0;
        };
    }

    /** In what follows a short packet's length, id and name length. */
    private static void replace(byte[] bytes, String text, String other, int times) {
        String tail = new String(bytes, 6, bytes.length - 6, StandardCharsets.ISO_8859_1);
        System.arraycopy(
                Strings.CS.replace(tail, text, other, times).getBytes(StandardCharsets.ISO_8859_1),
                0,
                bytes,
                6,
                tail.length());
    }
}
