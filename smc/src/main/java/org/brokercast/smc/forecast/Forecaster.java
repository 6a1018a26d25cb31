package org.brokercast.smc.forecast;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.model.Budget;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.cost.Doubt;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.learning.PredictionTime;
import org.brokercast.model.learning.Trail;
import org.brokercast.model.lifecycle.Peak;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.MemoryCosts;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.family.ModelFamily;
import org.brokercast.smc.queue.FleetCosts;
import org.brokercast.smc.queue.QueueModel;
import org.brokercast.smc.sim.RegressionCost;
import org.brokercast.smc.sim.Simulator;
import org.brokercast.smc.stats.Interval;
import org.brokercast.smc.stats.Precision;

/** Answers questions from a stored cost model. */
public final class Forecaster {
    /** With the queue model, more clients than this are simulated as a stream of arrivals. */
    public static final int MOST_FOLLOWED_CLIENTS = 1000;

    private static final int LEAST_SESSIONS_PER_RUN = 16;

    /** The ends of the drift need less care than the forecast: they get this share of its work each. */
    private static final int FEWER_AT_ENDS = 8;

    private static final int LEAST_RUNS_AT_ENDS = 32;
    private static final double TIME_AT_AN_END = 0.18;

    /** The doubt about the costs that each doubling or halving of the cap adds, as a deviation of their logarithm. */
    private static final double DOUBT_PER_DOUBLING = 0.1;

    private static final double MOST_DOUBLINGS = 4;

    private final StoredModel stored;
    private final Simulator simulator;
    private final Cap cap;
    private final Scope scope;
    private final boolean atPeak;

    private Forecaster(StoredModel stored, Simulator simulator, Cap cap, Scope scope, boolean atPeak) {
        this.atPeak = atPeak;
        this.stored = stored;
        this.simulator = simulator;
        this.cap = cap;
        this.scope = scope;
    }

    public static Forecaster read(Path file) {
        return of(StoredModel.read(file), file.toString());
    }

    public static Forecaster of(StoredModel stored) {
        return of(stored, "The cost model");
    }

    private static Forecaster of(StoredModel stored, String place) {
        Simulator simulator = ModelFamily.of(stored.kind()).simulator(stored, place);
        return new Forecaster(
                stored, simulator, stored.origin().setup().broker().cap(), Scope.SESSIONS, false);
    }

    public StoredModel stored() {
        return stored;
    }

    /** The profile that the recording was about. */
    public Profile profile() {
        return stored.origin().setup().profile();
    }

    /** The cap that forecasts are for. */
    public Cap cap() {
        return cap;
    }

    /** The same broker under another cap. */
    public Forecaster under(Cap other) {
        if (other.equals(cap)) {
            return this;
        }
        if (!(simulator.model() instanceof QueueModel queue)) {
            throw new InputException("A " + stored.kind() + " model knows only the cap that it was recorded under ("
                    + cap + "). Train with " + Setting.MODEL.at("queue") + " to forecast another.");
        }
        if (!stored.origin().setup().broker().launched()) {
            throw new InputException(
                    "This model's broker was given by URL, so its CPU use was never seen, and no cap can be "
                            + "forecast. Record a broker that Brokercast starts.");
        }
        InputException.require(
                other.kind() == cap.kind(),
                "This model's broker was recorded " + cap.phrase()
                        + ". What the stops of an even cap cost a broker is known only by measuring, so a forecast keeps the kind of cap. Record with "
                        + Setting.CPU.at(other) + ".");
        return new Forecaster(stored, simulator.with(queue.under(other)), other, scope, atPeak);
    }

    /** The same broker, with TLS on its connections. */
    public Forecaster overTls() {
        if (stored.origin().setup().broker().network().matches("(mqtts|wss).*")) {
            return this;
        }
        QueueModel secure = queue().flatMap(QueueModel::overTls)
                .orElseThrow(() ->
                        new InputException("This model does not know what TLS costs. Make one that does with 'size "
                                + Setting.BROKER.at("B") + " " + Setting.TLS + " " + Setting.OUT.at("DIR") + "'."));
        return new Forecaster(stored, simulator.with(secure), cap, scope, atPeak);
    }

    /** The same broker on another machine, of whose cores a cap is then a share. */
    public Forecaster on(OtherMachine other) {
        QueueModel there = queue().map(model -> model.slower(other.slowness()))
                .orElseThrow(() -> new InputException("A " + stored.kind()
                        + " model knows only the machine that it was recorded on. Train with "
                        + Setting.MODEL.at("queue") + " to answer for another."));
        return new Forecaster(stored.withDoubt(other.widen(stored.doubt())), simulator.with(there), cap, scope, atPeak);
    }

    /** The memory that {@code size} found the broker to need, if it made the model and could read that. */
    public Optional<MemoryCosts> memory() {
        return fleetCosts()
                .filter(costs -> costs.memory() != null)
                .map(costs -> Objects.requireNonNull(costs.memory())
                        .apartFrom(Roster.ofFleet(
                                profile(),
                                Math.max(
                                        profile().leastClients(),
                                        costs.recorded().clients()))));
    }

