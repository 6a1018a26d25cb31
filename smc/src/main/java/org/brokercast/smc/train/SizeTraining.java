package org.brokercast.smc.train;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.brokercast.model.InputException;
import org.brokercast.model.cost.Doubt;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.CpuSeries;
import org.brokercast.model.recording.CpuSeries.Purpose;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.SizeRecording;
import org.brokercast.smc.queue.Cost;
import org.brokercast.smc.queue.FleetCosts;
import org.brokercast.smc.queue.Parameter;
import org.brokercast.smc.queue.QueueModel;

/** Makes a queue model of what {@code size} recorded. Its parameters are measured one by one, and not fitted by simulation. */
public final class SizeTraining {
    /** What is not measured is taken to be as on a shared virtual machine. */
    private static final Map<Parameter, Double> ASSUMED = Map.of(
            Parameter.SPREAD,
            0.1,
            Parameter.TRANSIT_SPREAD,
            0.3,
            Parameter.WOBBLE,
            0.05,
            Parameter.BURST_SHARE,
            0.01,
            Parameter.BURST,
            2.0,
            Parameter.PAUSE_SHARE,
            0.002,
            Parameter.PAUSE,
            4.0,
            Parameter.OVERRUN,
            0.7,
            Parameter.CARRY,
            1.0);

    /** Caches are half cold after a sleep of so many messages' work. */
    private static final double COOLING_IN_MESSAGES = 20;

    private static final double MOST_WAKE_MS = 0.1;
    private static final double MOST_COLD = 1.5;
    private static final double LEAST_TRANSIT_MS = 0.04;
    private static final double LEAST_DRIFT = 0.04;
    private static final double DOUBT_OF_ONE_READING = 0.15;

    /** It is small, since the doubt about the costs stands for most of it. */
    private static final double MODEL_ERROR = 0.03;

    private final SizeRecording recording;
    private final SeriesCosts series;
    private final CpuSeries main;
    private final double busyMs;
    private final double wakeMs;

    private SizeTraining(SizeRecording recording) {
        this.recording = recording;
        this.series = new SeriesCosts(recording);
        this.main = recording
                .series(Purpose.MAIN)
                .orElseThrow(
                        () -> new InputException("The recording has no series of the fleet itself. Run 'size' again."));
        this.busyMs = series.ms(main);
        // Of a message to very many subscribers, a larger difference is noise, and would be charged to small fleets
        // too.
        this.wakeMs = Math.max(
                0,
                Math.min(
                        Math.max(MOST_WAKE_MS, busyMs / 10),
                        series.ms(Purpose.WAKING).orElse(busyMs) - busyMs));
    }

    /** {@code name} is that of the recording's folder. */
    public static StoredModel train(SizeRecording recording, String name) {
        return new SizeTraining(recording).model(name);
    }

    private StoredModel model(String name) {
        CostFit fit = new CostFit(series, main);
        Map<Parameter, Double> values = new EnumMap<>(ASSUMED);
        Optional<CpuSeries> sleeping = recording.series(Purpose.SLEEPING);
        double coldMs = Math.max(0, sleeping.map(series::ms).orElse(0.0) - busyMs - wakeMs);
        double transitMs = Math.max(
                LEAST_TRANSIT_MS,
                // A message that takes much of a quota waits for the next one, and that is no transit.
                sleeping.filter(each -> busyMs < Math.min(1, each.cap().quotaMs() / 10)).stream()
                                .flatMap(each -> each.readings().stream())
                                .map(CpuSeries.Reading::medianMs)
                                .filter(Objects::nonNull)
                                .mapToDouble(Double::doubleValue)
                                .min()
                                .orElse(0)
                        - busyMs
                        - wakeMs
                        - coldMs);

        values.put(Parameter.COLD, Math.min(MOST_COLD, coldMs / busyMs));
        values.put(Parameter.COOLING, COOLING_IN_MESSAGES * busyMs);
        values.put(Parameter.TRANSIT, transitMs);
        values.put(Parameter.HANDSHAKE, 3 * transitMs);
        FleetCosts costs = fleetCosts(fit);
        if (!costs.singleThreaded().orElse(true)) {
            values.put(
                    Parameter.MORE_WORKERS,
                    Math.min(
                                    recording.setup().machine().cores(),
                                    1 / Objects.requireNonNull(recording.busiestThreadShare()))
                            - 1);
        }
        CpuSeries paced = sleeping.orElse(main);
        Case run = new Case(
                0,
                Role.TRAIN,
                paced.clients(),
                paced.profile(),
                1000 * paced.readings().get(0).seconds(),
                null);
        double drift = drift();
        return StoredModel.of(
                ModelKind.QUEUE,
                Learning.DEFAULT,
                new StoredModel.Origin(name, recording.setup(), List.of(run), Map.of()),
                fit.accuracy(),
                new Doubt(drift, drift, MODEL_ERROR, recording.series().size()),
                0,
                QueueModel.of(values, null, transitMs, costs)
                        .as(recording.setup().broker()));
    }

    private FleetCosts fleetCosts(CostFit fit) {
        Map<Cost, Double> costsMs = fit.costsMs();
        Set<Cost> assumed = fit.assumed();
        // A busy broker does not wake for a ping, which then costs no more than a publish that nobody gets.
        double publishMs = Objects.requireNonNull(costsMs.get(Cost.PUBLISH))
                + Objects.requireNonNull(costsMs.get(Cost.PUBLISH_ACK));
        costsMs.put(Cost.PING, Math.min(publishMs, series.pingMs().orElse(publishMs)));
        assumed.removeIf(
                cost -> cost == Cost.PING && recording.series(Purpose.PINGS).isPresent());
        return new FleetCosts(
                costsMs,
                assumed,
                main.tls(),
                wakeMs,
                series.idleCores(),
                series.idleConnectionCores(),
                fit.growth(),
                new FleetCosts.Recorded(
                        main.clients(),
                        fit.growth().factor(new FleetTraffic(main.roster())),
                        recording
                                .series(Purpose.BESIDE_CONNECTIONS)
                                .map(SeriesCosts::held)
                                .orElse(0),
                        main.tls(),
                        recording.busiestThreadShare(),
                        recording.question(),
                        recording.mostQos()),
                recording.memory());
    }

    /** The machine's own drift, the doubt about a median of so few readings, and how far a smaller cap changed the cost. */
    private double drift() {
        double ofMedian = DOUBT_OF_ONE_READING / Math.sqrt(main.readings().size());
        double ofCap = Math.log(series.ms(Purpose.SMALLER_CAP).orElse(busyMs) / busyMs) / 2;
        return Math.min(Doubt.MOST_DRIFT, Math.hypot(LEAST_DRIFT, Math.hypot(ofMedian, ofCap)));
    }
}
