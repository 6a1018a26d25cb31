package org.brokercast.engine.broker.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.broker.BrokerOutput;
import org.brokercast.engine.cap.Enclosure;
import org.brokercast.engine.even.EvenCap;
import org.brokercast.engine.folder.Scratch;
import org.brokercast.model.MachineException;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** A child process with a scratch folder and, where the machine allows one, a control group. Closing it removes all three. */
public final class CappedProcess implements AutoCloseable {
    /** Starts a JVM that does not warn of Netty's native code, as Java 24 and later would. Java 17 does not know the last option. */
    private static final List<String> JAVA = List.of(
            ChildProcess.jdkTool("java"),
            "--enable-native-access=ALL-UNNAMED",
            "-XX:+IgnoreUnrecognizedVMOptions",
            "--sun-misc-unsafe-memory-access=allow");

    private static final Duration GRACE = Duration.ofSeconds(3);

    final @Nullable Enclosure enclosure;
    volatile ChildProcess child;
    final BrokerOutput output;
    private final String name;
    private final Scratch scratch;
    private final Program.Launch launch;

    /** Writes what a program needs into a scratch folder, and says how to start it. */
    interface Setup {
        Program.Launch in(Path scratch) throws IOException;
    }

    private CappedProcess(String name, @Nullable Enclosure enclosure, Scratch scratch, Program.Launch launch, Path log)
            throws IOException {
        this.name = name;
        this.enclosure = enclosure;
        this.scratch = scratch;
        this.launch = launch;
        Files.createDirectories(Objects.requireNonNull(log.toAbsolutePath().getParent()));
        this.output = new BrokerOutput(log);
        this.child = new ChildProcess(launch, enclosure, scratch.path(), log);
    }

    static CappedProcess start(String name, @Nullable Enclosure enclosure, Setup setup, Path log) {
        Scratch scratch = null;
        CappedProcess process = null;
        try {
            scratch = Scratch.of("program");
            process = new CappedProcess(name, enclosure, scratch, setup.in(scratch.path()), log);
            return process;
        } catch (IOException e) {
            throw new MachineException("Cannot start " + name + ": " + e, e);
        } finally {
            if (process == null) {
                remove(enclosure, scratch);
            }
        }
    }

    /** Starts a class of ours in a JVM of its own, uncapped. Its only argument is the path of a file that holds {@code input}. */
    public static CappedProcess java(
            String name, Class<?> main, List<String> options, String input, Map<String, String> environment, Path log) {
        return start(
                name,
                Enclosure.create(null).orElse(null),
                scratch -> {
                    List<String> command = javaIn(scratch);
                    command.addAll(options);
                    command.addAll(List.of(
                            "-cp",
                            System.getProperty("java.class.path"),
                            main.getName(),
                            Files.writeString(scratch.resolve("input"), input).toString()));
                    // The class path may be relative to our own directory.
                    return new Program.Launch(command, environment, Path.of("").toAbsolutePath());
                },
                log);
    }

    /** Starts a command that can take only an even cap. */
    public static CappedProcess withoutControlGroup(List<String> command, Path log) {
        return start(command.get(0), null, scratch -> new Program.Launch(command, Map.of(), null), log);
    }

    /** The first words of a command that starts a JVM, with its temporary files in a scratch folder. */
    public static List<String> javaIn(Path scratch) {
        List<String> command = new ArrayList<>(JAVA);
        command.addAll(List.of("-XX:+ExitOnOutOfMemoryError", "-XX:-UsePerfData", "-Djava.io.tmpdir=" + scratch));
        return command;
    }

    static MachineException uncappable(Cap cap) {
        return new MachineException("Cannot apply the " + Units.plain(cap.percent())
                + " % cap, which you can leave out with " + Setting.CPU.at("none") + ". " + Enclosure.remedy());
    }

    public void limit(Cap cap) {
        if (cap.even()) {
            child.limitEvenly(cap);
        } else if (enclosure == null) {
            throw uncappable(cap);
        } else {
            enclosure.limit(cap);
        }
    }

    /** Changes a quota that is in force, with as little disturbance as can be. */
    public void adjust(Cap quota) {
        if (quota.even() || enclosure == null || !enclosure.adjust(quota)) {
            limit(quota);
        }
    }

    /** Its CPU time since it started; NaN where the system does not tell. */
    public double cpuMs() {
        return child.usage().map(Broker.Usage::cpuMs).orElse(Double.NaN);
    }

    /** How it ended and where its output is, if it has. */
    public Optional<String> death() {
        // The kernel may kill one process of several, and leave the one that we started.
        OptionalInt status = child.exitStatus();
        boolean outOfMemory = outOfMemory();
        return status.isPresent() || outOfMemory
                ? Optional.of(output.obituary(name, status.orElse(0), outOfMemory))
                : child.even().flatMap(EvenCap::failure);
    }

    boolean outOfMemory() {
        return enclosure != null && enclosure.outOfMemory();
    }

    /** Ends the program, and starts it again in the same scratch folder and control group. */
    void restart(Duration grace) {
        ChildProcess old = child;
        old.stop(grace);
        try {
            child = new ChildProcess(launch, enclosure, scratch.path(), output.log());
        } catch (IOException e) {
            throw new MachineException("Cannot start " + name + " again: " + e, e);
        }
        old.dismissWatchdog();
    }

    /** Closes it, and returns its exit status. */
    int stop() {
        int status = child.stop(GRACE);
        remove(enclosure, scratch);
        child.dismissWatchdog();
        return status;
    }

    @Override
    public void close() {
        stop();
    }

    private static void remove(@Nullable Enclosure enclosure, @Nullable Scratch scratch) {
        if (enclosure != null) {
            enclosure.close();
        }
        if (scratch != null) {
            scratch.close();
        }
    }
}
