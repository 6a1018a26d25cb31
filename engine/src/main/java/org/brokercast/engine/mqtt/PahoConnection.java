package org.brokercast.engine.mqtt;

import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import org.brokercast.model.MachineException;
import org.brokercast.model.session.Answer;
import org.eclipse.paho.mqttv5.client.IMqttToken;
import org.eclipse.paho.mqttv5.client.MqttActionListener;
import org.eclipse.paho.mqttv5.client.MqttAsyncClient;
import org.eclipse.paho.mqttv5.client.MqttCallback;
import org.eclipse.paho.mqttv5.client.MqttClientException;
import org.eclipse.paho.mqttv5.client.MqttConnectionOptions;
import org.eclipse.paho.mqttv5.client.MqttDisconnectResponse;
import org.eclipse.paho.mqttv5.client.persist.MemoryPersistence;
import org.eclipse.paho.mqttv5.common.MqttException;
import org.eclipse.paho.mqttv5.common.MqttMessage;
import org.eclipse.paho.mqttv5.common.packet.MqttProperties;

/**
 * A connection through Paho. Paho blocks its callers and calls back on threads of its own, so whatever blocks goes to
 * a pool, and whatever it reports comes back to the client's thread. Each connection has a new Paho client, because its
 * topic aliases do not survive a reconnect.
 */
public final class PahoConnection implements Connection, MqttCallback {
    private static final long DISCONNECT_PATIENCE_MS = 60_000;
    private static final int HANDSHAKE_TRIES = 5;

    private final ConnectRequest request;
    private final Listener listener;
    private final Executor loop;
    private final Executor pool;
    private final MqttAsyncClient client;
    private boolean over;
    private boolean leaving;

    private interface Call {
        void run() throws MqttException;
    }

    PahoConnection(Transport transport, ConnectRequest request, Listener listener, Executor loop, Executor pool) {
        this.request = request;
        this.listener = listener;
        this.loop = loop;
        this.pool = pool;
        String url = transport
                .endpoint()
                .uri()
                .toString()
                .replaceFirst("^mqtts:", "ssl:")
                .replaceFirst("^mqtt:", "tcp:");
        try {
            client = new MqttAsyncClient(url, request.device().clientId(), new MemoryPersistence());
        } catch (MqttException e) {
            throw new MachineException("Paho cannot make a client: " + e, e);
        }
    }

    void open(Transport transport) {
        MqttConnectionOptions options = new MqttConnectionOptions();
        options.setCleanStart(request.clean());
        options.setSessionExpiryInterval((long) request.sessionExpirySeconds());
        options.setKeepAliveInterval(request.device().keepAliveSeconds());
        options.setConnectionTimeout(0);
        options.setSocketFactory(NoDelaySockets.of(
                transport.tls() == null ? null : transport.tls().context()));
        options.setCustomWebSocketHeaders(
                transport.headers().stream().collect(Collectors.toMap(Header::name, Header::value)));
        request.device().login().ifPresent(login -> {
            options.setUserName(login.username());
            options.setPassword(login.passwordBytes());
        });
        client.setCallback(this);
        connect(options, HANDSHAKE_TRIES);
    }

    /** Paho's WebSocket handshakes share one Base64 encoder without a lock, so two at once may spoil each other's key. */
    private void connect(MqttConnectionOptions options, int tries) {
        call(() -> client.connect(
                options,
                null,
                then(
                        token -> listener.answered(
                                token.getSessionPresent() ? Answer.RESUMED_SESSION : Answer.NEW_SESSION),
                        failure -> {
                            if (tries > 1 && failure.message().contains("Incorrect Sec-WebSocket-Key")) {
                                connect(options, tries - 1);
                            } else {
                                fail(failure);
                            }
                        })));
    }

    @Override
    public void subscribe(String topic, int qos) {
        call(() -> client.subscribe(topic, qos, null, settle(Answer.SUBSCRIBED)));
    }

    @Override
    public void unsubscribe(String topic) {
        call(() -> client.unsubscribe(topic, null, settle(Answer.UNSUBSCRIBED)));
    }

