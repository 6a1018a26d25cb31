package org.brokercast.model.requirement;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.GroupTraffic;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;

/** What must hold of a broker, such as {@code p99<50ms} or {@code lost=0}. It means the same to every command, campaign and test. */
public sealed interface Requirement {
    /** The name of a stream or a group, and its dot. It is left out where the rule can be read without it. */
    String NAMED = "(?:(?<name>\\p{L}[\\p{L}\\p{M}\\p{N}_-]*)\\.)??";

    /** As the user wrote it, or would have. */
    @JsonValue
    String text();

    /** For a list or a table, such as {@code 99 % of publish operations within 50 ms}. */
    default String phrase() {
        return equals(Amount.NONE_LOST) ? "none lost" : text();
    }

    static String phrase(List<Requirement> requirements) {
        return requirements.stream().map(Requirement::phrase).collect(Collectors.joining(", "));
    }

    /** Reads a rule. This is the whole grammar. */
    static Requirement parse(String written) {
        String text = written.replaceAll("\\s", "");
        return Percentile.parse(text)
                .or(() -> Amount.parse(text))
                .or(() -> Recovery.parse(text))
                .orElseThrow(
                        () -> new InputException(
                                "'" + written
                                        + "' is not a requirement. Write one in quotes, such as 'p99<50ms', 'subscribe.p99<1s', 'commands.roundTrip.p99<1s', lost=0, 'lost<0.1%' or 'recovery<10s'. The times are delivery, ack, publish, connect, subscribe, unsubscribe, disconnect, session, roundTrip and will. The counts are lost, late, duplicated, outOfOrder, refused, unknown and errors."));
    }

    static List<Requirement> parse(List<String> written) {
        return written.stream().map(Requirement::parse).distinct().toList();
    }

    static List<Percentile> percentiles(List<Requirement> requirements) {
        return requirements.stream()
                .filter(Percentile.class::isInstance)
                .map(Percentile.class::cast)
                .toList();
    }

    /** The order in which they are told: percentiles, the other rules, and then what those imply. */
    default int rank() {
        return this instanceof Percentile ? 0 : this instanceof Implied ? 2 : 1;
    }

    private static Optional<Matcher> match(String pattern, String text) {
        return Optional.of(Pattern.compile(pattern).matcher(text.toLowerCase(Locale.ROOT)))
                .filter(Matcher::matches);
    }

    /**
     * A share of the latencies stays within a limit. {@link Timed} says which latencies, and how failures count.
     *
     * @param group the name of a group or a stream; absent for all
     * @param share above 0, and 1 for the maximum
     */
    record Percentile(
            @Override String text, Timed timed, @Nullable String group, double share, double limitMs)
            implements Requirement {
        private static Optional<Requirement> parse(String text) {
            return match(
                            NAMED
                                    + "(?:(delivery|ack|acknowledgement|publish|connect|subscribe|unsubscribe|disconnect|session|round-?trip|will)\\.)?(?:p(\\d{1,2}(?:\\.\\d{1,4})?)|max)<=?(.+)",
                            text)
                    .filter(rule -> rule.group(3) == null || Double.parseDouble(rule.group(3)) > 0)
                    .map(rule -> new Percentile(
                            text,
                            Timed.named(rule.group(2)),
                            rule.group("name"),
                            rule.group(3) == null ? 1 : Units.parseShare(rule.group(3) + "%"),
                            Units.toMs(Units.parseTime(rule.group(4)))));
        }

        /** From the long form, in which a user or a stored file gives the parts one by one. */
        public static Percentile of(Scope scope, double share, double limitMs) {
            Timed timed = scope.roundTrip() != null ? Timed.ROUND_TRIP : Timed.of(scope.operation());
            return new Percentile(
                    timed.prefix() + "p" + Units.plain(100 * share) + "<" + Units.plain(limitMs) + "ms",
                    timed,
                    scope.group(),
                    share,
                    limitMs);
        }

        @Override
        public String phrase() {
            return Units.plain(100 * share) + " % of " + scope().phrase() + " within " + Units.plain(limitMs) + " ms";
        }

        /** The same rule for one group of the profile, if one is given. */
        public Percentile forGroup(@Nullable String name) {
            InputException.require(
                    name == null || group == null, text + " names its group already. Leave out the other.");
            if (name == null) {
                return this;
            }
            return new Percentile(text, timed, name, share, limitMs);
        }

        /** What counts of recorded or simulated sessions. */
        public Scope scope() {
            return new Scope(group, timed.operation, timed == Timed.ROUND_TRIP ? Boolean.TRUE : null);
        }

        /** What counts of a load. */
        public LoadLatency kindIn(Profile profile) {
            return timed.kind == null ? LoadLatency.shownFor(profile) : timed.kind;
        }

        /** About how many of its sessions or operations begin in a second, while the broker keeps up. */
        public double perSecondIn(Roster roster) {
            return new FleetTraffic(roster)
                    .sum(traffic -> scope().occursIn(traffic.group()) ? perSecondOf(traffic) : 0);
        }

        private double perSecondOf(GroupTraffic traffic) {
            // A client that thinks waits for each answer as well, which bounds the rate of one that hardly pauses.
            double answerMs = 1 / traffic.group().pace() - traffic.group().gapMs();
            // An operation that is too rare to be among the sampled steps is taken to be just that rare.
            double sampled = timed.operation == null
                    ? traffic.sessions().size()
                    : (double) traffic.counts().getOrDefault(timed.operation, 1L);
            return 1000.0
                    * traffic.clients()
                    / (traffic.gapMs() + answerMs)
                    * sampled
                    / traffic.steps().size();
        }

        /** With fewer latencies, not one of them could lie beyond the percentile. */
        public long samplesNeeded() {
            return share == 1 ? 1 : Math.round(1 / (1 - share));
        }

        /** How many of so many latencies may miss the limit. */
        public long mayBeSlow(long all) {
            return (long) ((1 - share) * (double) all + 1e-6);
        }

        /** Decides it {@linkplain Method#OBSERVED as observed}, where {@code provenSlow} of the slow ones are surely the broker's doing. */
        public Finding observed(Reason.Slow seen, long provenSlow) {
            if (provenSlow > mayBeSlow(seen.all())) {
                return new Finding(this, Verdict.FAILS, seen);
            }
            Finding passed = new Finding(this, Verdict.HOLDS, seen);
            if (seen.slow() > mayBeSlow(seen.all())) {
                return passed.doubted(Doubt.OWN_DELAYS);
            }
            return seen.all() < samplesNeeded()
                    ? new Finding(this, Verdict.UNDECIDED, new Reason.TooFew(samplesNeeded(), seen.all()))
                    : passed;
        }
    }