    /** What the probabilities are about. */
    public Scope scope() {
        return scope;
    }

    /** The same broker, asked about one group or one operation. */
    public Forecaster about(Scope other) {
        return new Forecaster(stored, simulator, cap, other, atPeak);
    }

    /** The same broker, asked about the peak of a profile's stages. Otherwise it follows them, as a recording does. */
    public Forecaster atPeak() {
        return new Forecaster(stored, simulator, cap, scope, true);
    }

    /** The profile at the highest rates that a forecast of it is for. */
    public Profile simulated(Profile profile) {
        return atPeak ? Peak.highest(profile).lasting(profile) : profile;
    }

    /** Refuses a fleet for which no answer of this model would be true. */
    public Profile check(Profile profile) {
        InputException.require(
                !atPeak || queue().isPresent() || !Peak.anyDrop(profile),
                "A " + stored.kind()
                        + " model cannot forecast what it takes when the clients of a drop come back. Train with "
                        + Setting.MODEL.at("queue") + ", or give a " + Setting.PROFILE + " without that stage.");
        InputException.require(
                queue().isPresent() || !profile.streamed(),
                "A " + stored.kind() + " model cannot forecast streams. Make a model with 'size'.");
        fleetCosts().map(costs -> costs.recorded().mostQos()).ifPresent(profile::requireQos);
        return profile;
    }

    /** The moments that an answer must hold for. */
    List<Peak> peaks(int clients, Profile profile) {
        check(profile);
        return !atPeak
                ? List.of(Peak.STEADY)
                : queue().map(model -> new PeakWork(model, profile, clients).peaks())
                        .orElseGet(() -> List.of(Peak.highest(profile)));
    }

    /** Forecasts every threshold for one number of clients. */
    public Outlook forecast(
            int clients,
            Profile profile,
            List<Double> thresholdsMs,
            Precision precision,
            long seed,
            Progress progress) {
        return forecast(clients, profile, thresholdsMs, precision, seed, progress, simulator.budget());
    }

    /** The same broker, with simulations that are abandoned when a budget ends. */
    public Forecaster within(Budget budget) {
        return new Forecaster(stored, simulator.within(budget), cap, scope, atPeak);
    }

    /**
     * Forecasts from as many runs as fit into a share of the {@linkplain #within budget} that is left. Fewer runs widen
     * the interval. Empty if the whole budget ended before there was a run to go by.
     */
    public Optional<Outlook> forecastInShare(
            double share,
            int clients,
            Profile profile,
            List<Double> thresholdsMs,
            Precision precision,
            long seed,
            Progress progress) {
        Budget time = simulator.budget().share(share);
        return Budget.attempt(() -> forecast(clients, profile, thresholdsMs, precision, seed, progress, time));
    }

    private Outlook forecast(
            int clients,
            Profile profile,
            List<Double> thresholdsMs,
            Precision precision,
            long seed,
            Progress progress,
            Budget time) {
        fleetCosts().ifPresent(costs -> thresholdsMs.forEach(ms -> FleetCoverage.warnOfShort(ms, progress)));
        List<Peak> peaks = peaks(checkClients(clients), profile);
        return IntStream.range(0, peaks.size())
                .mapToObj(i -> forecast(
                        clients,
                        profile,
                        peaks.get(i),
                        thresholdsMs,
                        precision,
                        seed,
                        progress,
                        i + 1 == peaks.size() ? time : time.share(1.0 / (peaks.size() - i))))
                .reduce(Outlook::worse)
                .orElseThrow();
    }

    private Outlook forecast(
            int clients,
            Profile profile,
            Peak peak,
            List<Double> thresholdsMs,
            Precision precision,
            long seed,
            Progress progress,
            Budget time) {
        MonteCarlo runs = sampler(clients, profile, peak, thresholdsMs);
        MonteCarlo ends = sampler(clients, profile, peak, thresholdsMs);
        int sessions = sessionsPerRun(clients, profile);
        int fewer = Math.max(LEAST_RUNS_AT_ENDS, precision.samples() / FEWER_AT_ENDS);
        Doubt doubt = stored.doubt();
        double passing = passingDrift();
        double reach = DriftBand.END * costDoubt(clients, profile);
        // The ends go first, so that an interrupt during the long main part leaves a whole interval.
        List<double[]> atEnds = (reach == 0 ? Stream.<Double>of() : Stream.of(reach, -reach))
                .map(slowness ->
                        ends.estimate(fewer, sessions, slowness, passing, seed, progress, time.share(TIME_AT_AN_END)))
                .toList();
        double[] mean = runs.estimate(precision.samples(), sessions, 0, doubt.drift(), seed, progress, time);
        double[] slow = reach == 0 ? mean : atEnds.get(0);
        double[] fast = reach == 0 ? mean : atEnds.get(1);
        List<Forecast> forecasts = new ArrayList<>();
        for (int t = 0; t < mean.length; t++) {
            Interval sampling = Interval.ofMean(mean[t], runs.samples(), precision.delta());
            Interval whole = new DriftBand(mean[t], slow[t], fast[t]).widen(doubt.modelError(), sampling);
            forecasts.add(new Forecast(
                    clients, thresholdsMs.get(t), mean[t], whole.low(), whole.high(), sampling.low(), sampling.high()));
        }
        return new Outlook(clients, forecasts, runs.latencies(), runs.finished());
    }

