package org.brokercast.engine.broker.container;

import com.github.dockerjava.api.async.ResultCallback;
import com.github.dockerjava.api.command.InspectContainerResponse;
import com.github.dockerjava.api.exception.DockerException;
import com.github.dockerjava.api.model.Frame;
import com.github.dockerjava.api.model.WaitResponse;
import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.broker.BrokerOutput;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.broker.Placeholders;
import org.brokercast.engine.broker.process.Watchdog;
import org.brokercast.engine.cap.Accounts;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.engine.mqtt.RunName;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;

/** A {@link ContainerSpec} that is running. */
final class ContainerBroker implements Broker {

    private static final int GRACE_SECONDS = 3;
    private static final int KILLED = 137;

    private final ContainerSpec spec;
    private final DockerEngine engine;
    private final BrokerInfo.Image image;
    private final BrokerOutput output;
    private final Endpoint endpoint;
    private final BrokerContainer container;
    private final Watchdog watchdog;
    private volatile CompletableFuture<Integer> exit = new CompletableFuture<>();
    private Supplier<Optional<Usage>> meter = Optional::empty;
    private Optional<Accounts> accounts = Optional.empty();
    private Cap cap = Cap.NONE;

    @SuppressWarnings("NullAway.Init") // It needs the running container.
    private volatile ContainerQuota quota;

    private ContainerBroker(
            ContainerSpec spec, DockerEngine engine, BrokerInfo.Image image, Placeholders placeholders, Path folder)
            throws IOException {
        this.spec = spec;
        this.engine = engine;
        this.image = image;
        this.output = BrokerOutput.in(Files.createDirectories(folder));

        this.endpoint = Endpoint.loopback(placeholders.port());
        String name = "brokercast-" + RunName.random();
        // The engine may be unable to grant more open files than this machine grants us.
        long openFiles = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
                ? system.getMaxFileDescriptorCount()
                : Long.MAX_VALUE;
        this.container = new BrokerContainer(spec, placeholders, name, openFiles)
                .withLogConsumer(frame -> output.append(frame.getBytes()));
        this.watchdog = new Watchdog(
                "docker -H \"$1\" rm --force --volumes \"$2\" || podman --url \"$1\" rm --force --volumes \"$2\"",
                List.of(engine.address(), name));
    }

    static Broker start(ContainerSpec wanted, Cap cap, Path folder, Progress progress) {
        BrokerSpec.refuseEven(cap);
        DockerEngine engine = DockerEngine.connect();
        ContainerSpec spec = engine.sharesOurNetwork() ? wanted : wanted.mapped();
        BrokerInfo.Image image = engine.image(spec.image(), spec.pull(), progress);
        ContainerBroker broker;
        try {
            broker =
                    new ContainerBroker(spec, engine, image, spec.placeholders().under(cap), folder);
        } catch (IOException e) {
            throw MachineException.unwritable(folder, e);
        }
        try {
            broker.container.start();
            broker.watch();
            if (cap.limits()) {
                broker.tryQuota();
            }
            return broker;
        } catch (MachineException e) {
            broker.remove();
            throw e;
        } catch (RuntimeException e) {
            broker.remove();
            if (ExceptionUtils.indexOfType(e, InterruptedException.class) >= 0 || Thread.interrupted()) {
                throw new CancellationException("interrupted");
            }
            throw new MachineException(
                    "The container of " + spec.image() + " did not start (" + DockerEngine.quote(e) + ").", e);
        }
    }

    /** A quota of all cores slows nothing, and shows before the warm-up whether a cap can be applied after it. */
    private void tryQuota() {
        try {
            quota.set(new Cap(100.0 * Runtime.getRuntime().availableProcessors()));
        } catch (MachineException e) {
            // A container that has ended takes no quota, and its own last words say more.
            if (state().map(InspectContainerResponse.ContainerState::getRunning).orElse(false)) {
                throw e;
            }
        }
    }

    private void watch() {
        String id = container.getContainerId();
        CompletableFuture<Integer> ended = new CompletableFuture<>();
        exit = ended;
        awaitExit(id, ended, DockerEngine.TRIES);
        accounts =
                state().map(InspectContainerResponse.ContainerState::getPidLong).flatMap(pid -> Accounts.of(pid, id));
        quota = new ContainerQuota(engine, id, accounts, spec.memoryBytes());
        meter = accounts.isPresent()
                ? () -> Usage.of(accounts.get())
                : engine.client().statsCmd(id).exec(new EngineStatistics())::usage;
    }

