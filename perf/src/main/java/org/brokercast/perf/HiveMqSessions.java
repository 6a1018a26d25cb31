package org.brokercast.perf;

import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5AsyncClient;
import com.hivemq.client.mqtt.mqtt5.Mqtt5Client;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.model.Countdown;
import org.brokercast.model.lifecycle.Efsm;
import org.brokercast.model.session.Step;
import org.brokercast.model.workload.Group;

/** One client that runs a group's sessions on the HiveMQ MQTT client, and tidies up after each as the recorder does. It logs nothing. */
final class HiveMqSessions {
    private static final long EXPIRY_SECONDS = 3600;

    private final Mqtt5AsyncClient client;
    private final Group group;
    private final Random random;
    private final Countdown time;
    private final CompletableFuture<Long> done = new CompletableFuture<>();
    private final Deque<Step> steps = new ArrayDeque<>();
    private int left;
    private long operations;

    private HiveMqSessions(Endpoint broker, Group group, int number, Countdown time) {
        this.client = Mqtt5Client.builder()
                .identifier("h" + number)
                .serverHost(broker.host())
                .serverPort(broker.port())
                .buildAsync();
        this.group = group;
        this.random = new Random(number);
        this.time = time;
        client.publishes(MqttGlobalPublishFilter.ALL, message -> {});
    }

    /** Returns how many operations all clients ran. */
    static long run(Endpoint broker, Group group, int clients, Duration length) {
        Countdown time = new Countdown(length);
        List<HiveMqSessions> all = IntStream.range(0, clients)
                .mapToObj(number -> new HiveMqSessions(broker, group, number, time))
                .toList();
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        all.forEach(one -> one.next(timer));
        try {
            return all.stream().mapToLong(one -> one.done.join()).sum();
        } finally {
            timer.shutdown();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure completes 'done'.
    private void next(ScheduledExecutorService timer) {
        if (steps.isEmpty()) {
            if (time.expired()) {
                done.complete(operations);
                return;
            }
            Efsm state = new Efsm(group);
            steps.addAll(state.walk(random::nextDouble).steps());
            state.tidying().forEach(operation -> steps.add(Step.immediate(operation)));
            left = group.length();
        }
        Step step = steps.remove();
        timer.schedule(
                () -> send(step).whenComplete((answer, failure) -> {
                    operations++;
                    left--;
                    if (failure == null) {
                        next(timer);
                    } else {
                        done.completeExceptionally(failure);
                    }
                }),
                Math.round(step.thinkMs() * 1000),
                TimeUnit.MICROSECONDS);
    }

    private CompletableFuture<?> send(Step step) {
        String topic = "h/" + step.topic();
        return switch (step.operation()) {
            case CONNECT ->
                client.connectWith()
                        .cleanStart(left == group.length() || left <= 0)
                        .sessionExpiryInterval(left <= 0 ? 0 : EXPIRY_SECONDS)
                        .send();
            case SUBSCRIBE ->
                client.subscribeWith()
                        .topicFilter(topic)
                        .qos(MqttQos.AT_LEAST_ONCE)
                        .send();
            case PUBLISH ->
                client.publishWith()
                        .topic(topic)
                        .qos(MqttQos.AT_LEAST_ONCE)
                        .payload(new byte[step.payloadBytes()])
                        .send();
            case UNSUBSCRIBE -> client.unsubscribeWith().topicFilter(topic).send();
            case DISCONNECT -> client.disconnect();
        };
    }
}
