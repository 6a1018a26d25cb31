package org.brokercast.bench.size;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.brokercast.engine.drive.HeldLoad;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.CpuSeries;
import org.brokercast.model.recording.CpuSeries.Purpose;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Payload;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Rate;
import org.brokercast.model.workload.Roster;
import org.brokercast.model.workload.StreamSpec;
import org.brokercast.model.workload.Think;

/** The series of a recording. One round takes a reading of each, the most important first, and of the main one several. */
final class SizePlan {
    /** So many packets under way keep a broker busy, and are about as many as it meets near its limit. */
    private static final int PACKETS_UNDER_WAY = 64;

    private static final int LEAST_UNDER_WAY = 3;
    private static final int SMALL_CLIENTS = 64;
    private static final int SESSION_CLIENTS = 12;
    private static final int PINGING_CLIENTS = 400;
    private static final int LONGEST_SESSION = 20;

    private static final int LARGE_BYTES = 16_384;
    private static final int LARGEST_BYTES = 1 << 18;
    private static final Rate FLOOD = new Rate(100_000);
    private static final int MEDIUM_BYTES = 2048;
    private static final double SLEEPING_SHARE_OF_CAP = 0.2;

    /** Twice the time between the pings of {@link StandardFleets#PINGING}. */
    private static final Duration PINGING = Duration.ofMillis(1500);

    private final CpuMeter meter;
    private final Cap cap;
    private final Profile own;
    private final CpuSeries main;
    private final CpuSeries small;
    private final int idleClients;
    private double sleepingFactor;

    /** Where the user's clients come and go, a standard fleet shows how the costs grow. */
    SizePlan(CpuMeter meter, Cap cap, Profile own, int clients, int idleClients) {
        this.meter = meter;
        this.cap = cap;
        this.own = own;
        this.idleClients = idleClients;
        this.main =
                busy(Purpose.MAIN, own.standing(), own.standing() ? own : StandardFleets.PAIRS, clients, meter.tls());
        this.small = busy(
                Purpose.SMALL,
                main.own(),
                main.profile(),
                Math.min(clients, main.profile().leastClients() + SMALL_CLIENTS),
                meter.tls());
    }

    /** One piece of a round. It is {@code needed} if there is no answer without it. */
    record Task(String subject, boolean needed, Consumer<Duration> reading) {}

    CpuSeries main() {
        return main;
    }

    CpuSeries busy(Purpose purpose, boolean isOwn, Profile profile, int clients, boolean tls) {
        FleetTraffic traffic = new FleetTraffic(Roster.ofLoad(profile, clients));
        int underWay = (int) Math.max(LEAST_UNDER_WAY, PACKETS_UNDER_WAY / (1 + traffic.fanOut()));
        return new CpuSeries(purpose, isOwn, profile, clients, tls, cap, underWay, List.of());
    }

    /** Where the fleet's clients are dropped, the cost of connecting may decide the size, and so comes early. */
    List<Task> round(boolean drops) {
        List<Task> tasks = new ArrayList<>(List.of(new Task("the fleet", true, this::readMain)));
        if (!own.standing()) {
            tasks.add(
                    sessions("the fleet's sessions", true, own.hurried(new Think(0, 0), LONGEST_SESSION), meter.tls()));
        }
        Task connecting = sessions("connecting", false, StandardFleets.CONNECTING, meter.tls());
        if (drops) {
            tasks.add(connecting);
        }
        Optional<Task> burst = largestBurst();
        burst.ifPresent(tasks::add);
        tasks.add(new Task("idle connections and subscriptions", false, this::readGrowth));
        Profile fleet = small.profile();
        boolean tls = meter.tls();
        double bytes = fleet.streamed()
                ? new FleetTraffic(small.roster()).meanPayloadBytes()
                : fleet.main().payload().meanBytes();
        tasks.add(variant(
                "another payload size",
                main.own(),
                sized(fleet, bytes < LARGE_BYTES ? 2 * bytes + MEDIUM_BYTES : bytes / 4),
                tls));
        tasks.add(variant("another QoS", main.own(), fleet.withQos(fleet.main().qos() == 2 ? 1 : 2), tls));
        for (int qos : List.of(1, 0, 2)) {
            tasks.add(variant("QoS " + qos, false, StandardFleets.PAIRS.withQos(qos), tls));
            tasks.add(variant("fan-out at QoS " + qos, false, StandardFleets.FAN_OUT.withQos(qos), tls));
        }
        if (!drops) {
            tasks.add(connecting);
        }
        tasks.add(new Task("pings", false, time -> readPings()));
        tasks.add(new Task("the fleet", true, this::readMain));
        tasks.add(sessions("subscribing", false, StandardFleets.SUBSCRIBING, tls));
        tasks.add(
                burst.orElseGet(() -> variant("large payloads", false, sized(StandardFleets.PAIRS, LARGE_BYTES), tls)));
        tasks.add(variant("fan-out of large payloads", false, sized(StandardFleets.FAN_OUT, LARGE_BYTES), tls));
        tasks.add(variant("shared subscriptions", false, StandardFleets.SHARED, tls));
        if (meter.bothTransports()) {
            String transport = tls ? " without TLS" : " over TLS";
            tasks.add(variant("the fleet" + transport, main.own(), fleet, !tls));
            tasks.add(variant("large payloads" + transport, false, sized(StandardFleets.PAIRS, LARGE_BYTES), !tls));
            tasks.add(sessions("connecting" + transport, false, StandardFleets.CONNECTING, !tls));
        }
        return tasks;
    }

