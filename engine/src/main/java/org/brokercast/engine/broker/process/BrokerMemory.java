package org.brokercast.engine.broker.process;

import java.io.IOException;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.cap.Accounts;
import org.jspecify.annotations.Nullable;

/**
 * The memory that a running broker holds. A JVM's resident size mostly tells how large its heap may grow, so for a JVM
 * this is what stays live after a full collection.
 *
 * @param outsideHeapBytes a JVM's resident memory besides its heap; absent for any other broker
 */
public record BrokerMemory(long heldBytes, @Nullable Long outsideHeapBytes) {
    private static final long PATIENCE_SECONDS = 60;
    private static final Pattern LIVE = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");
    private static final Pattern ADDRESS = Pattern.compile("0x(\\p{XDigit}{8,16})");
    private static final Pattern MAPPING = Pattern.compile("(\\p{XDigit}+)-\\p{XDigit}+ .*");

    /** Nothing where the system does not tell, or a JVM cannot be asked. It makes a JVM collect all its garbage. */
    public static Optional<BrokerMemory> of(Broker broker) {
        Optional<Long> resident = broker.usage().map(Broker.Usage::memoryBytes);
        Optional<Long> jvm = jvmOf(broker);
        try {
            return resident.isEmpty() || jvm.isEmpty()
                    ? resident.map(bytes -> new BrokerMemory(bytes, null))
                    : ofJvm(jvm.get(), resident.get());
        } catch (IOException cannotAsk) {
            return Optional.empty();
        }
    }

    /** The process of a broker that runs on a JVM. Asking any other process as if it were one would end it. */
    private static Optional<Long> jvmOf(Broker broker) {
        return broker.pids().stream()
                .filter(pid -> Accounts.processFile(pid, "maps").stream().anyMatch(line -> line.endsWith("/libjvm.so")))
                .findFirst();
    }

    private static Optional<BrokerMemory> ofJvm(long pid, long residentBytes) throws IOException {
        LongSummaryStatistics heap = ADDRESS.matcher(ask(pid, "GC.heap_info"))
                .results()
                .mapToLong(address -> Long.parseUnsignedLong(address.group(1), 16))
                .summaryStatistics();
        long heapBytes = 0;
        boolean inHeap = false;
        for (String line : Accounts.processFile(pid, "smaps")) {
            Matcher mapping = MAPPING.matcher(line);
            if (mapping.matches()) {
                long start = Long.parseUnsignedLong(mapping.group(1), 16);
                inHeap = start >= heap.getMin() && start < heap.getMax();
            } else if (inHeap && line.startsWith("Rss:")) {
                heapBytes += 1024 * Long.parseLong(line.replaceAll("\\D", ""));
            }
        }
        Matcher live = LIVE.matcher(ask(pid, "GC.class_histogram"));
        return heapBytes > 0 && live.find()
                ? Optional.of(new BrokerMemory(Long.parseLong(live.group(1)), Math.max(0, residentBytes - heapBytes)))
                : Optional.empty();
    }

    /** Throws where the JVM refuses or hangs. */
    private static String ask(long pid, String command) throws IOException {
        Process jcmd = ChildProcess.detached(List.of(ChildProcess.jdkTool("jcmd"), Long.toString(pid), command))
                .start();
        CompletableFuture<?> ended = jcmd.onExit()
                .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .exceptionally(late -> jcmd.destroyForcibly());
        String output = IOUtils.toString(jcmd.inputReader());
        ended.join();
        if (jcmd.onExit().join().exitValue() != 0) {
            throw new IOException("jcmd failed: " + output.strip());
        }
        return output;
    }
}
