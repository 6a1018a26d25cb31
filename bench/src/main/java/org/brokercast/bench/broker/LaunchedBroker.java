package org.brokercast.bench.broker;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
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
        this.endpoint = Endpoint.loopback(freePort());
        List<String> command = program.prepare(endpoint.port(), scratch);
        this.output = new BrokerOutput(Files.createDirectories(folder));
        this.child = new ChildProcess(command, enclosure, scratch, output.log());
    }

    static Broker start(Program program, Cap cap, Path folder) {
        Enclosure enclosure = Enclosure.create().orElse(null);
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

    /** A port of the loopback address that was free a moment ago. */
    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    @Override
    public Endpoint endpoint() {
        return endpoint;
    }

    @Override
    public BrokerInfo info() {
        String method = enclosure != null && cap.limits() ? enclosure.method() : "none";
        return new BrokerInfo(
                program.name(), output.version(program.versionInOutput()), true, program.settings(), cap, method);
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
        return child.exitStatus().stream()
                .mapToObj(status -> output.obituary(program.name(), "ended with exit status " + status))
                .findFirst();
    }

    @Override
    public void close() {
        boolean running = child.exitStatus().isEmpty();
        int status = child.stop();
        remove(enclosure, scratch);
        output.saveExit(status, running);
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
