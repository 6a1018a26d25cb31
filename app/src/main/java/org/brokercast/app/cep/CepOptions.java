package org.brokercast.app.cep;

import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Supplier;
import org.brokercast.app.console.Console;
import org.brokercast.app.option.BrokerOptions;
import org.brokercast.app.option.CommonOptions;
import org.brokercast.cep.scenario.Topology;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.SpeedControl;
import org.brokercast.model.workload.Profile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a scenario runs. */
final class CepOptions {
    @Option(
            names = "--node-cpu",
            paramLabel = "PERCENT",
            description = "Every node's cap in percent of one core, or none (default: the scenario's).")
    @Nullable
    Cap nodeCap;

    @Option(
            names = "--node-reference",
            paramLabel = "MICROS",
            description =
                    "The reference speed of the nodes' caps, as 'referenceMicros' of an earlier measurement (default: the speed at the start).")
    @Nullable
    Double nodeReference;

    @Mixin
    BrokerOptions broker;

    @Mixin
    CommonOptions common;

    /** Reads a scenario, and refuses the options that have no effect on it. */
    Topology scenario(String name, Console console) {
        Topology written = Topology.read(name);
        Topology scenario = nodeCap == null ? written : written.capped(nodeCap);
        boolean nodeCapped =
                scenario.nodes().stream().anyMatch(node -> node.cpu().limits());
        boolean brokerCapped =
                Objects.requireNonNullElse(broker.cap(), Cap.NONE).limits();
        console.given().refuse(!nodeCapped, "where no node has a cap", "--node-reference");
        console.given().refuse(!brokerCapped, "without a cap on the broker, which --cpu sets", "--reference");
        console.given()
                .refuse(!nodeCapped && !brokerCapped, "where neither a node nor the broker has a cap", "--fixed-quota");
        return scenario;
    }

    /** A shedder works at the edge of its node's cap, and misses its bound when the quota moves under it. */
    SpeedControl nodeSpeed(boolean sheds) {
        return new SpeedControl(broker.fixedQuota || (sheds && nodeReference == null), nodeReference);
    }

    BrokerEntry.Resolved target(Console console) {
        InputException.require(
                broker.driver != Driver.PAHO, "Nodes and producers make their own packets. Leave out --client.");
        return broker.resolveOr("embedded", console);
    }

    /** Checks the broker's options now, and returns how to start it, with its output in {@code folder}. */
    Supplier<Bench> bench(Path folder, Console console) {
        BrokerEntry.Resolved target = target(console);
        return () -> Bench.open(
                target.spec(),
                broker.settings(target, Profile.DEFAULT, common.seed, console),
                Preparation.BARE,
                folder,
                console);
    }

    /** Describes the broker in words. */
    String brokerPhrase(Console console) {
        BrokerEntry.Resolved target = target(console);
        Settings settings = broker.settings(target, Profile.DEFAULT, common.seed, Progress.SILENT);
        return target.spec().name() + " " + settings.cap().phrase() + ", MQTT " + settings.protocol();
    }
}
