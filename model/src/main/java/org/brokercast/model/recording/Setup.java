package org.brokercast.model.recording;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.brokercast.model.requirement.Shortfall;
import org.brokercast.model.workload.Profile;
import org.jspecify.annotations.Nullable;

/**
 * All that is fixed for a whole recording.
 *
 * @param started when the recording began, in ISO 8601
 * @param client the MQTT client that measured
 * @param topicStemBytes the length of a topic's name without its number
 * @param speed absent where no canary ran, so that any cap was a fixed quota
 * @param followsProfile absent where the clients ran {@link Profile#oneAtATime}, and kept their sessions unless told otherwise
 */
@RecordBuilder
public record Setup(
        String tool,
        String started,
        Machine machine,
        BrokerInfo broker,
        String protocol,
        String client,
        String plan,
        Profile profile,
        long seed,
        double deadlineMs,
        int topicStemBytes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable SpeedControl speed,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean followsProfile)
        implements SetupBuilder.With {
    public Setup {
        Objects.requireNonNull(broker);
        Objects.requireNonNull(profile);
        Objects.requireNonNull(started);
    }

    /** What the broker took from a profile, and what this recording did not follow. */
    public Shortfall shortfall(Profile asked) {
        Shortfall ofBroker = Shortfall.ofBroker(asked, profile);
        return followsProfile == null ? ofBroker.and(Shortfall.ofOneAtATime(asked)) : ofBroker;
    }

    /** A case of this recording, with the profile that a simulation of it needs. */
    public Case asRun(Case stored) {
        return followsProfile == null
                ? new Case(
                        stored.id(),
                        stored.role(),
                        stored.clients(),
                        stored.profile().oneAtATime(),
                        stored.measureMs(),
                        stored.result())
                : stored;
    }

    /** What makes a later run meet the same broker as this recording did. */
    public SpeedControl sameSpeed() {
        return Objects.requireNonNullElse(speed, SpeedControl.FIXED);
    }

    /** This program's name and version. */
    public static String thisTool() {
        return "brokercast "
                + Objects.requireNonNullElse(Setup.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    /** The machine that the recorder ran on. The model of its processor is known on Linux. */
    public record Machine(
            String os,
            String architecture,
            int cores,
            String java,
            @Nullable String processor) {
        public static Machine here() {
            return new Machine(
                    System.getProperty("os.name") + " " + System.getProperty("os.version"),
                    System.getProperty("os.arch"),
                    Runtime.getRuntime().availableProcessors(),
                    Runtime.version().toString(),
                    processorHere());
        }

        private static @Nullable String processorHere() {
            try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
                return lines.filter(line -> line.startsWith("model name"))
                        .map(line -> line.replaceFirst("[^:]*:", "").strip())
                        .findFirst()
                        .orElse(null);
            } catch (IOException e) {
                return null;
            }
        }

        public String hardware() {
            return cores + " cores of " + Objects.requireNonNullElse(processor, architecture);
        }

        public String phrase() {
            return hardware() + ", " + os + ", Java " + java;
        }
    }
}