    /** A byte costs more in a very large payload, and towards many clients. So such a burst is measured on the fleet itself, whose other streams it drowns. */
    private Optional<Task> largestBurst() {
        return main.profile().streams().stream()
                .filter(stream -> stream.bursts() && !(stream.trigger() instanceof MessageStream.Answering))
                .max(Comparator.comparingDouble(stream -> stream.payload().meanBytes()))
                .filter(stream -> stream.payload().meanBytes() > LARGE_BYTES)
                .map(burst -> {
                    int bytes = (int) Math.min(LARGEST_BYTES, burst.payload().meanBytes());
                    UnaryOperator<StreamSpec> flooding = spec -> spec.name().equals(burst.name())
                            ? spec.with(flood ->
                                    flood.at(null).rate(FLOOD).message(null).payload(new Payload(bytes, bytes)))
                            : spec;
                    Profile flooded = main.profile()
                            .withGroups(main.profile().groups().stream()
                                    .map(group -> group.withStreams(group.streams().stream()
                                            .map(flooding)
                                            .toList()))
                                    .toList());
                    CpuSeries series = busy(Purpose.VARIANT, true, flooded, main.clients(), meter.tls());
                    return new Task("the largest burst", false, time -> {
                        try (HeldLoad load = meter.hold(flooded, series.clients(), series.tls())) {
                            saturate(load, series, 0, time);
                            meter.lift();
                        }
                    });
                });
    }

    private static Profile sized(Profile profile, double bytes) {
        return profile.withPayload(new Payload((int) bytes, (int) bytes));
    }

    private CpuSeries.Reading saturate(HeldLoad load, CpuSeries series, int held, Duration time) {
        return meter.read(series, held, () -> load.saturate(series.underWay(), time));
    }

    private void readMain(Duration time) {
        try (HeldLoad load = meter.holdPrimed(main)) {
            CpuSeries.Reading first = saturate(load, main, 0, time);
            saturate(load, main.as(Purpose.WAKING, main.profile(), cap, 1), 0, time);
            saturate(load, main, 0, time);
            if (cap.percent() >= 2) {
                saturate(
                        load,
                        main.as(Purpose.SMALLER_CAP, main.profile(), new Cap(cap.percent() / 2), main.underWay()),
                        0,
                        time);
            }
            if (main.profile().groups().stream().noneMatch(Group::unpaced)) {
                if (sleepingFactor == 0) {
                    double perSecond = SLEEPING_SHARE_OF_CAP
                            * 10
                            * (cap.limits() ? cap.percent() : 10)
                            * (double) first.count()
                            / Math.max(1, first.cpuMs());
                    sleepingFactor = Math.max(perSecond, 1000 / Units.toMs(time))
                            / new FleetTraffic(main.roster()).publishesPerSecond();
                }
                meter.read(
                        main.as(Purpose.SLEEPING, main.profile().slower(1 / sleepingFactor), cap, 0),
                        0,
                        () -> load.pace(sleepingFactor, time));
            }
            saturate(load, main, 0, time);
            meter.lift();
        }
    }

    @SuppressWarnings("try") // The idle clients have only to be there.
    private void readGrowth(Duration time) {
        try (HeldLoad load = meter.holdPrimed(small)) {
            meter.readSilence(small.as(Purpose.IDLE, small.profile(), cap, 0), 0, time);
            saturate(load, small, 0, time);
            try (HeldLoad idle = meter.hold(StandardFleets.IDLE, idleClients, meter.tls() && !meter.bothTransports())) {
                saturate(
                        load,
                        small.as(Purpose.BESIDE_CONNECTIONS, small.profile(), cap, small.underWay()),
                        idleClients,
                        time);
                meter.readSilence(small.as(Purpose.IDLE_CONNECTIONS, small.profile(), cap, 0), idleClients, time);
                meter.lift();
            }
            saturate(load, small, 0, time);
            try (HeldLoad holders = meter.hold(StandardFleets.HOLDERS, MemorySurvey.HOLDERS, meter.tls())) {
                saturate(
                        load,
                        small.as(Purpose.BESIDE_SUBSCRIPTIONS, small.profile(), cap, small.underWay()),
                        MemorySurvey.HOLDERS * StandardFleets.FILTERS_PER_HOLDER,
                        time);
                meter.lift();
            }
        }
    }

    @SuppressWarnings("try") // The clients ping by themselves.
    private void readPings() {
        int clients = Math.min(idleClients, PINGING_CLIENTS);
        boolean tls = meter.tls() && !meter.bothTransports();
        try (HeldLoad pinging = meter.hold(StandardFleets.PINGING, clients, tls)) {
            meter.readSilence(
                    new CpuSeries(Purpose.PINGS, false, StandardFleets.PINGING, clients, tls, cap, 0, List.of()),
                    clients,
                    PINGING);
            meter.lift();
        }
    }

    private Task variant(String subject, boolean isOwn, Profile profile, boolean tls) {
        CpuSeries series = busy(Purpose.VARIANT, isOwn, profile, isOwn ? small.clients() : SMALL_CLIENTS, tls);
        return new Task(subject, false, time -> {
            try (HeldLoad load = meter.holdPrimed(series)) {
                saturate(load, series, 0, time);
                meter.lift();
            }
        });
    }

    private Task sessions(String subject, boolean isOwn, Profile profile, boolean tls) {
        CpuSeries series = new CpuSeries(
                Purpose.VARIANT,
                isOwn,
                profile,
                profile.leastClients() + SESSION_CLIENTS,
                tls,
                cap,
                SESSION_CLIENTS,
                List.of());
        return new Task(subject, isOwn, time -> meter.readSessions(series, time));
    }
}
