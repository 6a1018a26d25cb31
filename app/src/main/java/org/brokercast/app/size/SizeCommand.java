package org.brokercast.app.size;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.doctor.Diagnosis;
import org.brokercast.app.live.LatencyLog;
import org.brokercast.app.live.Live;
import org.brokercast.app.live.LiveOptions;
import org.brokercast.app.option.BrokerOptions;
import org.brokercast.app.option.CommonOptions;
import org.brokercast.app.option.ProfileOptions;
import org.brokercast.app.option.RequirementOptions;
import org.brokercast.app.option.ShareConverter;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.ReportFiles;
import org.brokercast.bench.size.SizeRecorder;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.model.Budget;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.document.Documents;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.SizeQuestion;
import org.brokercast.model.recording.SizeRecording;
import org.brokercast.model.recording.SpeedControl;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.forecast.OtherMachine;
import org.brokercast.smc.forecast.Sizer;
import org.brokercast.smc.forecast.Sizing;
import org.brokercast.smc.stats.Claim;
import org.brokercast.smc.train.SizeTraining;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "size",
        description =
                "Tells how much CPU and memory a fleet needs, by measuring a small part of it on a tenth of a core.",
        footer = {
            "  brokercast size --broker mosquitto --profile fleet.yaml --clients 200000 --require 'p99<50ms' --out fleet",
            "  brokercast size fleet/model.json --clients 500000 --qos 2"
        })
public final class SizeCommand extends Subcommand {
    private static final String MODEL = "model.json";
    private static final String PROFILE = "profile.yaml";
    private static final Duration DEADLINE = Duration.ofSeconds(5);

    /** The time that is kept for the answer, out of the budget. */
    private static final Duration ANSWERING = Duration.ofSeconds(8);

    private static final Set<String> MEASURING_OPTIONS =
            Set.of("--budget", "--max-cpu", "--max-clients", "--prometheus");

    /** The options that say the same to {@code load}. */
    private static final String SHARED_OPTIONS =
            "--(broker(-config|-defaults)?|memory|protocol|network|accept-eula|username(-env)?|password-(env|file)|logins|topic-prefix|tls)";

    @Parameters(
            arity = "0..1",
            paramLabel = "MODEL",
            description = "Answer from this model, or from the folder of an earlier --out, without a broker.")
    @Nullable
    Path model;

    @Option(
            names = "--clients",
            paramLabel = "N",
            description =
                    "The clients of all the profile's groups together (default: the model's, or the sum of the counts).")
    @Nullable
    Integer clients;

    @Option(
            names = "--within",
            paramLabel = "TIME",
            description = "How long a message may take (default: the model's).")
    @Nullable
    Duration within;

    @Option(
            names = "--probability",
            converter = ShareConverter.class,
            paramLabel = "P",
            description = "The share of messages that must be so quick (default: the model's, or 0.95).")
    @Nullable
    Double probability;

    @Option(names = "--budget", paramLabel = "TIME", description = "How long to measure the broker (default: 10m).")
    Duration budget = Defaults.SIZE_BUDGET;

    @Option(
            names = "--max-cpu",
            paramLabel = "PERCENT",
            description = "The largest cap to record under, or none where this machine cannot cap (default: 10).")
    Cap maxCpu = new Cap(Defaults.SIZE_CPU_PERCENT);

    @Option(
            names = "--max-clients",
            paramLabel = "N",
            description = "The most connections to hold while recording (default: 10000).")
    int maxClients = Defaults.SIZE_CLIENTS;

    @Option(
            names = "--outage",
            paramLabel = "TIME",
            description = "For how long all devices may be away, while their sessions and buffers fill (default: 5m).")
    Duration outage = Defaults.OUTAGE;

