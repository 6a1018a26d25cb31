package org.brokercast.app.campaign;

import com.fasterxml.jackson.annotation.JsonCreator;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.workload.Profile;
import org.jspecify.annotations.Nullable;

/** A campaign as its file, or the command line, gives it. Every key but {@code brokers} may be absent. */
@RecordBuilder
public record CampaignText(
        @Nullable List<BrokerEntry> brokers,
        @Nullable List<Cap> cpu,
        @Nullable Integer repeats,
        @Nullable Integer leastRepeats,
        @Nullable ProfileSource profile,
        @Nullable Protocol protocol,
        @Nullable Driver client,
        @Nullable Duration deadline,
        @Nullable Duration warmup,
        @Nullable Long seed,
        CellSteps.@Nullable Recorded record,
        CellSteps.@Nullable Train train,
        CellSteps.@Nullable Forecasts forecast,
        CellSteps.@Nullable RankText rank,
        @Nullable List<RequirementEntry> requirements,
        CellSteps.@Nullable Verify verify,
        CellSteps.@Nullable Thesis thesis)
        implements CampaignTextBuilder.With {
    private static final int MOST_ITEMS = 32;
    private static final int MOST_REPEATS = 1000;
    private static final int REPEATS = 5;
    private static final int LEAST_REPEATS = 3;
    private static final Duration LONGEST_RANKED = Duration.ofSeconds(60);
    private static final Duration LONGEST_MEASURING_ONLY = Duration.ofSeconds(30);
    private static final int RANK_CLIENTS = 20;
    private static final Duration THESIS_DEADLINE = Duration.ofSeconds(60);
    private static final CellSteps.Recorded THESIS_PLAN = new CellSteps.Recorded("thesis", null, null);

    /** A profile that is written out, or the name of a built-in one or of a file. */
    public static final class ProfileSource {
        private final Function<Path, Profile> inFolder;

        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        public ProfileSource(Profile profile) {
            inFolder = folder -> profile.in(folder).withSessions().scalable();
        }

        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        ProfileSource(String name) {
            inFolder = folder -> Profile.named(name, folder);
        }
    }

    /** Checks the whole, fills in the defaults, and starts nothing. The source names the place of a fault. */
    Campaign complete(Source source, List<BrokerEntry> shown, Protocol spokenByAll) {
        Profile usage = source.at(
                "/profile", () -> profile == null ? Profile.DEFAULT : profile.inFolder.apply(source.folder()));
        Campaign campaign =
                new Campaign(
                        shown,
                        source.at(
                                "/cpu",
                                () -> CellSteps.items(
                                                cpu == null || cpu.isEmpty() ? List.of(Cap.NONE) : cpu,
                                                "cpu",
                                                MOST_ITEMS)
                                        .stream()
                                        .distinct()
                                        .toList()),
                        source.at("/repeats", this::checkedRepeats),
                        source.at("/leastRepeats", () -> checkedLeastRepeats(shown.size())),
                        source.think() == null ? usage : usage.withThink(source.think()),
                        Objects.requireNonNullElse(protocol, thesis == null ? spokenByAll : Protocol.V311),
                        Objects.requireNonNullElse(client, Driver.NETTY),
                        source.at(
                                "/deadline",
                                () -> CellSteps.positive(
                                        Objects.requireNonNullElse(
                                                deadline, thesis == null ? Defaults.DEADLINE : THESIS_DEADLINE),
                                        "deadline")),
                        Objects.requireNonNullElse(warmup, Settings.MOST_WARMUP),
                        Objects.requireNonNullElse(seed, 1L),
                        Objects.requireNonNullElse(record, thesis == null ? CellSteps.Recorded.USUAL : THESIS_PLAN),
                        Objects.requireNonNullElse(
                                train, CellSteps.Train.of(null, thesis == null ? null : thesis.trainingBudget())),
                        forecasts(),
                        (source.file() == null && rank == null) || thesis != null
                                ? null
                                : source.at("/requirements", () -> ranking(usage)),
                        source.at("/requirements", this::required),
                        Objects.requireNonNullElse(verify, CellSteps.Verify.of(null, null, null, null)),
                        thesis);
        if (thesis != null) {
            source.at("/thesis", () -> onlyDatasets(campaign));
        }
        campaign.check(source);
        return campaign;
    }

    List<BrokerEntry> entries() {
        if (brokers == null || brokers.isEmpty()) {
            throw new InputException("a campaign needs brokers, such as brokers: [mosquitto, embedded].");
        }
        return CellSteps.items(brokers, "brokers", MOST_ITEMS).stream()
                .map(entry -> thesis == null ? entry : entry.withOwnDefaults())
                .toList();
    }

    private Campaign onlyDatasets(Campaign campaign) {
        boolean usual = campaign.record().equals(THESIS_PLAN)
                && campaign.forecast().equals(CellSteps.Forecasts.of(null, null, null, null))
                && campaign.verify().equals(CellSteps.Verify.of(null, null, null, null));
        if (!usual
                || rank != null
                || campaign.train().model() != null
                || !campaign.requirements().isEmpty()) {
            throw new InputException(
                    "a thesis campaign runs the thesis's plan and all of its models. Leave out record, forecast, rank, requirements, verify and the choice of a model.");
        }
        return campaign;
    }

    private int checkedRepeats() {
        int wanted = Objects.requireNonNullElse(repeats, thesis == null ? REPEATS : 1);
        if (wanted < 1 || wanted > MOST_REPEATS) {
            throw new InputException("repeats must lie between 1 and " + MOST_REPEATS + ".");
        }
        return wanted;
    }

    /** A user who names a number of repeats gets them all, and so does one broker, whose ranking is never open. */
    private @Nullable Integer checkedLeastRepeats(int rivals) {
        InputException.require(
                leastRepeats == null || (leastRepeats >= 1 && leastRepeats <= checkedRepeats()),
                "leastRepeats must lie between 1 and repeats.");
        return leastRepeats == null && repeats == null && thesis == null && rivals > 1
                ? Integer.valueOf(LEAST_REPEATS)
                : leastRepeats;
    }

    private CellSteps.Forecasts forecasts() {
        return Objects.requireNonNullElse(forecast, CellSteps.Forecasts.of(null, null, null, null));
    }

    private List<RequirementEntry> required() {
        return CellSteps.items(Objects.requireNonNullElse(requirements, List.of()), "requirements", MOST_ITEMS).stream()
                .flatMap(RequirementEntry::split)
                .toList();
    }

    /** The load and the threshold that the user cares about most are the best guess. */
    private CellSteps.Rank ranking(Profile usage) {
        CellSteps.RankText given = Objects.requireNonNullElse(rank, CellSteps.RankText.NONE);
        boolean measuresOnly = CellSteps.Recorded.NONE.equals(record);
        Optional<RequirementEntry> first = required().stream().findFirst();
        Optional<RequirementEntry> ofSessions = required().stream()
                .filter(entry -> entry.within() != null && entry.group() == null && entry.operation() == null)
                .findFirst();
        return new CellSteps.Rank(
                Optional.ofNullable(given.clients())
                        .or(() -> first.map(RequirementEntry::clients))
                        .or(() -> forecasts().clients().stream().findFirst())
                        .orElse(Math.max(RANK_CLIENTS, usage.leastClients())),
                Optional.ofNullable(given.within())
                        .or(() -> first.map(RequirementEntry::within))
                        .or(() -> forecasts().within().stream().findFirst())
                        .orElse(Duration.ofMillis(50)),
                Optional.ofNullable(given.probability())
                        .or(() -> ofSessions.map(RequirementEntry::probability))
                        .orElse(Defaults.PROBABILITY),
                Objects.requireNonNullElse(given.duration(), Duration.ofSeconds(measuresOnly ? 10 : 30)),
                given.duration() == null && given.longest() == null
                        ? measuresOnly ? LONGEST_MEASURING_ONLY : LONGEST_RANKED
                        : given.longest());
    }

    /** For shards, of which none sees whether a ranking is open. */
    public CampaignText withAllRepeats() {
        return withRepeats(Objects.requireNonNullElseGet(repeats, this::checkedRepeats));
    }

    /**
     * For resuming a campaign that was begun under other defaults. Its repeats and the length of its ranked case apply where
     * this text names none, and so does its profile where there is no file that could have named one.
     */
    public CampaignText resuming(Campaign begun, boolean hasFile) {
        CellSteps.Rank ranked = begun.rank();
        CellSteps.RankText given = Objects.requireNonNullElse(rank, CellSteps.RankText.NONE);
        return with(text -> {
            if (repeats == null && leastRepeats == null) {
                text.repeats(begun.repeats()).leastRepeats(begun.leastRepeats());
            }
            if (ranked != null && thesis == null && given.duration() == null && given.longest() == null) {
                text.rank(new CellSteps.RankText(
                        given.clients(), given.within(), given.probability(), ranked.duration(), ranked.longest()));
            }
            if (profile == null && !hasFile) {
                text.profile(new ProfileSource(begun.profile()));
            }
        });
    }

    /** This text, with the keys that the command line can set taken from {@code options} where it has them. */
    public CampaignText overriddenBy(CampaignText options) {
        CellSteps.Train training = options.train == null || train == null
                ? either(options.train, train)
                : new CellSteps.Train(options.train.model(), train.budget());
        CellSteps.RankText ranked = options.rank == null || rank == null
                ? either(options.rank, rank)
                : new CellSteps.RankText(
                        either(options.rank.clients(), rank.clients()),
                        rank.within(),
                        rank.probability(),
                        either(options.rank.duration(), rank.duration()),
                        options.rank.duration() == null ? rank.longest() : null);
        return new CampaignText(
                either(options.brokers, brokers),
                either(options.cpu, cpu),
                either(options.repeats, repeats),
                options.repeats == null ? leastRepeats : null,
                either(options.profile, profile),
                either(options.protocol, protocol),
                either(options.client, client),
                either(options.deadline, deadline),
                either(options.warmup, warmup),
                either(options.seed, seed),
                either(options.record, record),
                training,
                forecast,
                ranked,
                either(options.requirements, requirements),
                verify,
                either(options.thesis, thesis));
    }

    private static <T> @Nullable T either(@Nullable T first, @Nullable T second) {
        return first != null ? first : second;
    }
}
