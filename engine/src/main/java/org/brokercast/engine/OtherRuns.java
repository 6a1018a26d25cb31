package org.brokercast.engine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.brokercast.engine.mqtt.RunName;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;

/** Tells runs on one machine of each other, by an empty file each in the temporary folder. */
public final class OtherRuns implements AutoCloseable {
    public static final String WARNING =
            "Another run of Brokercast measured on this machine at the same time, and the two disturb each other. Run them one after the other.";

    private static final String PREFIX = "brokercast-running-";
    private static final Pattern NAME = Pattern.compile(PREFIX + "(\\d{1,18})-(\\d{1,18})-\\w+");
    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);

    private final Path own;
    private final Progress progress;
    private Countdown untilLook = new Countdown(Duration.ZERO);
    private boolean disturbed;

    OtherRuns(Path folder, Progress progress) {
        ProcessHandle self = ProcessHandle.current();
        this.own = folder.resolve(PREFIX + self.pid() + "-" + birth(self) + "-" + RunName.random());
        this.progress = progress;
        try {
            Files.createFile(own);
        } catch (IOException e) {
            throw MachineException.unwritable(own, e);
        }
    }

    /** With its id, this names a process, since ids are used again. */
    private static long birth(ProcessHandle process) {
        return process.info().startInstant().map(Instant::getEpochSecond).orElse(0L);
    }

    /** Whether another run has been seen so far. */
    public boolean disturbed() {
        look();
        return disturbed;
    }

    /** Warns at the first sight of another run. May be called often. */
    public void look() {
        if (!disturbed && untilLook.expired()) {
            untilLook = new Countdown(LOOK_EVERY);
            String[] names = own.resolveSibling(".").toFile().list((folder, name) -> name.startsWith(PREFIX));
            disturbed = Stream.ofNullable(names)
                    .flatMap(Arrays::stream)
                    .map(NAME::matcher)
                    .filter(Matcher::matches)
                    .anyMatch(this::isAnother);
            if (disturbed) {
                progress.warn(WARNING);
            }
        }
    }

    private boolean isAnother(Matcher name) {
        long pid = Long.parseLong(name.group(1));
        // Two processes may reckon the same birth a second apart.
        boolean alive = ProcessHandle.of(pid)
                .filter(process -> Math.abs(birth(process) - Long.parseLong(name.group(2))) <= 2)
                .isPresent();
        if (!alive) {
            FileUtils.deleteQuietly(own.resolveSibling(name.group()).toFile());
        }
        return alive && pid != ProcessHandle.current().pid();
    }

    @Override
    public void close() {
        FileUtils.deleteQuietly(own.toFile());
    }
}
