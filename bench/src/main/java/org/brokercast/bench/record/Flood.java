package org.brokercast.bench.record;

import java.time.Duration;
import java.util.OptionalDouble;
import org.brokercast.engine.Bench;
import org.brokercast.engine.run.Watcher;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Samples;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;

/**
 * Finds how many messages a second a broker passes on. Publishers wait for the delivery, and not just for the acknowledgement, since
 * some brokers acknowledge far more than they can deliver, and then deliver almost nothing. The clients come and go without the cap.
 */
public final class Flood implements Watcher {
    /** About how much longer it takes than it measures. */
    public static final Duration OVERHEAD = Duration.ofSeconds(3);

    /** After the cap has come back, for what was sent without it. */
    private static final Duration SETTLING = Duration.ofMillis(600);

    private final Bench bench;
    private final Duration duration;
    private @Nullable Countdown settling;
    private @Nullable Countdown counting;
    private long delivered;
    private OptionalDouble perSecond = OptionalDouble.empty();
    private boolean over;

    private Flood(Bench bench, Duration duration) {
        this.bench = bench;
        this.duration = duration;
    }

    /** Nothing where the figure would be Brokercast's own limit, or where the broker let too few messages through. */
    public static OptionalDouble messagesPerSecond(Bench bench, Duration duration) {
        Profile profile = Documents.readYamlResource(Flood.class, "flood.yaml", Profile.class)
                .atMostQos(bench.settings().profile().highestQos());
        Case spec = new Case(
                0, Role.TRAIN, Roster.scaled(profile, 1).clients(), profile, Units.toMs(duration.plus(OVERHEAD)), null);
        Flood flood = new Flood(bench, duration);
        OptionalDouble found = OptionalDouble.empty();
        bench.liftCap();
        try {
            Case.Result result = bench.newRunner().run(spec, flood);
            found = result.saturated() || result.messages().delivered() == 0 ? found : flood.perSecond;
        } catch (MachineException e) {
            if (bench.broker().death().isPresent()) {
                throw e;
            }
            // Its rules may let only the profile's own clients in.
            bench.progress().warn("The most messages a second were not measured. " + e.getMessage());
        }
        bench.restoreCap();
        return found;
    }

    @Override
    public void row(Row row) {
        if (settling == null && row.place().phase() == Phase.MEASURE) {
            bench.restoreCap();
            settling = new Countdown(SETTLING);
        }
        delivered += counting != null
                        && row.operation() == Operation.PUBLISH
                        && row.outcome().success()
                ? 1
                : 0;
    }

    @Override
    public boolean proceed() {
        if (counting == null) {
            counting = settling != null && settling.expired() ? new Countdown(duration) : null;
        } else if (!over && counting.expired()) {
            over = true;
            if (delivered >= Samples.LEAST) {
                perSecond = OptionalDouble.of(1000.0 * (double) delivered / Units.toMs(counting.spent()));
            }
            bench.liftCap();
        }
        return !over;
    }
}
