package org.brokercast.engine.tally;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.brokercast.model.Percentiles;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.LoadStage;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Profile;

/**
 * Times how long a broker takes to get over each spike and drop. It has recovered once all clients are back and its
 * seconds are as before: as quick, and with as large a share of the messages answered and delivered. Three such seconds
 * in a row confirm that, or as many as there are before the next event or the end.
 */
public final class Recoveries {
    private static final int SECONDS_OF_BASELINE = 5;
    private static final int SECONDS_TO_CONFIRM = 3;
    private static final double SLACK_MS = 5;

    /** Once a second was as before, a shorter hiccup in the next ones is not the event's doing. */
    private static final double RELAPSE_MS = 250;

    private static final double LEAST_SHARE = 0.9;

    private final double longestAbsenceSeconds;

    /** Whether no message of the load is ever answered or timed. */
    private final boolean silent;

    /** Where clients come and go, their number says nothing. */
    private final boolean standing;

    private final Deque<Traffic> baseline = new ArrayDeque<>();
    private final List<Event> events = new ArrayList<>();
    private int connected;

    /**
     * How long one recovery took at least, as far as the broker is surely to blame.
     *
     * @param reported what it took at most
     */
    public record Timed(Recovery reported, double provenSeconds) {}

    /** The messages of some seconds, and the highest p99 among those. */
    private record Traffic(long sent, long offered, long arrived, long answerable, long answered, double p99Ms) {
        static final Traffic NONE = new Traffic(0, 0, 0, 0, 0, 0);

        Traffic plus(Traffic other) {
            return new Traffic(
                    sent + other.sent,
                    offered + other.offered,
                    arrived + other.arrived,
                    answerable + other.answerable,
                    answered + other.answered,
                    Math.max(p99Ms, other.p99Ms));
        }

        boolean keepsUpWith(Traffic usual) {
            return keepsUp(arrived, offered, usual.arrived, usual.offered)
                    && keepsUp(answered, answerable, usual.answered, usual.answerable);
        }

        /** It allows for three standard deviations of the messages that are under way when a second ends. */
        private boolean keepsUp(long came, long expected, long usuallyCame, long usuallyExpected) {
            double usualShare = usuallyExpected == 0 ? 1 : Math.min(1, (double) usuallyCame / (double) usuallyExpected);
            double underWay = 3 * Math.sqrt(p99Ms / 1000 / (double) Math.max(1, sent));
            return (double) came >= (LEAST_SHARE * usualShare - underWay) * (double) expected;
        }
    }

    private final class Event {
        final boolean drop;
        final double atSeconds;
        final double endSeconds;
        final int usuallyConnected = connected;
        final Traffic usual = baseline.stream().reduce(Traffic.NONE, Traffic::plus);
        final double usualMs = baseline.isEmpty()
                ? Double.POSITIVE_INFINITY
                : Percentiles.estimate(
                        baseline.stream().mapToDouble(Traffic::p99Ms).toArray(), 50);
        double backSeconds = Double.NaN;
        double awaySeconds;

        /** The end of the last second that was not as before, and the start of the last that we did not disturb. */
        double troubleSeconds;

        double provenSeconds;
        Traffic sinceTrouble = Traffic.NONE;
        int goodSeconds;
        boolean lastWasGood;
        boolean confirmed;

        Event(LoadStage stage, double nowMs) {
            drop = stage.drop() != null;
            atSeconds = nowMs / 1000;
            endSeconds = atSeconds + Units.toMs(stage.length()) / 1000;
            backSeconds = drop ? Double.NaN : endSeconds;
            troubleSeconds = endSeconds;
            provenSeconds = endSeconds;
        }

