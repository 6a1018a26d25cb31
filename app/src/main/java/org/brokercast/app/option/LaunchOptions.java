package org.brokercast.app.option;

import java.nio.file.Path;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a broker that we start is set up. Each option sets one key of the broker's entry. */
final class LaunchOptions {
    @Option(names = "--memory", paramLabel = "SIZE", description = "Its memory limit from boot, such as 256m.")
    @Nullable
    String memory;

    @Option(
            names = "--broker-defaults",
            description = "Keep its own defaults, instead of the settings that make brokers comparable.")
    @Nullable
    Boolean defaults;

    @Option(
            names = "--broker-config",
            paramLabel = "FILE",
            description = "Its configuration, with {bind} and {port} in the listener.")
    @Nullable
    Path config;

    @Option(
            names = "--network",
            paramLabel = "host|mapped",
            description = "A container's network (default: host on Linux, else mapped).")
    @Nullable
    String network;

    @Option(names = "--no-pull", description = "Do not fetch a missing image.")
    boolean noPull;

    @Option(
            names = "--accept-eula",
            description = "Accept the EULA of VerneMQ's builds, which promises a paid subscription for commercial use.")
    @Nullable
    Boolean acceptEula;

    @Option(names = "--tls", description = "Connect with TLS. The broker gets a throwaway certificate.")
    @Nullable
    Boolean tls;

    void forEach(BiConsumer<String, @Nullable Object> key) {
        key.accept("tls", tls);
        key.accept("memory", memory);
        key.accept("defaults", defaults);
        key.accept("config", config);
        key.accept("network", network);
        key.accept("pull", noPull ? false : null);
        key.accept("acceptEula", acceptEula);
    }
}
