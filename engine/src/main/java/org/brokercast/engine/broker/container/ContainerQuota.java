package org.brokercast.engine.broker.container;

import java.util.Optional;
import org.brokercast.engine.cap.Accounts;
import org.brokercast.model.MachineException;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** Sets a running container's quota, through the engine or in its control group, and reads back what is in force. */
final class ContainerQuota {

    private final DockerEngine engine;
    private final String id;
    private final Optional<Accounts> group;
    private final @Nullable Long memoryBytes;

    /** Under systemd, runc 1.3.2 and later round a quota up to a whole percent. */
    private boolean wholePercent;

    /** Takes the container's control group where this machine shows it. */
    ContainerQuota(DockerEngine engine, String id, Optional<Accounts> group, @Nullable Long memoryBytes) {
        this.memoryBytes = memoryBytes;
        this.engine = engine;
        this.id = id;
        this.group = group;
    }

    Optional<Cap> inForce() {
        return group.flatMap(Accounts::quota);
    }

    /** Returns the quota that came into force. The engine is told even where we can write it, or systemd would undo it at its next reload. */
    Cap set(Cap wanted) {
        Optional<String> refusal = askEngineFor(wanted);
        if (!inForce().equals(Optional.of(wanted)) && write(wanted)) {
            return wanted;
        }
        if (refusal.isPresent() || inForce().equals(Optional.of(Cap.NONE))) {
            throw new MachineException("The engine cannot apply a cap (" + refusal.orElse("the kernel holds no quota")
                    + "). " + engine.quotaRemedy());
        }
        Cap applied = inForce().orElse(wanted);
        wholePercent |= applied.percent() > wanted.percent() && applied.percent() == Math.ceil(wanted.percent());
        return wholePercent ? applied : wanted;
    }

    /** Comes as near to a quota as the engine allows, with as little disturbance as can be. */
    void adjust(Cap quota) {
        if (write(quota)) {
            return;
        }
        if (!wholePercent) {
            set(quota);
        }
        Cap nearest = quota.withPercent(Math.max(1, Math.rint(quota.percent())));
        if (wholePercent && !inForce().equals(Optional.of(nearest))) {
            set(nearest);
        }
    }

    private boolean write(Cap quota) {
        return group.filter(accounts -> accounts.adjust(quota)).isPresent();
    }

    /** An engine whose kernel or user has no quotas drops one with a mere warning, so it is asked what it kept. */
    private Optional<String> askEngineFor(Cap wanted) {
        Long quotaUs = Math.round(wanted.quotaMs() * 1000);
        try {
            // A new runc under an old Docker refuses an update that does not repeat the memory limit.
            DockerEngine.insist(engine.client()
                    .updateContainerCmd(id)
                    .withCpuPeriod(Math.round(wanted.periodMs() * 1000))
                    .withCpuQuota(quotaUs)
                    .withMemory(memoryBytes)
                    .withMemorySwap(memoryBytes));
            return quotaUs.equals(engine.client()
                            .inspectContainerCmd(id)
                            .exec()
                            .getHostConfig()
                            .getCpuQuota())
                    ? Optional.empty()
                    : Optional.of("it dropped the quota");
        } catch (RuntimeException e) {
            // Podman 4 lacks this call, and may hang up on it.

            return Optional.of(DockerEngine.quote(e));
        }
    }
}
