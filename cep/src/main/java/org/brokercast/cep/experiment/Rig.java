package org.brokercast.cep.experiment;

import io.netty.buffer.ByteBuf;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.brokercast.cep.node.Channels;
import org.brokercast.cep.node.Cut;
import org.brokercast.cep.node.Event;
import org.brokercast.cep.node.Journal;
import org.brokercast.cep.node.Line;
import org.brokercast.cep.node.NodeMain;
import org.brokercast.cep.node.Shedding;
import org.brokercast.cep.node.Trace;
import org.brokercast.cep.predict.NodeModel;
import org.brokercast.cep.scenario.NodeEntry;
import org.brokercast.cep.scenario.Topology;
import org.brokercast.engine.Bench;
import org.brokercast.engine.broker.process.CappedProcess;
import org.brokercast.engine.cap.Enclosure;
import org.brokercast.engine.mqtt.RunName;
import org.brokercast.model.Countdown;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.recording.SpeedControl;
import org.jspecify.annotations.Nullable;

/** A scenario's nodes at work on a broker, and our connection to them. Closing it stops the nodes that it started. */
public final class Rig implements AutoCloseable {
    static final Duration WARMUP = Duration.ofSeconds(8);

    private static final Duration ANSWER_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration ASK_AGAIN = Duration.ofSeconds(1);
    private static final Duration CHECK_EVERY = Duration.ofMillis(250);
    private static final int WARMUP_ROUNDS = 4;
    private static final double WARMUP_RATE = 2000;

    final Topology scenario;

    private final Bench bench;
    private final List<NodeEntry> nodes;
    private final Channels channels;
    private final Line line;
    private final Map<NodeEntry, CappedProcess> processes = new LinkedHashMap<>();
    private final NodeCaps caps;
    private final RandomGenerator random;
    private volatile boolean stalled;
    private final CutAnswers answers = new CutAnswers();
    private volatile Listener listener = (operator, trace) -> {};

    private Countdown untilCheck = new Countdown(CHECK_EVERY);
    private long ids;

    /** Hears the nodes, on the connection's thread. */
    public interface Listener {
        void traced(String operator, Trace trace);

        default void sunk(String sink) {}
    }

    private Rig(
            Topology scenario,
            List<NodeEntry> nodes,
            List<NodeEntry> local,
            String root,
            SpeedControl speed,
            Bench bench) {
        this.scenario = scenario;
        this.nodes = nodes;
        this.bench = bench;
        this.channels = new Channels(bench.settings().access().topicPrefix() + root);
        this.random = new SplittableRandom(bench.settings().seed());
        List<String> filters = Stream.concat(
                        operators().map(channels::traces),
                        scenario.sinks().stream().map(channels::events))
                .toList();
        this.line = new Line(bench.dialer(), bench.settings().protocol(), filters, this::receive);
        this.caps = new NodeCaps(local, speed);
    }

    /** Starts every node that is not remote, and warms it up with events before it is capped. */
    static Rig whole(
            Topology scenario,
            @Nullable NodeModel model,
            Shedding shedding,
            SpeedControl speed,
            Bench bench,
            Path folder) {
        List<NodeEntry> local = scenario.localNodes();
        String root = scenario.topic() + (local.equals(scenario.nodes()) ? "/" + RunName.random() : "");
        Rig rig = new Rig(scenario, scenario.nodes(), local, root, speed, bench);
        return rig.start(local, model, folder, () -> rig.warmUp(shedding));
    }

    /** Starts one node on the scenario's own topics. It gets no warm-up, whose events would reach real consumers. {@code speed} applies to its cap. */
    public static Rig single(
            Topology scenario,
            NodeEntry node,
            @Nullable NodeModel model,
            SpeedControl speed,
            Listener listener,
            Bench bench,
            Path folder) {
        Rig rig = new Rig(scenario, List.of(node), List.of(node), scenario.topic(), speed, bench);
        rig.listen(listener);
        return rig.start(List.of(node), model, folder, () -> {});
    }

    /** Refuses nodes that could not run here, before anything is started. */
    public static void tryOut(List<NodeEntry> nodes, boolean withModel) {
        if (withModel && nodes.stream().allMatch(node -> node.within() == null)) {
            throw new InputException(Setting.MODEL
                    + " is for a node that sheds to stay 'within' a bound, and none here does. Add that key, or leave out "
                    + Setting.MODEL + ".");
        }
        for (NodeEntry node : nodes) {
            if (node.within() != null && !withModel) {
                throw new InputException("Node " + node.name() + " sheds to stay 'within' a bound, which needs "
                        + Setting.MODEL + ". 'cep run' and 'cep shed' write one.");
            }
            if (node.cpu().limits() && !Enclosure.available()) {
                throw new MachineException("Cannot cap node " + node.name() + ". To run without a cap, add "
                        + Setting.NODE_CPU.at("none") + ". " + Enclosure.remedy());
            }
        }
    }

