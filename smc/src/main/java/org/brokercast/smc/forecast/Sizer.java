package org.brokercast.smc.forecast;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.brokercast.model.Budget;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.Peak;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.MemoryCosts;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.queue.CpuUse;
import org.brokercast.smc.queue.FleetCosts;
import org.brokercast.smc.queue.QueueModel;
import org.brokercast.smc.search.Ladder;
import org.brokercast.smc.search.LimitSearch;
import org.brokercast.smc.stats.Claim;
import org.jspecify.annotations.Nullable;

/** Finds the CPU and the memory that a fleet needs at the peak of its stages, by simulating it under one CPU limit after another. */
public final class Sizer {
    private static final Cap ONE_CORE = new Cap(100);
    private static final int RUNS = 24;

    /** The least cap is found as the most parts into which a core can be cut. */
    private static final Ladder PARTS_OF_A_CORE = new Ladder(1, 10, 100, 10, 1.04, false);

    // Standard deviations of the logarithm of the memory. They are assumed, and checked by 'perf/run sizing'.
    private static final double MEMORY_DOUBT = 0.06;
    private static final double MEMORY_DOUBT_PER_DOUBLING = 0.025;

    private final Forecaster forecaster;
    private final Profile profile;
    private final int fleet;
    private final Requirement.Percentile rule;
    private final long seed;
    private @Nullable SizeFigure perCore;

    /** For a {@code fleet} of so many clients. */
    public Sizer(Forecaster forecaster, Profile profile, int fleet, Requirement.Percentile rule, long seed) {
        BrokerInfo broker = forecaster.stored().origin().setup().broker();
        InputException.require(
                broker.launched()
                        && (broker.cap().limits() || forecaster.queue().isPresent()),
                "This model does not know how much CPU its broker had, so it cannot size one. Make one that does with 'size "
                        + Setting.BROKER.at("B") + " " + Setting.OUT.at("DIR") + "'.");
        Claim.checkRequired(rule.share());
        this.forecaster = forecaster.about(rule.scope().check(profile)).atPeak();
        this.profile = this.forecaster.check(profile.scalable());
        this.fleet = fleet;
        this.rule = rule;
        this.seed = seed;
    }

    /** The {@code outage} is how long the devices may be away. */
    public Sizing size(Duration outage, Progress progress) {
        FleetTraffic traffic = new FleetTraffic(Roster.ofFleet(forecaster.simulated(profile), fleet));
        Optional<QueueModel> queue = forecaster.queue();
        SizeFigure most = clientsPerCore();
        Optional<Boolean> seen = forecaster.fleetCosts().flatMap(FleetCosts::singleThreaded);
        boolean mosquitto = forecaster.stored().origin().setup().broker().name().contains("mosquitto");
        forecaster
                .fleetCosts()
                .flatMap(costs -> new FleetCoverage(forecaster, costs).unmeasured(traffic, Peak.anyDrop(profile)))
                .ifPresent(progress::warn);
        forecaster.fleetCosts().ifPresent(costs -> FleetCoverage.warnOfShort(rule.limitMs(), progress));
        return new Sizing(
                cores(fleet).orElse(null),
                memory().orElse(null),
                most,
                seen.orElse(mosquitto ? Boolean.TRUE : null),
                queue.map(model -> CpuUse.of(model, traffic).cores()).orElse(Map.of()),
                queue.filter(model -> most.value() > 0)
                        .map(model -> busyCores(model, profile, (int) most.value()))
                        .orElse(null),
                queue.map(model -> CpuUse.reconnectMs(model, traffic) / 1000).orElse(null),
                queue.flatMap(model -> new PeakWork(model, profile, fleet).returnCores())
                        .orElse(null),
                queue.map(model -> Outage.of(model, forecaster.memory(), traffic, outage))
                        .orElse(null),
                recordedClients());
    }

    private static double busyCores(QueueModel model, Profile profile, int clients) {
        return new PeakWork(model, profile, clients).cores();
    }

    /** The most clients whose work fits into so many cores, if nobody had to wait for it. */
    static int saturating(QueueModel model, Profile profile, double cores) {
        return Capacity.most(Profile.MAX_LOAD_CLIENTS, clients -> busyCores(model, profile, clients) <= cores);
    }

    private SizeFigure clientsPerCore() {
        if (perCore == null) {
            perCore = clientsUnder(ONE_CORE);
        }
        return perCore;
    }

