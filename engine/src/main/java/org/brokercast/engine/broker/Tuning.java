package org.brokercast.engine.broker;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.util.Optional;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/**
 * How a broker that we start is set up.
 *
 * @param fair whether it gets the settings that make brokers comparable, or keeps its own defaults
 * @param config the user's configuration, in place of ours
 * @param memoryBytes its memory limit from boot
 * @param durable whether it keeps sessions and retained messages over a restart
 * @param topicAliases whether it keeps its topic aliases, which the fair settings turn off
 * @param eulaAccepted whether the user has accepted its licence
 */
@RecordBuilder
public record Tuning(
        boolean fair,
        @Nullable Path config,
        @Nullable Long memoryBytes,
        Tls tls,
        boolean durable,
        boolean topicAliases,
        boolean eulaAccepted)
        implements TuningBuilder.With {
    /** Whether it has a second listener, with TLS, and whether clients connect to that one. */
    public enum Tls {
        NONE,
        OFFERED,
        USED
    }

    private static final int MOST_CONFIG_BYTES = 1 << 20;

    /** The text of the user's configuration, if there is one. */
    public Optional<String> configText() {
        return Optional.ofNullable(config).map(file -> Documents.readText(file, MOST_CONFIG_BYTES));
    }

    /** The same with a TLS listener, unless the configuration is the user's. */
    public Tuning offeringTls() {
        return tls == Tls.NONE && config == null ? withTls(Tls.OFFERED) : this;
    }
}
