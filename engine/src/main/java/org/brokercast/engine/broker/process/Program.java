package org.brokercast.engine.broker.process;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.broker.Fingerprint;
import org.brokercast.engine.broker.Placeholders;
import org.brokercast.engine.broker.Tuning;
import org.brokercast.engine.cap.Enclosure;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** A broker that runs as a child process. */
public interface Program extends BrokerSpec {
    /** A process to start. Without a directory it runs in the scratch folder. */
    record Launch(
            List<String> command,
            Map<String, String> env,
            @Nullable Path directory) {}

    /** The files that it consists of, without its configuration. Throws where the program is missing. */
    List<Path> files();

    Tuning tuning();

    /** Writes what the program needs into a scratch folder, and says how to start it. */
    Launch prepare(Placeholders placeholders, Path scratch) throws IOException;

    /** The settings that bear on measurements, for the manifest. */
    Map<String, String> settings();

    /** What to tell the user when it dies, by a text in its output. */
    default Map<String, String> remedies() {
        return Map.of();
    }

    /** Whether we, and not the user, chose where it listens. */
    default boolean hasOurListeners() {
        return false;
    }

    /** Finds the version in the program's output, as the first group. */
    Pattern versionInOutput();

    @Override
    default boolean durable() {
        return tuning().durable();
    }

    @Override
    default boolean cappable() {
        return Enclosure.available();
    }

    @Override
    default void tryOut(Cap cap) {
        files();
        if (cap.limits() && !cap.even()) {
            Enclosure.tryOut(cap);
        }
    }

    @Override
    default boolean evenlyCappable() {
        return true;
    }

    @Override
    default String fingerprint(Progress progress) {
        Fingerprint fingerprint =
                new Fingerprint().text(tuning().configText().orElse("")).text(new TreeMap<>(settings()).toString());
        files().forEach(fingerprint::file);
        if (tuning().tls() == Tuning.Tls.USED) {
            fingerprint.text("tls");
        }
        return fingerprint.toString();
    }

    @Override
    default Broker start(Cap cap, Path folder, Progress progress) {
        return LaunchedBroker.start(this, cap, folder);
    }
}
