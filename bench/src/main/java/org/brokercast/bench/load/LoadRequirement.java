package org.brokercast.bench.load;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.Streams;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.LoadLatency;
import org.jspecify.annotations.Nullable;

/** What must hold of a load, such as {@code p99<50ms} or {@code lost=0}. */
public sealed interface LoadRequirement {
    /** As the user wrote it. */
    String text();

    /** A share of the latencies stays below a time. Without a kind, it is about the one that the load shows. */
    record Percentile(@Override String text, @Nullable LoadLatency kind, double percentile, double limitMs)
            implements LoadRequirement {
        LoadLatency kindIn(LoadPlan plan) {
            return kind == null ? plan.shownLatency() : kind;
        }
    }

    /** A count, or its share of the messages that were due, stays below a limit or at most reaches it. */
    record Amount(@Override String text, Counted count, double limit, boolean share, boolean inclusive)
            implements LoadRequirement {}

    /** What an {@link Amount} can be about. */
    enum Counted {
        LOST,
        LATE,
        DUPLICATED,
        OUT_OF_ORDER,
        REFUSED,
        UNKNOWN,
        ERRORS;

        /** Whether it counts deliveries, and not publishes or errors. */
        boolean ofDeliveries() {
            return compareTo(OUT_OF_ORDER) <= 0;
        }
    }

    /** The broker gets over every spike and drop within a time. */
    record Recovery(@Override String text, double limitMs) implements LoadRequirement {}

    static LoadRequirement parse(String written) {
        String text = written.replaceAll("\\s", "");
        String lower = text.toLowerCase(Locale.ROOT);
        Matcher time = Pattern.compile(
                        "(?:(delivery|ack|acknowledgement|connect)\\.)?(?:p(\\d{1,2}(?:\\.\\d{1,4})?)|max)<=?(.+)")
                .matcher(lower);
        Matcher amount = Pattern.compile(
                        "(lost|late|duplicated|out-?of-?order|refused|unknown|errors)(<=|<|==?)(\\d{1,12}(?:\\.\\d{1,9})?)(%?)")
                .matcher(lower);
        if (time.matches() && !"0".equals(time.group(2))) {
            String kind = time.group(1);
            return new Percentile(
                    text,
                    kind == null
                            ? null
                            : kind.startsWith("ack")
                                    ? LoadLatency.ACKNOWLEDGEMENT
                                    : LoadLatency.valueOf(kind.toUpperCase(Locale.ROOT)),
                    time.group(2) == null ? 100 : Double.parseDouble(time.group(2)),
                    Units.toMs(Units.parseTime(time.group(3))));
        }
        if (amount.matches() && (amount.group(2).startsWith("<") || Double.parseDouble(amount.group(3)) == 0)) {
            boolean share = !amount.group(4).isEmpty();
            return new Amount(
                    text,
                    amount.group(1).startsWith("out")
                            ? Counted.OUT_OF_ORDER
                            : Counted.valueOf(amount.group(1).toUpperCase(Locale.ROOT)),
                    Double.parseDouble(amount.group(3)) / (share ? 100 : 1),
                    share,
                    !amount.group(2).equals("<"));
        }
        if (lower.matches("recovery<=?.+")) {
            return new Recovery(text, Units.toMs(Units.parseTime(lower.replaceFirst("recovery<=?", ""))));
        }
        throw new InputException(
                "'" + written
                        + "' is not a requirement. Write one in quotes, such as 'p99<50ms', 'ack.p99.9<1s', 'connect.max<2s', lost=0, 'lost<0.1%' or 'recovery<10s'. The counts are lost, late, duplicated, outOfOrder, refused, unknown and errors.");
    }

    /** Refuses a requirement about something that never happens in a load. */
    default void check(LoadPlan plan) {
        boolean acknowledged = plan.profile().groups().stream().anyMatch(group -> group.active() && group.qos() > 0);
        boolean timed = !plan.standing()
                || !plan.subscribes()
                || plan.profile().groups().stream()
                        .anyMatch(group -> !group.filters().isEmpty() && Streams.timed(group));
        InputException.require(
                timed
                        || this instanceof Amount
                        || (this instanceof Percentile rule && rule.kindIn(plan) != LoadLatency.DELIVERY),
                text()
                        + " is about how quickly messages arrive, but every subscriber has a readRate, which decides that. Add a subscriber without one.");
        if (this instanceof Percentile percentile) {
            InputException.require(
                    percentile.kindIn(plan) != LoadLatency.DELIVERY || plan.subscribes(),
                    text() + " is about deliveries, but nobody subscribes. Add a subscriber, or require ack.p99.");
            InputException.require(
                    percentile.kindIn(plan) != LoadLatency.ACKNOWLEDGEMENT || acknowledged,
                    text()
                            + " is about acknowledgements, and this load has none. Use QoS 1, or add a subscriber and require delivery.p99.");
        } else if (this instanceof Amount amount) {
            InputException.require(
                    !amount.count.ofDeliveries() || plan.subscribes(),
                    text() + " is about deliveries, but nobody subscribes. Add a subscriber.");
            InputException.require(
                    amount.count != Counted.OUT_OF_ORDER || plan.standing(),
                    text()
                            + " needs clients that keep their connection. Give every group that sends stay: true and no weights.");
        } else {
            InputException.require(
                    plan.profile().stages().stream().anyMatch(stage -> stage.drop() != null || stage.spike() != null),
                    text() + " needs a profile with a spike or a drop among its stages.");
        }
    }
}