    private MonteCarlo sampler(int clients, Profile profile, Peak peak, List<Double> thresholdsMs) {
        if (!atPeak && profile.varies() && !profile.streamed()) {
            return new MonteCarlo(simulator, clients, profile, scope, thresholdsMs);
        }
        return (clients > MOST_FOLLOWED_CLIENTS || !peak.drops().isEmpty() || profile.streamed()) && queue().isPresent()
                ? MonteCarlo.streamed(simulator, clients, profile, peak, scope, thresholdsMs)
                : new MonteCarlo(simulator, clients, peak.lasting(profile), scope, thresholdsMs);
    }

    /** The most clients that this model can forecast. */
    public int mostClients() {
        return queue().isPresent() ? Profile.MAX_LOAD_CLIENTS : Profile.MAX_CLIENTS;
    }

    /** Refuses a number of clients outside the limits. */
    public int checkClients(int clients) {
        InputException.require(
                clients >= 1 && clients <= mostClients(),
                "clients must lie between 1 and " + mostClients() + ", not " + clients + "."
                        + (clients < 1 || queue().isPresent()
                                ? ""
                                : " A model trained with " + Setting.MODEL.at("queue") + " forecasts more."));
        return clients;
    }

    Optional<QueueModel> queue() {
        return simulator.model() instanceof QueueModel queue ? Optional.of(queue) : Optional.empty();
    }

    /** What {@code size} learned, if it made the model. */
    public Optional<FleetCosts> fleetCosts() {
        return queue().map(QueueModel::fleet);
    }

    private static int sessionsPerRun(int clients, Profile profile) {
        return Math.max(LEAST_SESSIONS_PER_RUN, Roster.ofFleet(profile, clients).active() / 2);
    }

    /** Says how long a forecast for each number of clients will take in all, if the model is of a slow kind. */
    public void announce(List<Integer> clients, Profile profile, Precision precision, Progress progress) {
        if (stored.kind().sequential() && simulator.model() instanceof RegressionCost cost) {
            Features usual = new Features();
            stored.origin()
                    .ranges()
                    .forEach((feature, range) -> usual.set(feature, Math.round((range.min() + range.max()) / 2)));
            Trail trail = Trail.of(Operation.PUBLISH, usual);
            for (int step = 0; step < cost.predictor().steps(); step++) {
                trail = new Trail(Operation.PUBLISH, usual, trail);
            }
            double operations = clients.stream()
                    .mapToDouble(count ->
                            MonteCarlo.operationsPerRun(profile.check(count), sessionsPerRun(count, profile), profile))
                    .sum();
            double micros = PredictionTime.microsPerPrediction(cost.predictor(), List.of(trail));
            int cores = Runtime.getRuntime().availableProcessors();
            double ms = precision.samples() * operations * micros / 1000 / cores;
            progress.note(stored.kind() + " is slow to simulate: this will take about " + Units.clock(Units.ofMs(ms))
                    + ". A larger " + Setting.EPSILON + " is quicker.");
        }
    }

    Simulator simulator() {
        return simulator;
    }

    /** The standard deviation of the logarithm of the broker's costs, in a real run of a few minutes. */
    double costDoubt(int clients, Profile profile) {
        return Math.hypot(
                stored.doubt().lastingDrift(),
                fleetCosts()
                        .map(costs -> costs.doubt(
                                clients, profile.steady().equals(profile().steady())))
                        .orElseGet(
                                () -> capDoubt(stored.origin().setup().broker().cap(), cap)));
    }

    /** The part of the drift that a real run of a few minutes averages out. */
    double passingDrift() {
        return Math.sqrt(Math.max(
                0, Math.pow(stored.doubt().drift(), 2) - Math.pow(stored.doubt().lastingDrift(), 2)));
    }

    static double capDoubt(Cap recorded, Cap cap) {
        double doublings =
                cap.equals(recorded) ? 0 : Math.abs(Math.log(cap.quotaMs() / recorded.quotaMs()) / Math.log(2));
        return DOUBT_PER_DOUBLING * Math.min(MOST_DOUBLINGS, doublings);
    }

    /** Says in which ways a question lies outside what the recording covered, and what to record. */
    public List<String> warnings(List<Integer> clients, Profile profile) {
        return fleetCosts()
                .map(costs -> new FleetCoverage(this, costs)
                        .warnings(Collections.max(clients), simulated(profile), atPeak && Peak.anyDrop(profile)))
                .orElseGet(() -> new Coverage(stored, cap).warnings(clients, simulated(profile)));
    }
}
