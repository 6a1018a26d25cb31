package org.brokercast.bench.broker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.commons.io.FileUtils;
import org.brokercast.bench.cap.Enclosure;
import org.brokercast.bench.client.Endpoint;
import org.brokercast.model.MachineException;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** A {@link Program} that is running. */
final class LaunchedBroker implements Broker {
    private final Program program;
    private final Endpoint endpoint;
    private final @Nullable Enclosure enclosure;
    private final Path scratch;
    private final BrokerOutput output;
    private final ChildProcess child;
    private Cap cap = Cap.NONE;

    private LaunchedBroker(Program program, @Nullable Enclosure enclosure, Path scratch, Path folder)
            throws IOException {
        this.program = program;
        this.enclosure = enclosure;
        this.scratch = scratch;
        Placeholders placeholders = new Placeholders().set("scratch", scratch);
        this.endpoint = Endpoint.loopback(placeholders.port());
        Program.Launch launch = program.prepare(placeholders, scratch);
        this.output = new BrokerOutput(Files.createDirectories(folder));
        this.child = new ChildProcess(launch, enclosure, scratch, output.log());
    }

    static Broker start(Program program, Cap cap, Path folder) {
        Enclosure enclosure = Enclosure.create(program.tuning().memoryBytes()).orElse(null);
        if (enclosure == null && program.tuning().memoryBytes() != null) {
            throw new MachineException(
                    "Cannot limit the broker's memory. " + Enclosure.REMEDY + ". Or leave out --memory.");
        }
        if (enclosure == null && cap.limits()) {
            throw uncappable(cap);
        }
        Path scratch = null;
        Broker broker = null;
        try {
            scratch = Files.createTempDirectory("brokercast-");
            broker = new LaunchedBroker(program, enclosure, scratch, folder);
            return broker;
        } catch (IOException e) {
            throw new MachineException("Cannot start " + program.name() + ": " + e, e);
        } finally {
            if (broker == null) {
                remove(enclosure, scratch);
            }
        }
    }

    private static MachineException uncappable(Cap cap) {
        return new MachineException(
                "Cannot apply the " + cap + " % cap. " + Enclosure.REMEDY + ". Or leave out --cpu.");
    }

    @Override
    public Endpoint endpoint() {
        return endpoint;
    }

    @Override
    public BrokerInfo info() {
        String method = enclosure != null && cap.limits() ? enclosure.method() : "none";
        return new BrokerInfo(
                program.name(),
                output.version(program.versionInOutput()).orElse("unknown version"),
                true,
                program.settings(),
                cap,
                method,
                BrokerInfo.LOOPBACK,
                program.tuning().memoryBytes(),
                null);
    }

    @Override
    public void limit(Cap wanted) {
        if (enclosure == null) {
            throw uncappable(wanted);
        }
        enclosure.limit(wanted);
        cap = wanted;
    }

    @Override
    public Optional<Usage> usage() {
        return Optional.of(child.usage());
    }

    @Override
    public Optional<String> death() {
        // The kernel may kill one process of several, and leave the one that we started.
        OptionalInt status = child.exitStatus();
        boolean outOfMemory = outOfMemory();
        return status.isPresent() || outOfMemory
                ? Optional.of(output.obituary(program.name(), status.orElse(0), outOfMemory))
                : Optional.empty();
    }

    private boolean outOfMemory() {
        return enclosure != null && enclosure.outOfMemory();
    }

    @Override
    public void close() {
        boolean running = death().isEmpty();
        boolean outOfMemory = outOfMemory();
        int status = child.stop();
        remove(enclosure, scratch);
        child.dismissWatchdog();
        output.saveExit(status, running, outOfMemory);
    }

    private static void remove(@Nullable Enclosure enclosure, @Nullable Path scratch) {
        if (enclosure != null) {
            enclosure.close();
        }
        if (scratch != null) {
            FileUtils.deleteQuietly(scratch.toFile());
        }
    }
}