    /** A count, or its share of the messages that were due, stays below a limit or at most reaches it. The {@code name} is that of a stream or a group. */
    record Amount(
            @Override String text, @Nullable String name, Counted count, double limit, boolean share, boolean inclusive)
            implements Requirement {
        public static final Amount NONE_LOST = new Amount("lost=0", null, Counted.LOST, 0, false, true);

        private static Optional<Requirement> parse(String text) {
            return match(
                            NAMED
                                    + "(lost|late|duplicated|out-?of-?order|refused|unknown|errors)(<=|<|==?)(\\d{1,12}(?:\\.\\d{1,9})?)(%?)",
                            text)
                    .filter(rule -> rule.group(3).startsWith("<") || Double.parseDouble(rule.group(4)) == 0)
                    .map(rule -> new Amount(
                            text,
                            rule.group("name"),
                            rule.group(2).startsWith("out")
                                    ? Counted.OUT_OF_ORDER
                                    : Counted.valueOf(rule.group(2).toUpperCase(Locale.ROOT)),
                            Units.parseShare(rule.group(4) + rule.group(5)),
                            !rule.group(5).isEmpty(),
                            !rule.group(3).equals("<")));
        }

        public Scope scope() {
            return new Scope(name, Operation.PUBLISH);
        }

        /** With fewer messages, not one of them would be allowed. */
        public long samplesNeeded() {
            return share && limit > 0 ? Math.round(1 / limit) : 1;
        }

        public boolean allows(long number, long among) {
            double most = limit * (share ? (double) among : 1);
            return inclusive ? (double) number <= most : (double) number < most;
        }
    }

    /** The broker gets over every spike and drop within a time. */
    record Recovery(@Override String text, double limitMs) implements Requirement {
        private static Optional<Requirement> parse(String text) {
            return match("recovery<=?(.+)", text)
                    .map(rule -> new Recovery(text, Units.toMs(Units.parseTime(rule.group(1)))));
        }
    }

    /** What any other requirement implies. */
    enum Implied implements Requirement {
        CARRIED("the whole load is carried", "all clients connected, and sent what was planned"),
        UNALTERED("messages arrive as they were sent", "none was damaged, misdelivered or downgraded"),
        UNBROKEN("no connection is lost", "none broke unplanned"),
        AS_ASKED("the load is the one that was asked for", "all of it was run");

        private final String text;
        final String whenMet;

        Implied(String text, String whenMet) {
            this.text = text;
            this.whenMet = whenMet;
        }

        @Override
        public String text() {
            return text;
        }
    }

    /** What a command demands by its nature, such as that a search finds the limit. That command decides it. */
    record Named(@Override String text) implements Requirement {}
}
