package org.brokercast.engine.broker.sidecar;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.broker.BrokerOutput;
import org.brokercast.engine.broker.Placeholders;
import org.brokercast.engine.broker.process.ChildProcess;
import org.brokercast.engine.broker.process.Program;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.BrokerInfo;

/** A {@link Program} that a {@link Sidecar} has started for us. The two containers share a folder, their user and their process ids. */
final class SidecarProgram extends SidecarBroker {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(50);
    private static final int KILLED = 137;

    private final Program program;
    private final Path shared;
    private final BrokerOutput output;

    private SidecarProgram(Program program, int port, BrokerInfo info, Path shared, BrokerOutput output) {
        super(Endpoint.loopback(port), info);
        this.program = program;
        this.shared = shared;
        this.output = output;
    }

    static Broker start(Program program, BrokerInfo info, Path shared, Path folder) {
        try {
            FileUtils.deleteQuietly(shared.toFile());
            Path scratch = Files.createDirectories(shared.resolve("scratch"));
            BrokerOutput output =
                    BrokerOutput.in(Files.createDirectories(folder).toAbsolutePath());
            Placeholders placeholders = new Placeholders().under(info.cap()).set("scratch", scratch);
            Program.Launch launch = program.prepare(placeholders, scratch);
            Stream<String> words =
                    Stream.concat(launch.env().entrySet().stream().map(String::valueOf), launch.command().stream());
            Documents.writeText(
                    shared.resolve("start"),
                    "echo $$ >" + quoted(shared.resolve("pid")) + "\nexec >>" + quoted(output.log()) + " 2>&1\ncd "
                            + quoted(Objects.requireNonNullElse(launch.directory(), scratch)) + " && exec env "
                            + words.map(SidecarProgram::quoted).collect(Collectors.joining(" ")) + "\n");
            return new SidecarProgram(program, placeholders.port(), info, shared, output);
        } catch (IOException e) {
            throw new MachineException("Cannot start " + program.name() + ": " + e, e);
        }
    }

    private static String quoted(Object word) {
        return "'" + word.toString().replace("'", "'\\''") + "'";
    }

    private Optional<Long> numberIn(String file) {
        try {
            return Optional.of(Files.readString(shared.resolve(file)).strip())
                    .filter(text -> !text.isEmpty())
                    .map(Long::valueOf);
        } catch (IOException notYet) {
            return Optional.empty();
        }
    }

    private List<ProcessHandle> family() {
        return numberIn("pid")
                .flatMap(ProcessHandle::of)
                .map(ChildProcess::familyOf)
                .orElse(List.of());
    }

    @Override
    public BrokerInfo info() {
        return output.version(program.versionInOutput())
                .map(super.info()::withVersion)
                .orElse(super.info());
    }

    @Override
    public Optional<Usage> usage() {
        return ChildProcess.usageOf(family());
    }

    /** When a container runs out of memory, the kernel may end its script too, and then no status is left. */
    @Override
    public Optional<String> death() {
        boolean gone = numberIn("pid").isPresent() && family().isEmpty();
        return gone ? Optional.of(output.obituary(program.name(), status(), false)) : Optional.empty();
    }

    private int status() {
        for (Countdown time = new Countdown(PATIENCE); numberIn("status").isEmpty() && !time.expired(); ) {
            LockSupport.parkNanos(POLL.toNanos());
        }
        return numberIn("status").map(Long::intValue).orElse(KILLED);
    }

    @Override
    public void close() {
        List<ProcessHandle> running = family();
        running.forEach(ProcessHandle::destroyForcibly);
        output.saveExit(status(), !running.isEmpty(), false);
        FileUtils.deleteQuietly(shared.toFile());
    }
}
