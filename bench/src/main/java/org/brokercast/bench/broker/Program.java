package org.brokercast.bench.broker;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.brokercast.bench.cap.Enclosure;
import org.brokercast.model.recording.Cap;

/** A broker that runs as a child process. */
interface Program extends BrokerSpec {
    String name();

    /** Writes what the program needs into a scratch folder, and returns its command line. */
    List<String> prepare(int port, Path scratch) throws IOException;

    /** The settings that bear on measurements, for the manifest. */
    Map<String, String> settings();

    /** Finds the version in the program's output, as the first group. */
    Pattern versionInOutput();

    @Override
    default boolean cappable() {
        return Enclosure.available();
    }

    @Override
    default Broker start(Cap cap, Path folder) {
        return LaunchedBroker.start(this, cap, folder);
    }
}