    /** The most clients that meet the requirement under a cap. */
    public SizeFigure clientsUnder(Cap cap) {
        QueueModel model = forecaster.queue().orElse(null);
        if (model == null) {
            return scaledTo(cap);
        }
        int saturating = Math.max(profile.leastClients(), saturating(model, profile, cap.percent() / 100));
        int value = mostClients(saturating, cap, 0);
        double reach = reach(value);
        return SizeFigure.spanning(
                value,
                mostClients(saturating, cap, reach),
                mostClients(saturating, cap, -reach),
                value > recordedClients());
    }

    /** Clients that think are held back by a full broker, so more of them than saturate it may still be served in time. */
    private int mostClients(int saturating, Cap cap, double slowness) {
        return Capacity.most(saturating, Profile.MAX_LOAD_CLIENTS, clients -> meets(clients, cap, slowness));
    }

    /** A regression knows its own cap alone, and what it carries there is taken to grow in proportion. */
    private SizeFigure scaledTo(Cap cap) {
        Capacity capacity = Capacity.find(forecaster, profile, rule, seed, Progress.SILENT);
        double factor = cap.percent() / forecaster.cap().percent();
        double reach = Math.exp(DriftBand.END * Forecaster.capDoubt(forecaster.cap(), cap));
        return new SizeFigure(
                Math.floor(factor * capacity.clients()),
                Math.floor(factor * capacity.low() / reach),
                Math.ceil(factor * capacity.high() * reach),
                true);
    }

    /** The least CPU limit for so many clients; nothing where one core serves not even the smallest fleet in time. */
    public Optional<SizeFigure> cores(int clients) {
        SizeFigure most = clientsPerCore();
        if (most.value() == 0) {
            return Optional.empty();
        }
        double reach = forecaster.queue().isPresent() ? reach(clients) : 0;
        // Past one core, the doubt about what a core carries is joined by that about the clients that were not
        // recorded.
        double more = forecaster.queue().isPresent() ? Math.exp(Math.max(0, reach - reach((int) most.value()))) : 1;
        double value = cores(clients, most.value(), 0, 1);
        return Optional.of(SizeFigure.spanning(
                value,
                cores(clients, most.low(), reach, more),
                cores(clients, most.high(), -reach, 1 / more),
                value > 1 || clients > recordedClients()));
    }

    private double cores(int clients, double carried, double slowness, double factor) {
        int most = (int) Math.max(profile.leastClients(), carried);
        QueueModel model = forecaster.queue().orElse(null);
        if (model == null) {
            return (double) clients / most;
        }
        if (clients > most) {
            return Math.max(1, factor * busyCores(model, profile, clients) / busyCores(model, profile, most));
        }
        return 1
                / Math.max(
                        1,
                        LimitSearch.exact(
                                PARTS_OF_A_CORE,
                                parts -> meets(clients, new Cap(ONE_CORE.percent() / parts), slowness)));
    }

    /** Every question is put to the same runs, so that a search sees no noise between its steps. */
    private boolean meets(int clients, Cap cap, double slowness) {
        return forecaster.peaks(clients, profile).stream().allMatch(peak -> meets(clients, peak, cap, slowness));
    }

    private boolean meets(int clients, Peak peak, Cap cap, double slowness) {
        return MonteCarlo.streamed(
                                forecaster.under(cap).simulator(),
                                Math.max(clients, profile.leastClients()),
                                profile,
                                peak,
                                forecaster.scope(),
                                List.of(rule.limitMs()))
                        .estimate(
                                RUNS,
                                0,
                                slowness,
                                forecaster.passingDrift(),
                                seed,
                                Progress.SILENT,
                                Budget.unlimited())[0]
                >= rule.share();
    }

    /** The logarithm of the broker's slowness at the slow end of the range. */
    private double reach(int clients) {
        return DriftBand.END * forecaster.under(ONE_CORE).costDoubt(Math.max(1, clients), profile);
    }

    private int recordedClients() {
        return forecaster
                .fleetCosts()
                .map(costs -> costs.recorded().clients())
                .orElseGet(() -> forecaster.stored().origin().cases().stream()
                        .mapToInt(Case::clients)
                        .max()
                        .orElseThrow());
    }

    private Optional<SizeFigure> memory() {
        return forecaster.memory().map(memory -> {
            double bytes = memory.parts(profile, fleet, rule.limitMs()).stream()
                    .mapToDouble(MemoryCosts.Part::bytes)
                    .sum();
            double doublings = Math.max(0, Math.log((double) fleet / recordedClients()) / Math.log(2));
            double reach = Math.exp(DriftBand.END * Math.hypot(MEMORY_DOUBT, MEMORY_DOUBT_PER_DOUBLING * doublings));
            return new SizeFigure(Math.rint(bytes), Math.rint(bytes / reach), Math.rint(bytes * reach), doublings > 0);
        });
    }
}
