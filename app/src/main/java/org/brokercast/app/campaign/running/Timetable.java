package org.brokercast.app.campaign.running;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.CellSteps;
import org.brokercast.app.campaign.Lineup;
import org.brokercast.bench.record.Flood;
import org.brokercast.bench.record.Plan;
import org.brokercast.bench.record.SampledPlan;
import org.brokercast.model.Defaults;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/**
 * Which steps a campaign's cells take, how long each may be, and how much of the machine it needs. The run and its estimate
 * both go by this.
 *
 * @param quick present in the quick start
 * @param together whether brokers may run at the same time
 * @param share of its usual time that each measurement gets, so that all fit a budget
 */
public record Timetable(Lineup lineup, @Nullable QuickSearch quick, boolean together, double share) {
    /** What may be asked of the machine at a time, in percent of a core. The rest keeps Brokercast's own delays short. */
    static final int ROOM = 70 * Runtime.getRuntime().availableProcessors();

    static final Duration IDLE_READING = Duration.ofSeconds(3);
    static final Duration CATCHING_UP = Duration.ofSeconds(1);

    private static final double LEAST_SHARE = 0.2;
    private static final double SHARE_STEP = 0.02;
    private static final double PLANNED_SHARE_OF_BUDGET = 0.92;

    /** Further caps wait for a later sitting, since each broker holds its memory. */
    private static final int MOST_BROKERS_AT_ONCE = 12;

    /** A broker at its cap, and the clients that bring it there, take so many times the cap. */
    private static final double CLIENTS_AND_BROKER = 2.5;

    private static final double DEAREST_OPERATION_MS = 1;
    private static final int STARTING_PERCENT = 28;
    private static final int MODELS_IN_ONE_BUDGET = 2;
    private static final double SEARCH_IN_RECORDINGS = 2.0 / 3;

    // As shares of a search's planned time.
    private static final double USUAL_SEARCH = 0.8;
    private static final double LONGEST_OF_MANY_SEARCHES = 1.2;

    private static final Duration FLOODING = Duration.ofSeconds(5);
    private static final Duration SIMULATED_SEARCH = Duration.ofSeconds(10);

    // How long the steps take whose length nobody sets.
    private static final Duration QUICK_BOOT = Duration.ofSeconds(2);
    private static final Duration RUNTIME_BOOT = Duration.ofSeconds(3);
    private static final Duration BOOT_BESIDE_ANOTHER = Duration.ofSeconds(1);
    private static final Duration FLAT_COST = Duration.ofSeconds(20);
    private static final Duration CAPPING = Duration.ofSeconds(5);
    private static final Duration USUAL_LEARNING = Duration.ofSeconds(25);
    private static final Duration STOPPING = Duration.ofSeconds(3);

    public Timetable(Lineup lineup, @Nullable QuickSearch quick, boolean together) {
        this(lineup, quick, together, 1);
    }

    private Campaign campaign() {
        return lineup.campaign();
    }

    /** The same with the longest measurements for which some cells fit a budget, or else with the shortest that are of any use. */
    public Timetable fitting(Duration budget, List<Cell> cells, Standing standing) {
        List<Cell> needed = cells.stream().filter(campaign()::needs).toList();
        return DoubleStream.iterate(1, less -> less > LEAST_SHARE, less -> less - SHARE_STEP)
                .mapToObj(this::withShare)
                .filter(table -> Units.toMs(table.expectedTime(needed, standing))
                        <= PLANNED_SHARE_OF_BUDGET * Units.toMs(budget))
                .findFirst()
                .orElse(withShare(LEAST_SHARE));
    }

    private Timetable withShare(double other) {
        return new Timetable(lineup, quick, together, other);
    }

    /**
     * How far the brokers have come.
     *
     * @param running those that need no start
     * @param modelled those that need no cost model
     */
    public record Standing(Set<Entrant> running, Set<Entrant> modelled) {
        public static final Standing FRESH = new Standing(Set.of(), Set.of());
    }

    /** Whether each cell has a process of its own. A broker without rivals is measured to be held against another campaign, which needs that. */
    boolean restarts() {
        return !together || campaign().brokers().size() == 1;
    }

