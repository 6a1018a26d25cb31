package org.brokercast.app.kubernetes;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.app.worker.SidecarNews;
import org.brokercast.engine.broker.sidecar.Sidecar;
import org.jspecify.annotations.Nullable;

/** What a worker's pod says of itself, in words for the user. */
record PodState(Pod pod) {
    private static final int QUOTED_CHARACTERS = 300;

    int worker() {
        return Integer.parseInt(pod.getMetadata().getAnnotations().get("batch.kubernetes.io/job-completion-index"));
    }

    private Optional<ContainerState> own() {
        return pod.getStatus().getContainerStatuses().stream()
                .filter(status -> status.getName().equals(Manifests.WORKER))
                .map(ContainerStatus::getState)
                .filter(Objects::nonNull)
                .findFirst();
    }

    boolean hasLog() {
        return own().filter(state -> state.getRunning() != null || state.getTerminated() != null)
                .isPresent();
    }

    /** Why the cluster is taking the pod away, if it is. */
    Optional<String> removal() {
        return condition("DisruptionTarget", "True")
                .map(why -> "its pod was evicted (" + why + ")")
                .or(() -> Optional.ofNullable(pod.getStatus().getReason())
                        .filter(reason -> "Failed".equals(pod.getStatus().getPhase()))
                        .map(reason -> "its pod failed ("
                                + phrase(reason, pod.getStatus().getMessage()) + ")"))
                .or(() -> Optional.ofNullable(pod.getMetadata().getDeletionTimestamp())
                        .map(time -> "its pod was deleted"));
    }

    /** How the worker's container ended, if it has. */
    Optional<String> end() {
        return own().map(ContainerState::getTerminated)
                .map(end -> "OOMKilled".equals(end.getReason())
                        ? "it ran out of memory, so raise --worker-memory"
                        : "its container ended with exit status " + end.getExitCode());
    }

    SidecarNews sidecars() {
        Map<String, Sidecar.Ending> endings = new TreeMap<>();
        for (ContainerStatus status : pod.getStatus().getInitContainerStatuses()) {
            boolean running = status.getState() != null && status.getState().getRunning() != null;
            lastEnd(status)
                    .ifPresent(how -> endings.put(
                            status.getName(),
                            new Sidecar.Ending(status.getRestartCount() + (running ? 0 : 1), running, how)));
        }
        return new SidecarNews(endings);
    }

    private static Optional<String> lastEnd(ContainerStatus status) {
        return Stream.of(status.getState(), status.getLastState())
                .filter(Objects::nonNull)
                .map(ContainerState::getTerminated)
                .filter(Objects::nonNull)
                .findFirst()
                .map(end -> ("OOMKilled".equals(end.getReason())
                                ? "its container ran out of memory."
                                : "its container ended with exit status " + end.getExitCode() + ".")
                        + (StringUtils.isBlank(end.getMessage())
                                ? ""
                                : " Its last output was: "
                                        + StringUtils.right(
                                                end.getMessage()
                                                        .replaceAll("[\\p{C}\\s]+", " ")
                                                        .strip(),
                                                QUOTED_CHARACTERS)));
    }

    /** What keeps it from starting, as far as the cluster tells. */
    Optional<String> obstacle() {
        return condition("PodScheduled", "False")
                .map(why -> "its pod was never scheduled: " + why)
                .or(() -> sidecars().endings().values().stream()
                        .map(ending -> "a broker did not start: " + ending.how())
                        .findFirst())
                .or(() -> Stream.concat(
                                pod.getStatus().getInitContainerStatuses().stream(),
                                pod.getStatus().getContainerStatuses().stream())
                        .map(ContainerStatus::getState)
                        .filter(Objects::nonNull)
                        .map(ContainerState::getWaiting)
                        .filter(Objects::nonNull)
                        .map(waiting -> phrase(waiting.getReason(), waiting.getMessage()))
                        .findFirst());
    }

    private Optional<String> condition(String type, String status) {
        return pod.getStatus().getConditions().stream()
                .filter(condition -> condition.getType().equals(type)
                        && condition.getStatus().equals(status))
                .map(condition -> Objects.requireNonNullElse(condition.getMessage(), type))
                .findFirst();
    }

    private static String phrase(String reason, @Nullable String message) {
        return message == null ? reason : reason + ": " + message;
    }
}
