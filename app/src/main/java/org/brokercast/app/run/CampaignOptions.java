package org.brokercast.app.run;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.CampaignText;
import org.brokercast.app.campaign.CellSteps;
import org.brokercast.app.campaign.Lineup;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.app.campaign.Source;
import org.brokercast.app.campaign.running.Timetable;
import org.brokercast.app.console.Console;
import org.brokercast.app.console.GivenOptions;
import org.brokercast.app.option.BrokerOptions;
import org.brokercast.app.option.ProfileOptions;
import org.brokercast.app.thesis.ThesisRun;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.model.InputException;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.workload.Profile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of {@code run} that say which campaign it is, and override its keys. */
final class CampaignOptions {
    @Parameters(
            arity = "0..1",
            paramLabel = "CAMPAIGN",
            description = "A campaign's YAML file, or thesis for the datasets and tables of Wurm's thesis.")
    @Nullable
    Path file;

    @Mixin
    BrokerOptions broker;

    @Option(
            names = "--require",
            paramLabel = "RULE",
            description =
                    "What must hold, such as 'p99<100ms' or lost=0. Repeat it for more (default in the quick start: 95 %% of the sessions have no operation slower than 50 ms).")
    List<String> required = new ArrayList<>();

    @CommandLine.ArgGroup(validate = false, heading = "%nFor comparing brokers:%n")
    RivalOptions rivals = new RivalOptions();

    @Option(
            names = "--model",
            paramLabel = "KIND",
            description = "The kind of cost model (default: the better of queue and linear).")
    @Nullable
    ModelKind kind;

    @Option(
            names = "--scale",
            paramLabel = "SHARE",
            description = "Of the thesis campaign's cases, such as 0.2 (default: 1).")
    @Nullable
    Double scale;

    @Mixin
    ProfileOptions profile;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "The same seed gives the same sessions and simulations (default: 1).")
    @Nullable
    Long seed;

    /** The brokers that are named after the first. */
    final List<String> furtherBrokers = new ArrayList<>();

    boolean quickStart() {
        return file == null && furtherBrokers.isEmpty() && broker.caps().size() < 2;
    }

    Timetable timetable(Lineup lineup, @Nullable Duration budget) {
        return new Timetable(
                lineup,
                quickStart()
                        ? QuickStart.search(
                                Requirement.parse(required), lineup.campaign().profile(), budget)
                        : null,
                !rivals.oneAtATime);
    }

    /**
     * @param shared whether shards or workers share the repeats
     * @param out the folder that may hold the campaign's beginning
     */
    Lineup lineup(@Nullable Duration budget, boolean shared, @Nullable Path out, Console console) {
        InputException.require(
                !quickStart() || !rivals.any(),
                "The quick start finds one broker's capacity. To compare brokers, give --broker twice, or name a campaign.");
        InputException.require(
                profile.name != null || !profile.changesMessages(),
                "Here --payload and --qos change the profile that --profile names. Add that option, or write them in the campaign's profile.");

        boolean builtIn = file != null && file.toString().equalsIgnoreCase("thesis") && !Files.isRegularFile(file);
        CampaignText base = builtIn
                ? Documents.readYamlResource(ThesisRun.class, "thesis.yaml", CampaignText.class)
                : file != null
                        ? Documents.readYaml(file, CampaignText.class)
                        : quickStart()
                                ? QuickStart.campaign(broker, budget, console)
                                : Documents.readYamlResource(CampaignOptions.class, "rivals.yaml", CampaignText.class);
        if (scale != null && base.thesis() == null) {
            throw new InputException("--scale applies to the thesis campaign alone, as in 'run thesis --scale 0.2'.");
        }
        List<Cap> caps = broker.caps();
        CampaignText options = new CampaignText(
                broker.name == null
                        ? null
                        : Stream.concat(Stream.of(broker.name), furtherBrokers.stream())
                                .map(name -> BrokerEntry.of(name).fromHere())
                                .toList(),
                caps.isEmpty() ? null : caps,
                rivals.repeats,
                null,
                profile.name == null ? null : new CampaignText.ProfileSource(profile.orElse(Profile.DEFAULT)),
                broker.protocol,
                broker.driver,
                broker.deadline,
                broker.warmup,
                seed,
                rivals.measureOnly ? CellSteps.Recorded.NONE : null,
                kind == null ? null : CellSteps.Train.of(kind, null),
                null,
                rivals.rank(),
                quickStart() ? null : rivals.requirements(required),
                null,
                scale == null ? null : new CellSteps.Thesis(scale));
        CampaignText text = base.overriddenBy(options);
        Campaign begun = !quickStart() && out != null && ResultFolder.holdsCampaign(out)
                ? ResultFolder.open(out).campaign()
                : null;
        text = begun == null ? text : text.resuming(begun, file != null);
        text = shared ? text.withAllRepeats() : text;
        Source source = new Source(builtIn ? null : file, profile.think, broker.keys(), console.environment);
        Lineup asked = Lineup.of(text, source);
        if (caps.stream().anyMatch(cap -> asked.campaign().rivals(cap).isEmpty())) {
            throw new InputException("A broker given by URL cannot be capped from here. Leave out --cpu.");
        }
        refuseUnused(asked, console.given());
        List<Cap> taken = !broker.anyKind()
                ? asked.campaign().cpu().stream().map(broker::ofKind).toList()
                : begun != null
                        ? CapChoice.asBegun(asked, begun)
                        : shared ? asked.campaign().cpu() : CapChoice.forThisMachine(asked, console);
        return taken.equals(asked.campaign().cpu()) ? asked : Lineup.of(text.withCpu(taken), source);
    }

    private static void refuseUnused(Lineup lineup, GivenOptions given) {
        Campaign campaign = lineup.campaign();
        given.refuse(campaign.measuresOnly(), "in a campaign that only measures", "--model");
        given.refuse(
                campaign.thesis() != null,
                "in the thesis campaign, which has no think time and fixed quotas",
                "--think",
                "--reference");
        given.refuse(
                campaign.thesis() != null,
                "in the thesis campaign, which compares no brokers",
                "--check",
                "--one-at-a-time");
        given.refuse(campaign.caps().stream().noneMatch(Cap::limits), "without a cap, which --cpu sets", "--cap");
        given.refuseUnusedSpeed(
                campaign.caps().stream().anyMatch(Cap::limits),
                lineup.brokers().values().stream()
                        .anyMatch(broker -> broker.spec().launched()));
    }
}