    /** Several publishes may be under way. {@code done} hears the reason code that ends each. */
    public void publish(String topic, byte[] payload, int qos, IntConsumer done) {
        try {
            client.publish(topic, payload, qos, false, null, then(token -> done.accept(codeOf(token)), this::fail));
        } catch (MqttException e) {
            // Paho frees its slot under the broker's Receive Maximum a moment after it reports the last publish done.
            report(
                    e.getReasonCode() == MqttClientException.REASON_CODE_MAX_INFLIGHT
                            ? () -> publish(topic, payload, qos, done)
                            : () -> fail(failureOf(e)));
        }
    }

    @Override
    public void disconnect() {
        leaving = true;
        pool.execute(() -> call(() -> {
            client.disconnect(0).waitForCompletion(DISCONNECT_PATIENCE_MS);
            report(() -> {
                listener.answered(Answer.CLOSED);
                abort();
            });
        }));
    }

    @Override
    public void abort() {
        if (!over) {
            over = true;
            pool.execute(() -> {
                call(() -> client.disconnectForcibly(0, 1, false));
                call(() -> client.close(true));
            });
        }
    }

    private MqttActionListener settle(Answer answer) {
        return then(
                token -> {
                    int code = codeOf(token);
                    if (answer == Answer.SUBSCRIBED && code < Packets.FIRST_ERROR) {
                        listener.granted(code);
                    }
                    if (!over) {
                        Reasons.ofAnswer(answer, code)
                                .ifPresentOrElse(
                                        refusal -> {
                                            listener.refused(code);
                                            fail(refusal);
                                        },
                                        () -> listener.answered(answer));
                    }
                },
                this::fail);
    }

    private static int codeOf(IMqttToken token) {
        int[] codes = token.getReasonCodes();
        return codes == null ? 0 : Arrays.stream(codes).max().orElse(0);
    }

    private MqttActionListener then(Consumer<IMqttToken> action, Consumer<Failure> otherwise) {
        return new MqttActionListener() {
            @Override
            public void onSuccess(IMqttToken token) {
                report(() -> action.accept(token));
            }

            @Override
            public void onFailure(IMqttToken token, Throwable cause) {
                report(() -> otherwise.accept(failureOf(cause)));
            }
        };
    }

    /** Paho gives a refusing CONNACK's code as the reason code of an exception, and numbers its own reasons from 32000. */
    private Failure failureOf(Throwable cause) {
        return cause instanceof MqttException refused
                        && refused.getReasonCode() >= Packets.FIRST_ERROR
                        && refused.getReasonCode() <= 0xFF
                ? Reasons.ofConnect(request, refused.getReasonCode())
                : Failure.of(cause);
    }

    private void call(Call call) {
        try {
            call.run();
        } catch (MqttException e) {
            report(() -> fail(failureOf(e)));
        }
    }

    private void report(Runnable news) {
        loop.execute(() -> {
            try {
                if (!over) {
                    news.run();
                }
            } catch (RuntimeException | Error e) {
                fail(Failure.of(e));
            }
        });
    }

    private void fail(Failure failure) {
        abort();
        listener.failed(failure);
    }

    @Override
    public void messageArrived(String topic, MqttMessage message) {
        report(() -> listener.received(topic, message.getQos(), message.isRetained(), message.getPayload()));
    }

    @Override
    public void disconnected(MqttDisconnectResponse response) {
        report(() -> {
            if (!leaving) {
                fail(
                        response.getException() == null
                                ? Reasons.ofDisconnect(response.getReturnCode())
                                : Failure.of(response.getException()));
            }
        });
    }

    @Override
    public void mqttErrorOccurred(MqttException exception) {
        report(() -> fail(Failure.of(exception)));
    }

    @Override
    public void deliveryComplete(IMqttToken token) {}

    @Override
    public void connectComplete(boolean reconnect, String uri) {}

    @Override
    public void authPacketArrived(int reasonCode, MqttProperties properties) {}
}
