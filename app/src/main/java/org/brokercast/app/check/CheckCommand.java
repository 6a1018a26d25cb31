package org.brokercast.app.check;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.app.campaign.results.Joined;
import org.brokercast.app.console.Console;
import org.brokercast.app.option.BrokerOptions;
import org.brokercast.app.option.CommonOptions;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.ReportFiles;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.StoredReport;
import org.brokercast.check.play.BrokerUnderCheck;
import org.brokercast.check.result.CheckResult;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.search.AreaChoice;
import org.brokercast.check.search.BehaviourCheck;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Countdown;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description =
                "Tests a broker's behaviour against the MQTT standard, with generated scenarios. Give --broker more than once to compare brokers.",
        footer = {
            "  brokercast check --broker mosquitto --with all --durable",
            "  brokercast check --broker mosquitto --broker embedded --with shared,will",
            "  brokercast check --broker mqtt://localhost:1883 --replay results/qos.json"
        })
public final class CheckCommand implements Callable<Integer>, BrokerOptions.Repeatable {
    /** Stands for no limit, where the user gave the other one. */
    private static final Duration ENDLESS = Duration.ofDays(365);

    static final String RESULT = Joined.CHECK_FILE;

    private final Console console;
    private final List<String> furtherBrokers = new ArrayList<>();

    private boolean interrupted;

    @Mixin
    BrokerOptions broker;

    @Option(
            names = "--with",
            split = ",",
            paramLabel = "AREA",
            description =
                    "What to check beyond the basics: all, or any of shared, options, properties, aliases, flow, expiry, will, keep-alive, bursts, errors and restart.")
    List<String> with = List.of();

