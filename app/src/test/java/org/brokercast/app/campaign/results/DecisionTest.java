package org.brokercast.app.campaign.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a campaign of several brokers and caps tells its user to do. */
class DecisionTest {
    private static final List<Cap> CAPS = List.of(new Cap(1), new Cap(5), new Cap(10));
    private static final Campaign CAMPAIGN = Cells.changed(
            Cells.campaign(5, "a", "b", "c"),
            Map.of(
                    "cpu",
                    CAPS,
                    "leastRepeats",
                    3,
                    "rank",
                    Map.of("clients", 4, "within", "50ms", "probability", 0.95, "duration", "2s")));

    private final SplittableRandom random = new SplittableRandom(1);

    /** For each percent of a core, a serves 400 clients, b 40 and c 10. */
    private Map<String, Double> apart(Cell cell) {
        double clients = Map.of("a", 400, "b", 40, "c", 10).get(cell.broker())
                * cell.cap().percent();
        return Map.of(Figure.CAPACITY.name(), clients * noise(0.01), Cells.LATENCY.name(), 1000 / clients);
    }

    private static Results first(int repeats, Results whole) {
        return Results.of(
                whole.campaign(),
                whole.cells().stream()
                        .filter(result -> result.cell().repeat() <= repeats)
                        .toList());
    }

    private double noise(double deviation) {
        return Math.exp(deviation * random.nextGaussian());
    }

    @Test
    void oneLineNamesTheChoiceAndTheReasonsGiveTheSizeOfEachDifference() {
        Results results = first(3, Cells.results(CAMPAIGN, this::apart, cell -> Cells.inTime(1)));

        PlainAnswer answer = CampaignReport.of(results).answer();

        assertThat(answer.answer()).isEqualTo("Under every cap: choose a.");
        assertThat(answer.certainty())
                .containsPattern(
                        "At a 5 % cap: a serves [\\d,]+ clients, against \\d+ clients for b \\(a factor of (10|9.9)\\) and \\d+ clients for c \\(a factor of 40\\)");
        assertThat(results.missing()).isEmpty();
        assertThat(results.settled()).containsExactlyInAnyOrderElementsOf(CAPS);
    }

    @Test
    void onlyACapWithAnOpenOrderAsksForMoreRepeats() {
        Results whole = Cells.results(
                CAMPAIGN,
                cell -> cell.cap().equals(CAPS.get(1)) && cell.broker().equals("c")
                        ? Map.of(Figure.CAPACITY.name(), 60.0 * cell.repeat())
                        : apart(cell));

        assertThat(first(3, whole).settled()).containsExactlyInAnyOrder(CAPS.get(0), CAPS.get(2));
        assertThat(first(2, whole).missing()).hasSize(9);
    }

    @Test
    void aBrokerThatCannotCarryTheFleetIsNeverChosen() {
        Results results = Cells.results(
                CAMPAIGN,
                this::apart,
                cell -> Cells.inTime(
                        cell.cap().equals(CAPS.get(0))
                                        || (cell.cap().equals(CAPS.get(1))
                                                && cell.broker().equals("a"))
                                ? 0.4
                                : 1));

        assertThat(results.advice()).extracting(Advice::brokers).containsExactly(List.of(), List.of("b"), List.of("a"));
        assertThat(results.advice().get(0).text())
                .contains(
                        "no broker can be chosen, but a comes closest",
                        "a, b and c cannot serve",
                        "for b (a factor of");
    }

    @Test
    void aBrokerThatJustMissedTheMarkIsNotChosenEither() {
        Results results = first(
                3,
                Cells.results(
                        CAMPAIGN,
                        this::apart,
                        cell -> Cells.inTime(
                                cell.broker().equals("a") ? 0.93 : cell.cap().equals(CAPS.get(0)) ? 0.4 : 1)));

        assertThat(results.advice()).extracting(Advice::brokers).containsExactly(List.of(), List.of("b"), List.of("b"));
        assertThat(results.advice().get(0).text())
                .contains("but a comes closest", "a may not serve", "only 93 % of its sessions were in time");
    }

    @Test
    void aFailedLoadAndASizeBarABrokerFromTheCapsThatTheyCover() {
        Results results = Cells.results(CAMPAIGN, this::apart, cell -> Cells.inTime(1))
                .with(List.of(
                        new Joined(Joined.Kind.LOAD, "a", CAPS.get(1), Verdict.FAILS, null, "It lost some."),
                        new Joined(Joined.Kind.SIZE, "b", Cap.NONE, null, 0.03, "It needs 0.03 cores."),
                        new Joined(Joined.Kind.CHECK, "c", Cap.NONE, Verdict.FAILS, null, "It breaks qos.")));

        assertThat(results.advice())
                .extracting(Advice::brokers)
                .containsExactly(List.of("c"), List.of("b"), List.of("a"));
        assertThat(Cells.text(CampaignReport.of(results)))
                .contains("It lost some.", "It needs 0.03 cores.", "It breaks qos.");
    }

    /** Each broker's process has an error of its own for all its repeats, and one reading in fifty is a mishap of the machine. */
    @ParameterizedTest
    @CsvSource({"0.01, 0.03", "0.05, 0.03", "0.2, 0.03", "0.5, 0"})
    void equalBrokersAreToldApartInUnderOneCampaignOfTwentyWhereverItStops(double scatter, double lasting) {
        int campaigns = 150;

        long falseAlarms = IntStream.range(0, campaigns)
                .mapToObj(i -> {
                    Map<List<Object>, Double> processes = new HashMap<>();
                    return Cells.results(
                            CAMPAIGN,
                            cell -> Figure.ALL.stream()
                                    .collect(Collectors.toMap(
                                            Figure::name,
                                            figure -> 1000
                                                    * processes.computeIfAbsent(
                                                            List.of(cell.broker(), cell.cap(), figure),
                                                            key -> noise(lasting))
                                                    * noise(scatter)
                                                    * (random.nextInt(50) == 0 ? 10 : 1))),
                            cell -> Cells.inTime(0.95 + 0.02 * random.nextGaussian()));
                })
                .filter(whole -> IntStream.rangeClosed(3, 5).anyMatch(repeats -> {
                    Results soFar = first(repeats, whole);
                    return soFar.advice().stream()
                            .filter(advice -> repeats == 5 || soFar.settled().contains(advice.cap()))
                            .anyMatch(advice -> !advice.brokers().isEmpty()
                                    && advice.brokers().size() < 3);
                }))
                .count();

        assertThat(falseAlarms).isLessThanOrEqualTo(campaigns / 20);
    }
}