    /** The cells whose brokers run at the same time, one group after another. Each is divided into its repeats. */
    List<List<List<Cell>>> sittings(List<Cell> cells) {
        List<Cap> caps = campaign().caps();
        int capsAtOnce = Math.max(1, MOST_BROKERS_AT_ONCE / campaign().brokers().size());
        return grouped(
                        cells,
                        cell -> together
                                ? List.of(caps.indexOf(cell.cap()) / capsAtOnce, restarts() ? cell.repeat() : 0)
                                : cell)
                .stream()
                .map(sitting -> grouped(sitting, Cell::repeat))
                .toList();
    }

    private static List<List<Cell>> grouped(List<Cell> cells, Function<Cell, Object> key) {
        return List.copyOf(cells.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    boolean takes(Step step, Cell cell, Standing standing) {
        boolean ranks = campaign().rank() != null;
        if (step.learns() && (campaign().measuresOnly() || standing.modelled.contains(Entrant.of(cell)))) {
            return false;
        }
        return switch (step) {
            case START, WARM_UP, CAP -> !standing.running.contains(Entrant.of(cell));
            case RECORD, LEARN -> true;
            case RANKED_CASE -> ranks;
            case REQUIREMENTS -> !campaign().requirements().isEmpty();
            case SEARCH -> !campaign().measuresOnly();
            case TEST_FORECAST -> !forecastTest().isZero();
            // Somebody else's broker gets no more load than was asked for, and does not show its use of the machine.
            case FLOOD, REST -> ranks && launched(cell);
        };
    }

    private boolean launched(Cell cell) {
        return lineup.broker(cell).spec().launched();
    }

    /** In percent of a core. A step that needs all of {@link #ROOM} has the machine to itself. */
    int need(Step step, Cell cell) {
        double capped = cell.cap().limits() ? CLIENTS_AND_BROKER * cell.cap().percent() : ROOM;
        double percent =
                switch (step) {
                    case START, WARM_UP -> STARTING_PERCENT;
                    case CAP, LEARN, REST -> 0;
                    case RANKED_CASE ->
                        Math.min(
                                capped,
                                100
                                        * DEAREST_OPERATION_MS
                                        * rankedCase().clients()
                                        * campaign().profile().pace());
                    case RECORD, REQUIREMENTS, SEARCH, TEST_FORECAST, FLOOD -> capped;
                };
        // Two URLs may lead to one broker.
        return !launched(cell) && percent > 0 ? ROOM : (int) Math.min(ROOM, Math.ceil(percent));
    }

    private Duration part(Duration usual) {
        return Units.ofMs(share * Units.toMs(usual));
    }

    Plan recording() {
        return campaign().record().toPlan(share);
    }

    /** For each of so many models that are learned at the same time. The quick ones leave their time to the others. */
    Duration training(int models) {
        return part(campaign().train().budget()).multipliedBy((models - 1) / MODELS_IN_ONE_BUDGET + 1);
    }

    Duration forecasting() {
        return part(campaign().forecast().budget());
    }

    Duration simulatedSearch(int models) {
        return SIMULATED_SEARCH.multipliedBy(models);
    }

    Duration forecastTest() {
        return part(campaign().forecast().test());
    }

    SampledPlan rankedCase() {
        CellSteps.Rank rank = Objects.requireNonNull(campaign().rank());
        Duration longest = part(Objects.requireNonNullElse(rank.longest(), rank.duration()));
        return new SampledPlan(rank.clients(), Collections.min(List.of(part(rank.duration()), longest)), longest);
    }

    Duration search() {
        Duration recorded = Collections.min(List.of(recording().budget(), part(Defaults.CAMPAIGN_RECORD_BUDGET)));
        return quick != null ? quick.time() : Units.ofMs(SEARCH_IN_RECORDINGS * Units.toMs(recorded));
    }

    /** How much longer a search may take to find both sides of the limit, without which it has no figure to rank. */
    Duration overtime() {
        return quick != null ? Duration.ZERO : search().dividedBy(2);
    }

    /** One search tends to end early, and the longest of many to go into overtime. */
    private Duration longestSearch(int cells) {
        return quick != null
                ? search()
                : Units.ofMs(Units.toMs(search())
                        * (LONGEST_OF_MANY_SEARCHES - (LONGEST_OF_MANY_SEARCHES - USUAL_SEARCH) / cells));
    }

    Duration flood() {
        return Collections.min(List.of(FLOODING, rankedCase().least()));
    }

    /** How long one cell takes for a step, if its requirements hold. No case is shorter than its clients' sessions allow. */
    private Duration time(Step step, Cell cell, int cells) {
        Campaign campaign = campaign();
        Duration warmup = lineup.broker(cell).spec().leastWarmup();
        Duration leastCase = Units.ofMs(1.2 * Schedule.overheadMs(campaign.profile()));
        return switch (step) {
            case START ->
                warmup.isZero()
                        ? QUICK_BOOT
                        : RUNTIME_BOOT.plus(BOOT_BESIDE_ANOTHER.multipliedBy(Math.min(cells, ROOM / STARTING_PERCENT)));
            case WARM_UP ->
                launched(cell)
                        ? Collections.min(List.of(campaign.warmup(), Collections.max(List.of(FLAT_COST, warmup))))
                        : Duration.ZERO;
            case CAP -> Collections.min(List.of(campaign.warmup(), CAPPING));
            case RECORD -> recording().expectedTime(campaign.profile());
            case LEARN ->
                Collections.min(List.of(
                        part(USUAL_LEARNING).multipliedBy(cells),
                        training(cells).plus(forecasting().multipliedBy(cells))));
            case RANKED_CASE -> rankedCase().expectedTime(campaign.profile());
            case REQUIREMENTS ->
                campaign.requirements().stream()
                        .map(requirement -> campaign.usualTimeOf(requirement).dividedBy(campaign.repeats()))
                        .map(time -> Collections.max(List.of(time, leastCase)))
                        .reduce(Duration.ZERO, Duration::plus);
            case SEARCH -> Collections.max(List.of(longestSearch(cells), leastCase));
            case TEST_FORECAST -> forecastTest();
            case FLOOD -> flood().plus(Flood.OVERHEAD);
            case REST -> IDLE_READING.plus(CATCHING_UP);
        };
    }

    /** How long some cells take for a step, each beginning once the machine has room for it. */
    Duration time(Step step, List<Cell> cells) {
        record Turn(Duration end, int need) {}
        PriorityQueue<Turn> under = new PriorityQueue<>(Comparator.comparing(Turn::end));
        Duration now = Duration.ZERO;
        int free = ROOM;
        for (Cell cell : cells) {
            int need = need(step, cell);
            while (free < need) {
                now = under.element().end;
                free += under.remove().need;
            }
            free -= need;
            under.add(new Turn(now.plus(time(step, cell, cells.size())), need));
        }
        return under.stream().map(Turn::end).max(Comparator.naturalOrder()).orElse(Duration.ZERO);
    }

    /** How long it takes to run all of some cells. */
    public Duration expectedTime(List<Cell> cells, Standing from) {
        Standing standing = new Standing(new HashSet<>(from.running), new HashSet<>(from.modelled));
        Duration sum = Duration.ZERO;
        for (List<List<Cell>> sitting : sittings(cells)) {
            for (List<Cell> repeat : sitting) {
                for (Step step : Step.values()) {
                    sum = sum.plus(time(
                            step,
                            repeat.stream()
                                    .filter(cell -> takes(step, cell, standing))
                                    .toList()));
                }
                repeat.stream().map(Entrant::of).forEach(standing.running::add);
                repeat.stream().map(Entrant::of).forEach(standing.modelled::add);
            }
            standing.running.clear();
            sum = sum.plus(STOPPING);
        }
        return sum;
    }

    /** How long some cells take where every ranking is settled at once, and where none is. The budget ends the repeats that can be spared. */
    public Estimate estimate(List<Cell> cells, Standing from, Duration budget) {
        Duration least = expectedTime(cells.stream().filter(campaign()::needs).toList(), from);
        Duration most = cells.stream()
                .map(Cell::repeat)
                .distinct()
                .filter(repeat -> repeat > Objects.requireNonNullElse(campaign().leastRepeats(), Integer.MAX_VALUE))
                .map(repeat -> expectedTime(
                        cells.stream().filter(cell -> cell.repeat() <= repeat).toList(), from))
                .takeWhile(time -> time.compareTo(budget) <= 0)
                .reduce(least, (shorter, longer) -> longer);
        return new Estimate(least, most);
    }

    /** A range of time. */
    public record Estimate(Duration least, Duration most) {
        /** Most rankings are settled early. */
        public Duration likely() {
            return least.plus(most.minus(least).dividedBy(10));
        }
    }
}