    private void awaitExit(String id, CompletableFuture<Integer> ended, int tries) {
        engine.client().waitContainerCmd(id).exec(new ResultCallback.Adapter<WaitResponse>() {
            @Override
            public void onNext(WaitResponse response) {
                ended.complete(response.getStatusCode());
            }

            @Override
            public void onError(Throwable brokenOff) {
                if (tries > 1) {
                    awaitExit(id, ended, tries - 1);
                } else {
                    ended.complete(-1);
                }
            }
        });
    }

    private Optional<InspectContainerResponse.ContainerState> state() {
        try {
            return Optional.of(container.getCurrentContainerInfo().getState());
        } catch (RuntimeException gone) {
            return Optional.empty();
        }
    }

    @Override
    public Endpoint endpoint() {
        return endpoint;
    }

    @Override
    public BrokerInfo info() {
        return new BrokerInfo(
                spec.name(),
                output.version(spec.version()).orElse(spec.image()),
                true,
                spec.settings(),
                cap,
                cap.limits() ? "container quota" : "none",
                spec.mappedPort() == null ? BrokerInfo.LOOPBACK : BrokerInfo.MAPPED,
                spec.memoryBytes(),
                image,
                spec.configuration(),
                null,
                null,
                null);
    }

    @Override
    public void limit(Cap wanted) {
        cap = quota.set(wanted);
    }

    @Override
    public void adjust(Cap wanted) {
        quota.adjust(wanted);
    }

    @Override
    public Optional<Cap> quota() {
        return quota.inForce();
    }

    @Override
    public Optional<Usage> usage() {
        return meter.get();
    }

    @Override
    public Optional<String> death() {
        if (!exit.isDone()) {
            return Optional.empty();
        }
        boolean outOfMemory = outOfMemory();
        // Podman does not tell why a container was killed.
        boolean suspect = !outOfMemory && exit.join() == KILLED && spec.memoryBytes() != null;
        return Optional.of(output.obituary(spec.name(), exit.join(), outOfMemory)
                + (suspect ? "\nThat status is a kill, most likely for running out of memory." : ""));
    }

    private boolean outOfMemory() {
        return state().map(InspectContainerResponse.ContainerState::getOOMKilled)
                .orElse(false);
    }

    @Override
    public void close() {
        boolean running = !exit.isDone();
        try {
            if (running) {
                DockerEngine.insist(engine.client()
                        .stopContainerCmd(container.getContainerId())
                        .withTimeout(GRACE_SECONDS));
            }
        } catch (RuntimeException alreadyGone) {
            exit.complete(KILLED);
        }
        int status =
                exit.completeOnTimeout(KILLED, GRACE_SECONDS, TimeUnit.SECONDS).join();
        boolean outOfMemory = outOfMemory();
        remove();
        output.saveExit(status, running, outOfMemory);
    }

    private void remove() {
        container.stop();
        watchdog.dismiss();
    }

    @Override
    public List<Long> pids() {
        return accounts.map(Accounts::pids).orElse(List.of());
    }

    @Override
    public void restart(boolean kill) {
        String id = container.getContainerId();
        try {
            if (kill) {
                DockerEngine.insist(engine.client().killContainerCmd(id));
            } else {
                DockerEngine.insist(engine.client().stopContainerCmd(id).withTimeout((int) SAVING_TIME.toSeconds()));
            }
            exit.completeOnTimeout(KILLED, GRACE_SECONDS, TimeUnit.SECONDS).join();
            int since = (int) Instant.now().getEpochSecond();
            engine.client().startContainerCmd(id).exec();
            // The stream of its output has ended with the last process.
            engine.client()
                    .logContainerCmd(id)
                    .withSince(since)
                    .withStdOut(true)
                    .withStdErr(true)
                    .withFollowStream(true)
                    .exec(new ResultCallback.Adapter<Frame>() {
                        @Override
                        public void onNext(Frame frame) {
                            output.append(frame.getPayload());
                        }
                    });
        } catch (DockerException e) {
            throw new MachineException(
                    "The container of " + spec.image() + " did not restart (" + DockerEngine.quote(e) + ").", e);
        }
        watch();
    }
}
