package org.brokercast.engine.broker.sidecar;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.broker.Placeholders;
import org.brokercast.engine.broker.Tuning;
import org.brokercast.engine.broker.container.ContainerSpec;
import org.brokercast.engine.broker.container.ImageStart;
import org.brokercast.engine.broker.process.Program;
import org.brokercast.model.InputException;
import org.brokercast.model.Setting;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/**
 * The container in which a broker runs under one cap, beside its worker in a pod. The pod's limit is the cap, from boot.
 *
 * @param image absent for a program, which runs in the worker's own image, by {@link #WAITING}
 * @param arguments replace the image's, unless empty
 * @param files the content of each file that it needs, by its path
 * @param user who runs it; 0 where we do not know
 * @param port where an image's broker listens
 */
public record Sidecar(
        Cap cap,
        @Nullable String image,
        List<String> arguments,
        Map<String, String> env,
        Map<String, String> files,
        long user,
        int port,
        @Nullable Long memoryBytes) {
    /** How a cap was applied, for the manifest. */
    static final String METHOD = "Kubernetes limit";

    /** The script of a program's container. It runs each start script that the worker leaves in the folder {@code $0}. */
    public static final String WAITING = ImageStart.RAISE_OPEN_FILES + """
    trap exit TERM
    while :; do
      if mv "$0/start" "$0/running" 2>/dev/null; then
        sh "$0/running"
        echo $? >"$0/ending" && mv "$0/ending" "$0/status"
      fi
      sleep 1
    done
    """;

    /**
     * What Kubernetes has told of a container that has ended.
     *
     * @param count how often it has
     * @param running whether it has been started again
     * @param how a sentence on the last time
     */
    public record Ending(int count, boolean running, String how) {}

    /** Nothing for a broker that somebody else runs. */
    public static Optional<Sidecar> of(BrokerSpec spec, Cap cap) {
        BrokerSpec.refuseEven(cap);
        InputException.require(
                cap.periodMs() == Cap.PERIOD_MS,
                "A pod's limit has the period of its node. Leave out " + Setting.CPU_PERIOD + ".");
        if (spec instanceof Program program) {
            InputException.require(
                    program.tuning().tls() == Tuning.Tls.NONE,
                    "'tls' does not apply to a broker in a pod. Leave it out.");
            return Optional.of(new Sidecar(
                    cap,
                    null,
                    List.of(),
                    Map.of(),
                    Map.of(),
                    0,
                    0,
                    program.tuning().memoryBytes()));
        }
        if (!(spec instanceof ContainerSpec container)) {
            return Optional.empty();
        }
        InputException.require(
                (container.command() + " " + container.env() + container.files()).contains(Placeholders.PORT),
                "The containers of a pod share their ports, so " + spec.name()
                        + " must be told its {port} in 'command', 'env' or 'config'.");
        Placeholders placeholders = ContainerSpec.inContainer().under(cap);
        return Optional.of(new Sidecar(
                cap,
                container.image(),
                container.command().isEmpty() ? container.start().inPod() : placeholders.fill(container.command()),
                placeholders.fill(container.env()),
                container.start().mounted(placeholders.fill(container.files())),
                container.user(),
                placeholders.port(),
                container.memoryBytes()));
    }
}
