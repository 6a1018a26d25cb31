package org.brokercast.model.capture;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import org.brokercast.model.Units;
import org.brokercast.model.workload.Payload;
import org.brokercast.model.workload.Rate;
import org.brokercast.model.workload.Rhythm;

/** The messages of one shape at one QoS, from so many devices, on their way to being a stream. */
record SeenStream(Shape shape, Series series, long senders, Timing timing, int qos, boolean retain) {
    /** Below this many messages, chance moves a random stream's rate by more than a tenth. */
    private static final int FEW = 100;

    /** {@code flagsKept} says that live messages came with their retain flags. */
    static List<SeenStream> of(Shape shape, Window window, boolean flagsKept) {
        List<SeenStream> streams = new ArrayList<>();
        for (int qos = 0; qos < shape.byQos.size(); qos++) {
            Shape.Flow flow = shape.byQos.get(qos);
            if (flow.all.count > 0) {
                boolean retain = flagsKept
                        ? 2 * flow.all.retained >= flow.all.count
                        : 2 * flow.holding > flow.beats.size() || shape.stored.count >= flow.senders.size();
                streams.add(new SeenStream(shape, flow.all, flow.senders.size(), Timing.of(flow, window), qos, retain));
            }
        }
        if (shape.stored.count > 0
                && streams.stream().noneMatch(stream -> stream.retain && stream.timing instanceof Timing.Steady)) {
            streams.add(new SeenStream(
                    shape, shape.stored, shape.devices.size(), new Timing.OnConnect(), shape.storedQos, true));
        }
        return streams;
    }

    /** Whether it reaches all its devices at one moment. */
    boolean atOnce() {
        return !(timing instanceof Timing.Steady steady) || steady.rhythm() == Rhythm.CLOCK;
    }

    /** The share of a kind's devices that have it. A rare random message is seen from only some, though any may send it. */
    double shareOf(long devices) {
        double expected = timing instanceof Timing.Steady steady && steady.rhythm() == Rhythm.RANDOM
                ? 0.85 * -Math.expm1(-(double) series.count / devices)
                : 0.99;
        return senders >= expected * devices
                ? 1
                : BigDecimal.valueOf((double) senders / devices)
                        .round(new MathContext(4, RoundingMode.DOWN))
                        .max(new BigDecimal("0.000001"))
                        .doubleValue();
    }

    /** The stream in which a share of so many clients, or topics, carry its traffic. */
    LearnedFleet.Sent sent(String name, String topic, int clients, double share) {
        Payload payload = series.payload();
        List<String> remarks = new ArrayList<>();
        Rate rate = null;
        Rhythm rhythm = null;
        Long at = timing instanceof Timing.Once once ? Long.valueOf(once.seconds()) : null;
        double taken = Math.ceil(clients * share - 1e-9);
        if (timing instanceof Timing.Steady steady) {
            rate = rounded(steady.perSecond() / taken);
            rhythm = steady.rhythm();
            if (!steady.told()) {
                remarks.add("the capture does not show its rhythm");
            }
            if (steady.partial()) {
                remarks.add("it came in a burst, which is spread out here");
            } else if (rhythm == Rhythm.RANDOM && series.count < FEW) {
                remarks.add("too few for a sure rate");
            }
        } else if (at == null && topic.contains("{each:")) {
            at = 1L;
        }
        if (series.largest > 2L * payload.maxBytes()) {
            remarks.add("the largest had " + Units.grouped(series.largest) + " bytes");
        }
        return new LearnedFleet.Sent(
                name,
                topic,
                rate,
                rhythm,
                at,
                share,
                payload,
                qos,
                retain,
                series.count,
                rate == null ? 0 : rate.perSecond() * taken,
                payload.meanBytes(),
                remarks);
    }

    /** To three digits of the rate or of the period, or to two where that changes hardly anything. */
    private static Rate rounded(double perSecond) {
        double exact = Math.min(Rate.MOST, Math.max(Rate.LEAST, perSecond));
        BigDecimal figure = BigDecimal.valueOf(exact >= 1 ? exact : 1 / exact);
        double brief = figure.round(new MathContext(2)).doubleValue();
        double shown = Math.abs(brief / figure.doubleValue() - 1) < 0.004
                ? brief
                : figure.round(new MathContext(3)).doubleValue();
        return new Rate(exact >= 1 ? shown : 1 / shown);
    }
}
