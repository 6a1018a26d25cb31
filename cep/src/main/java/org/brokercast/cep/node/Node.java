package org.brokercast.cep.node;

import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.brokercast.cep.predict.Demand;
import org.brokercast.cep.predict.NodeModel;
import org.brokercast.cep.scenario.NodeEntry;
import org.brokercast.cep.scenario.Operator;
import org.brokercast.cep.scenario.Topology;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Units;
import org.brokercast.model.workload.TopicPattern;
import org.jspecify.annotations.Nullable;

/** The operators of one node at work. */
final class Node {
    private static final long TICK_MS = 100;
    private static final int TICKS_PER_FLUSH = 10;

    private final NodeEntry entry;
    /** Nothing below it is an input, or a wide filter would feed the node its own output. */
    private final String root;

    private final @Nullable Shedder shedder;
    private final List<OperatorInput> operatorInputs = new ArrayList<>();
    /** What to do with a payload: on one of our topics, and on each filter of a user's. */
    private final Map<String, Consumer<ByteBuf>> handlers = new HashMap<>();

    private final List<Map.Entry<Operator.Input, OperatorInput>> routes = new ArrayList<>();
    private final CompletableFuture<Line> line = new CompletableFuture<>();
    private final StallWatch stalls = new StallWatch();
    private @Nullable Cut lastCut;
    private double withinMs;
    private long tickNanos = System.nanoTime();
    private long ticks;

    /** All that a node is told at its start, but for its secrets. */
    record Orders(
            String format,
            int version,
            Topology scenario,
            String node,
            Channels channels,
            Protocol protocol,
            @Nullable NodeModel model,
            long seed) {
        static final String FORMAT = "brokercast-cep-orders";
        static final int VERSION = 1;
    }

    private Node(Orders orders) {
        entry = orders.scenario.node(orders.node);
        root = orders.channels.root() + "/";
        shedder = orders.model == null ? null : new Shedder(orders.model);
        withinMs = scenarioBoundMs();
        SplittableRandom random = new SplittableRandom(orders.seed);
        for (Operator operator : orders.scenario.operatorsOn(entry)) {
            String traces = orders.channels.traces(operator.name());
            OperatorThread thread = new OperatorThread(
                    operator,
                    entry.delay(),
                    new Journal(batch -> send(traces, batch)),
                    (consumer, event) -> send(orders.channels.events(consumer), event.payload()),
                    random.split());
            OperatorInput operatorInput = new OperatorInput(operator, thread, random.split());
            operatorInputs.add(operatorInput);
            Runnable unreadable =
                    () -> thread.journal.add(Trace.dropped(-1, Trace.Fate.UNREADABLE, Event.nowMicros(), 0));
            handlers.put(
                    orders.channels.events(operator.name()),
                    payload -> Event.parse(payload).ifPresentOrElse(event -> take(event, operatorInput), unreadable));
            operator.inputs().forEach(input -> routes.add(Map.entry(input, operatorInput)));
        }
        handlers.put(
                orders.channels.cuts(entry.name()),
                payload -> Cut.parse(payload.nioBuffer()).ifPresent(this::cut));
    }

    /** Runs until the connection is lost, and returns why it was. */
    static String run(Orders orders, Dialer dialer) {
        Node node = new Node(orders);
        Set<String> filters = new LinkedHashSet<>();
        node.routes.forEach(input -> filters.add(input.getKey().topic()));
        filters.addAll(node.handlers.keySet());
        try (Line line = new Line(dialer, orders.protocol, filters, node::receive)) {
            node.line.complete(line);
            node.operatorInputs.forEach(operatorInput -> new Thread(operatorInput.thread, "operator").start());
            Future<?> ticking =
                    dialer.thread().scheduleWithFixedDelay(node::tick, TICK_MS, TICK_MS, TimeUnit.MILLISECONDS);
            String why = line.ended().join();
            ticking.cancel(false);
            return why;
        }
    }

    private void send(String topic, byte[] payload) {
        if (line.isDone()) {
            line.join().publish(topic, payload);
        }
    }

    private void receive(String topic, ByteBuf payload) {
        Consumer<ByteBuf> handler = handlers.get(topic);
        if (handler != null) {
            handler.accept(payload);
            return;
        }
        long now = Event.nowMicros();
        for (Map.Entry<Operator.Input, OperatorInput> input : routes) {
            if (!topic.startsWith(root) && TopicPattern.matches(input.getKey().topic(), topic)) {
                input.getValue().admit(new Event(input.getKey().type(), 0, now), now);
            }
        }
    }

    private void take(Event event, OperatorInput operatorInput) {
        if (stalls.late(operatorInput.receive(event))) {
            operatorInput.thread.journal.answer(Journal.STALL);
        }
    }

    private double scenarioBoundMs() {
        return entry.within() == null ? 0 : Units.toMs(entry.within());
    }

    private void cut(Cut cut) {
        // A cut is sent again while its answer is missing, and a replay must not begin anew for that.
        if (cut.equals(lastCut)) {
            operatorInputs.forEach(operatorInput -> operatorInput.thread.repeat(cut.number()));
            return;
        }
        lastCut = cut;
        withinMs = cut.shedding().withinMs() > 0 ? cut.shedding().withinMs() : scenarioBoundMs();
        operatorInputs.forEach(operatorInput -> operatorInput.reset(cut));
        if (shedder != null) {
            shedder.reset();
        }
    }

    private void tick() {
        double seconds = (System.nanoTime() - tickNanos) / 1e9;
        tickNanos = System.nanoTime();
        stalls.tick(Event.nowMicros());
        if (++ticks % TICKS_PER_FLUSH == 0) {
            operatorInputs.forEach(operatorInput -> operatorInput.thread.journal.flush());
        }
        if (shedder != null && withinMs > 0) {
            List<Demand> offered = new ArrayList<>();
            double backlogMs = 0;
            for (OperatorInput operatorInput : operatorInputs) {
                offered.add(new Demand(operatorInput.patterns, operatorInput.rates(seconds)));
                backlogMs = Math.max(backlogMs, operatorInput.thread.backlogMs());
            }
            List<Demand> kept = shedder.keep(offered, withinMs, backlogMs);
            for (int i = 0; i < operatorInputs.size(); i++) {
                operatorInputs.get(i).allow(kept.get(i).rates());
            }
        }
    }
}