    @Option(
            names = "--machine",
            paramLabel = "FILE",
            description = "Answer for another machine, on which 'brokercast doctor --json' wrote this file.")
    @Nullable
    Path machine;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "A new or empty folder for the recording, the model and a report.")
    @Nullable
    Path out;

    @Mixin
    ProfileOptions profile;

    @Mixin
    RequirementOptions scope;

    @Mixin
    BrokerOptions broker;

    @Mixin
    LiveOptions watching;

    @Mixin
    CommonOptions common;

    @CommandLine.Spec
    @Nullable
    CommandSpec spec;

    private Optional<Diagnosis> otherMachine = Optional.empty();

    @Override
    public Integer call() {
        InputException.require(
                (model == null) != (broker.name == null),
                "Give either a broker to measure, as with --broker mosquitto, or the model of an earlier run.");
        InputException.require(
                broker.cap == null,
                "'size' finds the CPU itself. To bound the cap that it records under, use --max-cpu.");
        otherMachine = Optional.ofNullable(machine).map(Diagnosis::read);
        return model == null ? measure() : ask(Files.isDirectory(model) ? model.resolve(MODEL) : model);
    }

    private int ask(Path file) {
        console.given()
                .refuse(
                        name -> MEASURING_OPTIONS.contains(name) || (BrokerOptions.has(name) && !name.equals("--tls")),
                        "on the answer of a model, since no broker is started. To measure again, give --broker in place of the model.");
        Forecaster stored = Forecaster.read(file);
        profile.requireKnownTo(stored);
        Forecaster forecaster = broker.tls() ? stored.overTls() : stored;
        Profile fleet = profile.simulatedOrElse(forecaster.profile());
        SizeQuestion question = question(
                fleet, forecaster.fleetCosts().map(costs -> costs.recorded().question()));
        if (out != null) {
            console.destinations.folder(out);
        }
        return answer(forecaster, fleet, question, Budget.unlimited());
    }

    private int measure() {
        InputException.require(
                profile.name != null,
                "Say what the fleet does, with --profile and a file or a built-in name such as telemetry.");
        InputException.require(
                broker.driver != Driver.PAHO, "'size' runs on Brokercast's own client. Leave out --client paho.");
        console.given()
                .refuse(
                        "--cpu-period"::equals,
                        "on a size, which is for the usual period of 100 ms. Try another period with 'load'.");
        console.given()
                .refuse(
                        name -> name.equals("--cap") || (name.equals("--max-cpu") && maxCpu.even()),
                        "on the kind of a size, which is a quota, as a container's limit is. Try an even cap with 'load'.");
        Profile fleet = profile.simulatedOrElse(Profile.DEFAULT);
        SizeQuestion question = question(fleet, Optional.empty());
        BrokerEntry.Resolved resolved = broker.resolve(console);
        InputException.require(
                resolved.spec().launched(),
                "'size' must see the broker's CPU time and memory, so it has to start the broker itself. Use mosquitto, embedded, docker:NAME or a .yaml file in place of the URL.");
        if (maxCpu.limits() && !resolved.spec().cappable()) {
            throw new MachineException(
                    "This machine cannot cap the broker. Run as root or in a systemd user session, or add --max-cpu none.");
        }
        if (broker.reference != null) {
            console.remark(
                    "'size' leaves out --reference, since it learns what work costs on this machine. To answer for another, give --machine.");
        }
        Settings settings = broker.settings(resolved, fleet.steady(), common.seed, console)
                .withSpeed(new SpeedControl(broker.fixedQuota, null))
                .withCap(maxCpu)
                .withDeadline(Objects.requireNonNullElse(broker.deadline, DEADLINE));
        Budget time = console.budget(budget);
        Path folder = console.destinations.folderOrScratch(out, "size");
        Optional<SizeRecording> recording;
        try (Live live = watching.open(console);
                LatencyLog log = live.logging(out)) {
            recording = SizeRecorder.record(
                    resolved.spec(),
                    settings,
                    fleet,
                    question,
                    maxClients,
                    time.atMost(time.left().minus(ANSWERING)),
                    folder,
                    console,
                    log);
        }
        if (recording.isEmpty()) {
            return console.noAnswer(time);
        }
        if (out != null) {
            Documents.write(out.resolve(SizeRecording.FILE), recording.get());
        }
        StoredModel learned = SizeTraining.train(
                recording.get(),
                String.valueOf(folder.toAbsolutePath().normalize().getFileName()));
        if (out != null) {
            Documents.write(out.resolve(MODEL), learned);
        }
        return answer(Forecaster.of(learned), fleet, question, time);
    }

    private SizeQuestion question(Profile fleet, Optional<SizeQuestion> earlier) {
        boolean counted = fleet.groups().stream().allMatch(group -> group.count() > 0);
        int count = Optional.ofNullable(clients)
                .or(() -> earlier.map(SizeQuestion::clients))
                .or(() -> counted ? Optional.of(Roster.scaled(fleet, 1).clients()) : Optional.empty())
                .orElseThrow(() -> new InputException("Say how many clients the fleet has, as with --clients 200000."));
        InputException.require(
                count >= 1 && count <= Profile.MAX_LOAD_CLIENTS,
                "--clients must lie between 1 and " + Profile.MAX_LOAD_CLIENTS + ".");
        fleet.check(Math.min(count, Profile.MAX_CLIENTS));
        List<Requirement> rules = scope.written(within, probability);
        Requirement.Percentile rule = RequirementOptions.only(
                rules.isEmpty() ? List.of(longForm(fleet, earlier.map(SizeQuestion::rule))) : rules, fleet);
        return new SizeQuestion(count, rule.limitMs(), rule.share(), rule.scope(), loadOptions(earlier));
    }

    /** What is left out is that of an earlier question. Unless it names an operation, it is about the publishes. */
    private Requirement.Percentile longForm(Profile fleet, Optional<Requirement.Percentile> earlier) {
        double withinMs = Optional.ofNullable(within)
                .map(Units::toMs)
                .or(() -> earlier.map(Requirement.Percentile::limitMs))
                .orElseThrow(() -> new InputException(
                        "Say how long a message may take, as with --require 'p99<50ms' or --within 50ms."));
        double share = Optional.ofNullable(probability)
                .or(() -> earlier.map(Requirement.Percentile::share))
                .orElse(Defaults.PROBABILITY);
        Scope asked = scope.scope();
        Scope publishes = new Scope(asked.group(), Operation.PUBLISH);
        Scope about = earlier.filter(any -> asked.equals(Scope.SESSIONS) && profile.name == null)
                .map(Requirement.Percentile::scope)
                .orElse(
                        asked.operation() == null && fleet.groups().stream().anyMatch(publishes::occursIn)
                                ? publishes
                                : asked);
        return Requirement.Percentile.of(about, Claim.checkRequired(share), withinMs);
    }

    /** The profile's name comes last, so that a later question can put another in its place. */
    private List<String> loadOptions(Optional<SizeQuestion> earlier) {
        List<String> words =
                new ArrayList<>(earlier.map(SizeQuestion::loadOptions).orElse(List.of()));
        String named = words.isEmpty() ? null : words.remove(words.size() - 1);
        words.remove("--profile");
        for (OptionSpec option :
                Objects.requireNonNull(spec).commandLine().getParseResult().matchedOptions()) {
            if (option.longestName().matches(SHARED_OPTIONS) && !words.contains(option.longestName())) {
                words.add(option.longestName());
                words.addAll(option.arity().max() == 0 ? List.of() : option.originalStringValues());
            }
        }
        words.addAll(words.contains("--broker") ? List.of() : List.of("--broker", "BROKER"));
        named = profile.overrides() ? null : profile.name != null ? profile.name : named;
        words.addAll(List.of(
                "--profile",
                named != null ? named : out != null ? out.resolve(PROFILE).toString() : "PROFILE"));
        return words;
    }

    private int answer(Forecaster measured, Profile fleet, SizeQuestion question, Budget time) {
        Optional<OtherMachine> there = otherMachine.map(
                other -> other.against(measured.stored().origin().setup()));
        Forecaster forecaster = there.map(measured::on).orElse(measured);
        console.update("Simulating", ANSWERING);
        Sizer sizer = new Sizer(forecaster, fleet, question.clients(), question.rule(), common.seed);
        Sizing sizing = sizer.size(outage, console);
        if (fleet.groups().stream().anyMatch(group -> group.setup().connection().readRate() != null)) {
            console.warn(
                    "The answer is for subscribers that keep up, and so leaves out the profile's readRate. A slow consumer's backlog takes more memory, up to the broker's queue limit. Try it with 'load'.");
        }
        SizedFleet sized = SizedFleet.of(forecaster, there, fleet, question, sizing);
        Report report = new SizeDocument(
                        sized,
                        new SizeAssumptions(sized, forecaster).sentences(),
                        Confirmation.of(sized, sizer),
                        out == null ? List.of() : SizeDocument.curve(sized, sizer),
                        console.notices())
                .report()
                .within(time);
        if (out != null) {
            Documents.writeText(out.resolve(PROFILE), Documents.toYaml(fleet));
            ReportFiles.writeJson(out.resolve(SizeDocument.FILE), report.json());
        }
        return console.deliver(report, common.json, out);
    }
}