        /** In a second that began before all were back, only the latency tells anything. */
        void judge(LoadWatcher.Second second, Traffic traffic, double disturbedMs) {
            double start = second.seconds() - second.length();
            boolean whole = start >= backSeconds - second.length() / 10;
            double overMs = traffic.p99Ms - (2 * usualMs + SLACK_MS + (goodSeconds > 0 ? RELAPSE_MS : 0));
            boolean wanting = (standing && second.connected() < usuallyConnected)
                    || (whole
                            && !(traffic.keepsUpWith(usual)
                                    && sinceTrouble.plus(traffic).keepsUpWith(usual)));
            lastWasGood = false;
            if (overMs > 0 || wanting) {
                boolean proven = overMs > disturbedMs || (wanting && disturbedMs < 100 * second.length());
                provenSeconds = proven ? start : provenSeconds;
                troubleSeconds = second.seconds();
                sinceTrouble = Traffic.NONE;
                goodSeconds = 0;
            } else if (whole) {
                sinceTrouble = sinceTrouble.plus(traffic);
                // A second without any message says nothing, unless the load has none.
                lastWasGood = traffic.arrived + traffic.answered > 0 || silent;
                goodSeconds += lastWasGood ? 1 : 0;
                confirmed = goodSeconds == SECONDS_TO_CONFIRM;
            }
        }

        Timed timed() {
            boolean back = !Double.isNaN(backSeconds);
            double awayTooLong = awaySeconds - endSeconds > longestAbsenceSeconds ? awaySeconds : 0;
            return new Timed(
                    new Recovery(
                            drop ? "drop" : "spike",
                            atSeconds,
                            endSeconds,
                            drop && back ? Double.valueOf(backSeconds - endSeconds) : null,
                            confirmed || lastWasGood
                                    ? Double.valueOf(Math.max(backSeconds, troubleSeconds) - endSeconds)
                                    : null),
                    Math.max(provenSeconds, awayTooLong) - endSeconds);
        }
    }

    Recoveries(Profile profile) {
        List<Group> senders = profile.groups().stream().filter(Group::active).toList();
        standing = profile.standing();
        silent = senders.isEmpty()
                || (profile.streams().stream().noneMatch(MessageStream::acknowledged)
                        && profile.groups().stream()
                                .allMatch(group -> group.filters().isEmpty()));
        longestAbsenceSeconds = profile.groups().stream()
                        .mapToDouble(group -> group.setup().connection().longestAbsenceMs())
                        .max()
                        .orElseThrow()
                / 1000;
    }

    /** A spike or a drop begins. */
    public void begin(LoadStage stage, double nowMs) {
        events.forEach(event -> event.confirmed |= event.lastWasGood);
        events.add(new Event(stage, nowMs));
    }

    /** Notes whether every client that the load has dropped is back. */
    public void look(double nowMs, boolean allBack) {
        for (Event event : events) {
            if (Double.isNaN(event.backSeconds) && allBack) {
                event.backSeconds = nowMs / 1000;
            } else if (Double.isNaN(event.backSeconds)) {
                event.awaySeconds = nowMs / 1000;
            }
        }
    }

    void second(LoadWatcher.Second second, Tally tally) {
        Traffic traffic = new Traffic(
                second.sent(),
                tally.get(Tally.Count.OFFERED_TIMED),
                tally.of(LoadLatency.DELIVERY).getTotalCount(),
                tally.get(Tally.Count.SENT_ABOVE_QOS_0),
                tally.get(Tally.Count.ACKNOWLEDGED),
                second.sent() + second.received() == 0 ? 0 : Objects.requireNonNullElse(second.p99Ms(), 0.0));
        boolean measured = second.phase() == LoadWatcher.Phase.MEASURING && second.length() >= 0.5;
        for (Event event : events) {
            if (measured && !event.confirmed && second.seconds() - second.length() / 2 >= event.backSeconds) {
                event.judge(second, traffic, (double) tally.get(Tally.Count.DISTURBED_MICROS) / 1000);
            }
        }
        if (events.stream().allMatch(event -> event.confirmed)) {
            connected = second.connected();
            if (traffic.arrived + traffic.answered > 0
                    && second.sent() > 0
                    && second.phase() != LoadWatcher.Phase.CONNECTING) {
                baseline.addLast(traffic);
            }
            if (baseline.size() > SECONDS_OF_BASELINE) {
                baseline.removeFirst();
            }
        }
    }

    public List<Timed> all() {
        return events.stream().map(Event::timed).toList();
    }
}