    @Option(
            names = "--durable",
            description = "Set the broker up to keep its state, and check that it does so over a restart.")
    boolean durable;

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description =
                    "How long the check of each broker may take, shrinking included (default: 1m, 3m with --with, or none with --scenarios).")
    @Nullable
    Duration budget;

    @Option(
            names = "--scenarios",
            paramLabel = "N",
            description = "The most scenarios (default: 1000, or no limit with --budget or --with).")
    @Nullable
    Integer scenarios;

    @Option(
            names = "--skip",
            split = ",",
            paramLabel = "RULE",
            description = "Rules whose breach is no failure: ${COMPLETION-CANDIDATES}.")
    List<Rule> skipped = List.of();

    @Option(
            names = "--max-qos",
            paramLabel = "QOS",
            description = "The highest QoS in the scenarios (default: the highest that the broker allows).")
    @Nullable
    Integer maxQos;

    @Option(names = "--replay", paramLabel = "FILE", description = "Play this stored counterexample instead.")
    @Nullable
    Path replay;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description =
                    "A new or empty folder for report.html, check.json, junit.xml, the counterexamples and the broker's log.")
    @Nullable
    Path out;

    @Mixin
    CommonOptions common;

    public CheckCommand(Console console) {
        this.console = console;
    }

    @Override
    public void addBroker(String name) {
        furtherBrokers.add(name);
    }

    @Override
    public Integer call() {
        Counterexample stored = replay == null ? null : Counterexample.read(replay);
        checkOptions(stored);
        AreaChoice areas = AreaChoice.NONE
                .and(stored != null ? stored.areas() : with)
                .and(durable ? List.of("restart") : List.of());
        List<BrokerEntry.Resolved> targets = resolve(areas);

        Path folder = console.destinations.folderOrDated(out, "check");
        List<CheckResult> results = new ArrayList<>();
        for (int i = 0; i < targets.size() && !interrupted; i++) {
            String name = (i + 1) + "-"
                    + StringUtils.left(targets.get(i).spec().name().replaceAll("[^\\w.]+", "-"), 40);
            results.add(check(targets.get(i), targets.size() == 1 ? folder : folder.resolve(name), areas, stored));
            // What is known is saved after each broker, in case the next one cannot be started.
            Report known = report(results, targets.size());
            ReportFiles.write(StoredReport.saved(known, folder), folder);
            ObjectNode document = (ObjectNode) Documents.toTree(known.json());
            ReportFiles.writeJson(
                    folder.resolve(RESULT), document.set("warnings", Documents.toTree(console.warnings())));
        }
        String seed =
                stored == null ? " This was --seed " + common.seed + ", and another seed gives other scenarios." : "";
        Report report = report(results, targets.size())
                .with(Section.plain("The results are in the folder " + folder + "." + seed))
                .then(next(results, folder));
        return console.deliver(report, common.json, folder);
    }

    private Report report(List<CheckResult> results, int brokers) {
        return new CheckReport(results, brokers, common.seed)
                .report(console)
                .ended(interrupted ? Report.Ending.INTERRUPTED : Report.Ending.WHOLE);
    }

    private String next(List<CheckResult> results, Path folder) {
        if (results.stream().anyMatch(result -> result.verdict() == Verdict.FAILS)) {
            return "open " + folder.resolve(ReportFiles.PAGE)
                    + " in a browser. Each fault has a .md file there to file upstream, and a .py script that shows it.";
        }
        if (results.stream().anyMatch(result -> result.refusal().isPresent())) {
            return "with topics that the broker allows in place of LEVELS, run: "
                    + console.again("--topic-prefix LEVELS", "--topic-prefix");
        }
        return results.stream().allMatch(result -> result.verdict() == Verdict.HOLDS)
                        && with.isEmpty()
                        && replay == null
                ? "to check more of the standard, run: " + console.again("--with all")
                : "for a longer check, run: " + console.again("--budget 10m", "--budget", "--scenarios", "--replay");
    }

    private void checkOptions(@Nullable Counterexample stored) {
        if (stored != null
                && (!with.isEmpty()
                        || budget != null
                        || scenarios != null
                        || maxQos != null
                        || (broker.protocol != null && broker.protocol != stored.protocol()))) {
            throw new InputException("A replay plays one scenario, on MQTT " + stored.protocol()
                    + ". Leave out --with, --budget, --scenarios, --max-qos and --protocol.");
        }
        if (broker.driver == Driver.PAHO || (scenarios != null && scenarios < 1)) {
            throw new InputException(
                    "check makes its own packets, so it takes no --client; and --scenarios must be at least 1.");
        }
        console.given().refuse(stored != null, "on a replay, which generates no scenario", "--seed");
        console.given()
                .refuse(
                        !Objects.requireNonNullElse(broker.cap(), Cap.NONE).limits(),
                        "on a check without a cap, which --cpu sets",
                        "--warmup",
                        "--fixed-quota",
                        "--reference");
        if (maxQos != null && (maxQos < 0 || maxQos > 2)) {
            throw new InputException("--max-qos must be 0, 1 or 2.");
        }
    }

    /** Every broker is resolved before the first is started, so that a slip in the last one costs no time. */
    private List<BrokerEntry.Resolved> resolve(AreaChoice areas) {

        Map<String, Object> keys = broker.keys();
        keys.putAll(areas.brokerKeys());
        if (durable) {
            keys.put("durable", true);
        }
        return Stream.concat(Stream.of(broker.name()), furtherBrokers.stream())
                .map(name -> BrokerEntry.resolve(name, keys, console.environment))
                .toList();
    }

    private CheckResult check(
            BrokerEntry.Resolved target, Path folder, AreaChoice areas, @Nullable Counterexample stored) {
        Countdown start = new Countdown(Duration.ZERO);
        Settings asked = broker.settings(target, Profile.DEFAULT, common.seed, console);
        Protocol protocol = stored != null ? stored.protocol() : broker.protocol;
        Settings settings = asked.withProtocol(Objects.requireNonNullElse(protocol, Protocol.V311))
                .withDeadline(Objects.requireNonNullElse(broker.deadline, BrokerUnderCheck.usualDeadline(asked.cap())));
        try (BrokerUnderCheck checked =
                new BrokerUnderCheck(target.spec(), settings, protocol == null, folder, console)) {
            BehaviourCheck check = new BehaviourCheck(
                    checked,
                    skipped,
                    console,
                    found -> console.note("Rule " + found.rule() + " is broken: " + found.save(folder)));
            checked.limitQos(Objects.requireNonNullElse(maxQos, 2));
            checked.askVersion();
            try {
                return stored != null ? check.replay(stored, CheckReport::remedy) : search(check, areas, start.spent());
            } catch (CancellationException e) {
                interrupted = true;
                return check.interrupted();
            }
        }
    }

    /**
     * The broker's start counts towards the budget, but for no more than a quarter, since a warm-up can outlast all of it. A
     * twentieth is kept for starting and ending this process.
     */
    private CheckResult search(BehaviourCheck check, AreaChoice areas, Duration starting) {
        Duration time = budget != null ? budget : scenarios != null ? ENDLESS : areas.usualBudget();
        int most = scenarios != null ? scenarios : budget != null ? Integer.MAX_VALUE : areas.usualScenarios();
        Duration kept = Collections.min(List.of(starting, time.dividedBy(4))).plus(time.dividedBy(20));
        return check.with(areas).search(most, time.minus(kept), common.seed);
    }
}
