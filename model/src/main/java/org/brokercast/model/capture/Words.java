package org.brokercast.model.capture;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** What the spelling of a topic's level tells. */
final class Words {
    private static final Set<String> COMMANDS = setOf("""
            cmd cmds cmnd command commands control ctrl set get down downlink dcmd ncmd c2d devicebound desired delta
            firmware ota""");

    private static final Set<String> REPLIES = setOf("""
            ack acks result results reply replies response responses resp res status state progress version""");

    private static final Set<String> DEVICES = setOf("""
            d dev device devices sensor sensors meter meters node nodes thing things client clients machine machines
            gateway gateways gw plc unit units vehicle vehicles charger chargers asset assets station stations""");

    private static final Set<String> CONVENTIONS = setOf("homeassistant homie shellies zigbee2mqtt tele stat cmnd");

    private static final Set<String> OTHERS = setOf("""
            $aws accepted alarm alarms alert alerts all api app application attributes availability backend battery
            binary_sensor bridge broadcast building buildings button climate config configuration connection cover
            current data dbirth ddata ddeath debug diag diagnostics discovery energy error errors event events factory
            fault faults fleet gps groups health heartbeat home homeassistant homie humidity image images in info iot
            jobs join level light location log logging logs lwt measurement measurements message messages metrics motion
            nbirth ndata ndeath notifications number online out ping plant position power presence pressure raw reading
            readings rejected relay report reported reports req request requests rpc rssi select settings shadow shellies
            site sites spbv1.0 speed stat stats switch system tasmota tele telemetry temp temperature tenant tenants up
            update updates uplink uptime value values voltage zigbee2mqtt""");

    private static final int LONGEST_COMMON = "configuration".length();
    private static final Pattern NUMBERED = Pattern.compile(
            "(?i)v\\d(\\.\\d)?|l[123]|[cnsh]o2|o[23]|pm(1|10|25|2[._]5)|(ch|temp|relay|power|info|phase)\\d");
    private static final char[] DIGITS = "0123456789".toCharArray();
    private static final Pattern PLAIN = Pattern.compile("\\$?\\p{L}[\\p{L}\\p{M} _.-]{0,39}");
    private static final Pattern HEX = Pattern.compile("(?i)[a-f]{6,}|[a-f]{2}([_.-][a-f]{2})+");

    private Words() {}

    private static Set<String> setOf(String words) {
        return Set.of(StringUtils.split(words));
    }

    /** Whether it is common in topics, so that it tells nothing of anybody's devices. */
    static boolean common(String level) {
        if (level.length() > LONGEST_COMMON) {
            return false;
        }
        String word = lower(level);
        return word.isEmpty()
                || OTHERS.contains(word)
                || COMMANDS.contains(word)
                || REPLIES.contains(word)
                || DEVICES.contains(word)
                || (word.length() <= "relay1".length() && NUMBERED.matcher(word).matches());
    }

    /** Whether it could be a word or a name. Any other level is never copied. */
    static boolean plain(String level) {
        return StringUtils.indexOfAny(level, DIGITS) < 0
                && PLAIN.matcher(level).matches()
                && !HEX.matcher(level).matches();
    }

    /** Whether it begins the topics of a convention in which users name their devices. */
    static boolean namesFollow(String level) {
        return CONVENTIONS.contains(level);
    }

    static boolean command(String level) {
        return COMMANDS.contains(lower(level));
    }

    static boolean reply(String level) {
        return REPLIES.contains(lower(level));
    }

    /** Whether its letters are a noun for a device. */
    static boolean device(String level) {
        return DEVICES.contains(lower(StringUtils.stripEnd(level, "0123456789-_")));
    }

    /** The part of a serial such as {@code meter-17} before its number, or {@code *} for a level that is no serial. */
    static String stem(String level) {
        int end = stemEnd(level, 0, level.length());
        return end < 0 ? "*" : level.substring(0, end);
    }

    /** Where the stem of a part of a text ends, or -1. */
    static int stemEnd(CharSequence text, int from, int to) {
        int end = -1;
        for (int i = from; i < to; i++) {
            if (Character.isDigit(text.charAt(i))) {
                end = end < 0 ? i : end;
            } else if (end >= 0 || text.charAt(i) == ':') {
                return -1;
            }
        }
        return end;
    }

    /** Counts in letters from a. */
    static String letters(int number) {
        return (number < 26 ? "" : letters(number / 26 - 1)) + (char) ('a' + number % 26);
    }

    static String lower(String level) {
        return level.toLowerCase(Locale.ROOT);
    }
}
