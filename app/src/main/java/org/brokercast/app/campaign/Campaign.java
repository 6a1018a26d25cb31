package org.brokercast.app.campaign;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.brokercast.app.campaign.CellSteps.Rank;
import org.brokercast.app.campaign.CellSteps.Thesis;
import org.brokercast.bench.verify.VerifyPlan;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.folder.WorkFolder;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.InputException;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Instrument;
import org.brokercast.model.requirement.Shortfall;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.stats.Rigour;
import org.jspecify.annotations.Nullable;

/**
 * A campaign with every default filled in. Written as YAML, it is a campaign's file again.
 *
 * @param brokers each with a name of its own, and without what may hold a secret
 * @param leastRepeats after so many, only the caps whose ranking is still open go on; absent where all run all repeats
 * @param rank absent in the quick start and in a thesis campaign, which compare nothing
 * @param thesis present where each cell is a dataset of the thesis, with its models
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Campaign(
        List<BrokerEntry> brokers,
        List<Cap> cpu,
        int repeats,
        @Nullable Integer leastRepeats,
        Profile profile,
        Protocol protocol,
        Driver client,
        Duration deadline,
        Duration warmup,
        long seed,
        CellSteps.Recorded record,
        CellSteps.Train train,
        CellSteps.Forecasts forecast,
        @Nullable Rank rank,
        List<RequirementEntry> requirements,
        CellSteps.Verify verify,
        @Nullable Thesis thesis) {
    private static final Duration LONGEST_UNASKED_TEST = Duration.ofDays(1);

    public Campaign {
        brokers = List.copyOf(brokers);
        cpu = List.copyOf(cpu);
        requirements = List.copyOf(requirements);
        Stream.of(profile, protocol, client, deadline, warmup, record, train, forecast, verify)
                .forEach(Objects::requireNonNull);
    }

    void check(Source source) {
        InputException.require(
                rank != null || !measuresOnly(),
                "The quick start and the thesis learn a cost model, so they cannot measure only. Name a campaign, or two brokers.");
        source.at("/client", () -> settings(Cap.NONE, Access.OPEN, 1));
        Objects.requireNonNullElse(record.clients(), List.<Integer>of())
                .forEach(clients -> source.at("/record/clients", () -> profile.check(clients)));
        forecast.clients().forEach(clients -> source.at("/forecast/clients", () -> profile.check(clients)));
        for (int i = 0; i < requirements.size(); i++) {
            RequirementEntry requirement = requirements.get(i);
            source.at("/requirements/" + i, () -> {
                profile.check(requirement.clients());
                Instrument.RECORDING.check(requirement.rules(), profile);
                InputException.require(
                        !Shortfall.ofVarying(profile, budgetOf(requirement).dividedBy(repeats))
                                .any(),
                        "each repeat must run all of the profile's stages to test this. Give verify a larger budget, or none.");
                if (verify.budget() == null && budgetOf(requirement).compareTo(LONGEST_UNASKED_TEST) > 0) {
                    throw new InputException(
                            "testing this would take more than a day. Ask for a lower probability, or give verify a margin or a budget.");
                }
                return requirement;
            });
        }
        Stream.ofNullable(rank).forEach(ranking -> source.at("/rank/clients", () -> profile.check(ranking.clients())));
    }

    /** Whether it learns no cost model, and so forecasts nothing. */
    public boolean measuresOnly() {
        return "none".equalsIgnoreCase(record.plan());
    }

    public List<String> names() {
        return brokers.stream().map(entry -> String.valueOf(entry.name())).toList();
    }

    /** Rivals get the same sessions within a repeat. */
    public Settings settings(Cap cap, Access access, int repeat) {
        return new Settings(cap, protocol, client, access, profile, deadline, warmup, seed + repeat - 1);
    }

    /** Returns how long a requirement's test may take for one broker and cap, over all repeats. */
    public Duration budgetOf(RequirementEntry requirement) {
        return Objects.requireNonNullElseGet(
                verify.budget(), () -> overAllRepeats(planOf(requirement).ampleTime(profile)));
    }

    /** The same for how long it takes where it holds. */
    public Duration usualTimeOf(RequirementEntry requirement) {
        return Collections.min(List.of(
                budgetOf(requirement), overAllRepeats(planOf(requirement).usualTime(profile))));
    }

    /** The repeats share one test of a steady load, but each runs all of a profile's stages. */
    private Duration overAllRepeats(Duration test) {
        return test.multipliedBy(profile.varies() ? repeats : 1);
    }

    public VerifyPlan planOf(RequirementEntry requirement) {
        return VerifyPlan.of(
                        requirement.clients(),
                        requirement.rules(),
                        profile,
                        new Rigour(verify.margin(), verify.alpha(), verify.beta()))
                .get(0);
    }

    /** The caps that some broker runs under. */
    public List<Cap> caps() {
        return Stream.concat(cpu.stream(), Stream.of(Cap.NONE))
                .distinct()
                .filter(cap -> !rivals(cap).isEmpty())
                .toList();
    }

    /** The names of the brokers that run under a cap. One that is given by URL runs uncapped only. */
    public List<String> rivals(Cap cap) {
        return brokers.stream()
                .filter(entry -> entry.url() == null ? cpu.contains(cap) : !cap.limits())
                .map(entry -> String.valueOf(entry.name()))
                .toList();
    }

    /**
     * Every cell, in the order in which they run. Where rivals cannot run side by side, they take turns to go first, so
     * that the machine's drift favours none of them.
     */
    public List<Cell> cells() {
        List<Cell> cells = new ArrayList<>();
        List<Cap> caps = caps();
        for (int repeat = 0; repeat < repeats; repeat++) {
            for (int i = 0; i < caps.size(); i++) {
                int cap = (i + repeat) % caps.size();
                List<String> rivals = new ArrayList<>(rivals(caps.get(cap)));
                Collections.rotate(rivals, -repeat - cap);
                for (String broker : rivals) {
                    cells.add(new Cell(broker, caps.get(cap), repeat + 1));
                }
            }
        }
        return cells;
    }

    /** Whether a cell must run for the campaign to be whole. */
    public boolean needs(Cell cell) {
        return leastRepeats == null || cell.repeat() <= leastRepeats;
    }

    /** What of the profile was not run, in any of these cells. */
    public Shortfall shortfallIn(List<CellResult> results) {
        return results.stream()
                .flatMap(result -> Stream.ofNullable(result.findings()))
                .map(findings -> findings.setup().shortfall(profile))
                .reduce(Shortfall.NONE, Shortfall::and);
    }

    /** The keys whose values differ in another campaign. */
    public List<String> differences(Campaign other) {
        return WorkFolder.differences(this, other);
    }
}
