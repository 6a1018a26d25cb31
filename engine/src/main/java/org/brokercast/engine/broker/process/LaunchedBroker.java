package org.brokercast.engine.broker.process;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.broker.BrokerOutput;
import org.brokercast.engine.broker.Placeholders;
import org.brokercast.engine.broker.TlsListener;
import org.brokercast.engine.broker.Tuning;
import org.brokercast.engine.cap.Enclosure;
import org.brokercast.engine.even.EvenCap;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.model.MachineException;
import org.brokercast.model.Setting;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** A {@link Program} that is running. */
final class LaunchedBroker implements Broker {
    private final Program program;
    private final Endpoint endpoint;
    private final CappedProcess process;
    /** As it was at the start, since the user may edit the file while the broker runs. */
    private final Map<String, String> configuration;

    private @Nullable TlsListener tls;
    private volatile Cap cap = Cap.NONE;
    private volatile @Nullable Double leastSliceMs;
    private volatile @Nullable Integer listenBacklog;

    private LaunchedBroker(Program program, @Nullable Enclosure enclosure, Placeholders placeholders, Path folder) {
        this.program = program;
        this.configuration = program.configuration();
        this.process = CappedProcess.start(
                program.name(),
                enclosure,
                scratch -> {
                    tls = program.tuning().tls() == Tuning.Tls.NONE ? null : TlsListener.prepare(placeholders, scratch);
                    return program.prepare(placeholders.set("scratch", scratch), scratch);
                },
                BrokerOutput.in(folder).log());
        this.endpoint = tls != null && program.tuning().tls() == Tuning.Tls.USED
                ? tls.endpoint()
                : Endpoint.loopback(placeholders.port());
    }

    static Broker start(Program program, Cap cap, Path folder) {
        Enclosure enclosure = Enclosure.create(program.tuning().memoryBytes()).orElse(null);
        if (enclosure == null && program.tuning().memoryBytes() != null) {
            throw new MachineException(
                    "Cannot apply the limit of " + Setting.MEMORY + ", which you can leave out. " + Enclosure.remedy());
        }
        if (cap.limits() && !cap.even() && (enclosure == null || !enclosure.caps())) {
            Optional.ofNullable(enclosure).ifPresent(Enclosure::close);
            throw CappedProcess.uncappable(cap);
        }
        return new LaunchedBroker(program, enclosure, new Placeholders().under(cap), folder);
    }

    @Override
    public Endpoint endpoint() {
        return endpoint;
    }

    @Override
    public BrokerInfo info() {
        return new BrokerInfo(
                program.name(),
                process.output.version(program.versionInOutput()).orElse("unknown version"),
                true,
                program.settings(),
                cap,
                cap.even()
                        ? "even, by signals"
                        : process.enclosure != null && cap.limits() ? process.enclosure.method() : "none",
                endpoint.network(),
                program.tuning().memoryBytes(),
                null,
                configuration,
                null,
                leastSliceMs,
                listenBacklog);
    }

    @Override
    public void requireLoopback() {
        List<Integer> open = program.hasOurListeners() ? ListeningPorts.beyondLoopback(pids()) : List.of();
        if (!open.isEmpty()) {
            throw new MachineException(
                    program.name() + " was stopped, because it listened beyond loopback, on " + open
                            + ". This version takes other settings than ours, so start it through a broker entry with a 'command'.");
        }
    }

    @Override
    public void limit(Cap wanted) {
        if (listenBacklog == null) {
            listenBacklog = ListenBacklog.of(endpoint.port()).orElse(null);
        }
        process.limit(wanted);
        leastSliceMs = process.child.even().map(EvenCap::leastSliceMs).orElse(null);
        cap = wanted;
    }

    @Override
    public void adjust(Cap quota) {
        process.adjust(quota);
    }

    @Override
    public Optional<Usage> usage() {
        return process.child.usage();
    }

    @Override
    public Optional<String> death() {
        return process.death()
                .map(how -> how
                        + program.remedies().entrySet().stream()
                                .filter(remedy -> process.output.mentions(remedy.getKey()))
                                .map(remedy -> "\n" + remedy.getValue())
                                .collect(Collectors.joining()));
    }

    @Override
    public void close() {
        boolean running = death().isEmpty();
        boolean outOfMemory = process.outOfMemory();
        process.output.saveExit(process.stop(), running, outOfMemory);
    }

    @Override
    public Optional<TlsListener> tlsListener() {
        return Optional.ofNullable(tls);
    }

    @Override
    public List<Long> pids() {
        return process.child.pids();
    }

    @Override
    public void restart(boolean kill) {
        process.restart(kill ? Duration.ZERO : SAVING_TIME);
        if (cap.even()) {
            // A quota stays with the control group, but an even cap ends with its process.
            process.limit(cap);
        }
    }
}