    private Rig start(List<NodeEntry> local, @Nullable NodeModel model, Path folder, Runnable beforeCaps) {
        try {
            for (NodeEntry node : local) {
                Path log = folder.resolve("node-" + node.name() + ".log");
                processes.put(node, NodeMain.start(scenario, node, channels, model, bench, log));
            }
            cut(Shedding.NONE);
            beforeCaps.run();
            local.stream()
                    .filter(node -> node.cpu().limits())
                    .forEach(node -> caps.apply(
                            Objects.requireNonNull(processes.get(node)),
                            node.cpu(),
                            bench.settings().mostWarmup()));
            return this;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private void warmUp(Shedding shedding) {
        Map<String, Map<Integer, Double>> loads = new TreeMap<>();
        double rate = WARMUP_RATE / scenario.operators().size();
        scenario.operators().forEach(operator -> loads.put(operator.name(), Design.load(operator, rate, 2)));
        Duration time = Collections.min(List.of(WARMUP, bench.settings().mostWarmup()));
        Countdown clock = new Countdown(time);
        LoadPhase phase = new LoadPhase(time.dividedBy(WARMUP_ROUNDS), loads);
        for (int round = 0; round < WARMUP_ROUNDS; round++) {
            cut(shedding, scenario.settle() == null ? Map.of() : loads);
            produce(phase, () -> bench.progress().update("Warming up the nodes", clock.left()));
        }
    }

    private Stream<String> operators() {
        return nodes.stream().flatMap(node -> node.operators().stream());
    }

    private void receive(String topic, ByteBuf payload) {
        String name = topic.substring(topic.lastIndexOf('/') + 1);
        if (scenario.sinks().contains(name)) {
            listener.sunk(name);
            return;
        }
        int answer = Journal.read(payload.nioBuffer(), trace -> listener.traced(name, trace));
        if (answer == Journal.STALL) {
            stalled = true;
        } else {
            answers.heard(name, answer);
        }
    }

    /** Whether a node has seen events held up on their way to it since this was last asked. */
    boolean takeStall() {
        boolean seen = stalled;
        stalled = false;
        return seen;
    }

    SpeedControl speed() {
        return caps.control();
    }

    boolean disturbed() {
        return bench.presence().disturbed();
    }

    void listen(Listener next) {
        listener = next;
    }

    /** Returns when every operator has reported all that it held, and has started afresh. */
    public void cut(Shedding shedding) {
        cut(shedding, Map.of());
    }

    /** The same, where the operators then replay a window of these rates. */
    void cut(Shedding shedding, Map<String, Map<Integer, Double>> replay) {
        Cut cut = new Cut(answers.begin(operators().toList()), shedding, replay);
        Countdown timeout = new Countdown(ANSWER_TIMEOUT);
        do {
            check();
            nodes.stream().filter(answers::missing).forEach(node -> ask(node, cut, timeout));
        } while (!answers.completeWithin(ASK_AGAIN));
    }

    private void ask(NodeEntry node, Cut cut, Countdown timeout) {
        if (timeout.expired()) {
            throw new MachineException(
                    "Node " + node.name() + " did not answer within " + Units.clock(ANSWER_TIMEOUT) + ". "
                            + (node.remote()
                                    ? "Start it with 'cep node' on this scenario and broker, or mend its connection. The same 'cep run' resumes."
                                    : "Raise its cap, and check that the broker allows the topics below "
                                            + channels.root() + "."));
        }
        if (node.remote() && timeout.spent().compareTo(ASK_AGAIN) > 0) {
            bench.progress().update("Waiting for node " + node.name(), timeout.left());
        }
        line.publish(channels.cuts(node.name()), cut.payload());
    }

    /** Returns how many events were due for each operator. {@code now} runs a few times a second. */
    Map<String, Long> produce(LoadPhase phase, Runnable now) {
        Map<String, Long> due = new HashMap<>();
        phase.produce(
                (operator, type) -> {
                    due.merge(operator, 1L, Long::sum);
                    line.publish(channels.events(operator), new Event(type, ids++, Event.nowMicros()).payload());
                },
                random,
                () -> {
                    if (untilCheck.expired()) {
                        untilCheck = new Countdown(CHECK_EVERY);
                        check();
                        now.run();
                    }
                });
        return due;
    }

    /** Waits, and throws if a node or the broker is lost meanwhile. */
    public void idle(Duration time) {
        produce(new LoadPhase(time, Map.of()), () -> {});
    }

    /** The CPU time so far of the node that experiments are about, if it runs here. */
    OptionalDouble cpuMs() {
        return Stream.ofNullable(processes.get(scenario.subject()))
                .mapToDouble(CappedProcess::cpuMs)
                .filter(Double::isFinite)
                .findFirst();
    }

    private void check() {
        bench.presence().look();
        if (line.ended().isDone()) {
            throw bench.dialer()
                    .unusable(bench.broker().death().orElse(line.ended().join()));
        }
        processes
                .values()
                .forEach(process -> process.death().ifPresent(how -> {
                    throw new MachineException(how);
                }));
    }

    @Override
    public void close() {
        try (line) {
            caps.close();
            processes.values().forEach(CappedProcess::close);
        }
    }
}
