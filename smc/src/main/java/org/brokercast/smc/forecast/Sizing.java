package org.brokercast.smc.forecast;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Map;
import org.brokercast.smc.queue.Cost;
import org.jspecify.annotations.Nullable;

/**
 * What a fleet needs of a broker, at the peak of its stages.
 *
 * @param cores the least CPU limit at which the requirement is met; absent where not even the smallest fleet meets it
 * @param memoryBytes absent where the model knows nothing of memory
 * @param clientsPerCore the most clients that meet the requirement under a limit of one core
 * @param singleThreaded whether the broker can use one core alone; absent where that is not known
 * @param cpuUse the cores that each kind of work takes, without the cost of waking and the reserve for peaks
 * @param busyShare how much of one core that work fills at {@code clientsPerCore}; absent where the model cannot tell
 * @param reconnectSeconds the CPU time that it takes for all clients to connect and subscribe; absent likewise
 * @param dropCores what the clients of the heaviest drop take while they come back; absent without a drop
 * @param outage absent where the model cannot tell, and in a file from before it was counted
 * @param recordedClients the most that were measured; absent in such a file
 */
public record Sizing(
        @Nullable SizeFigure cores,
        @Nullable SizeFigure memoryBytes,
        SizeFigure clientsPerCore,
        @Nullable Boolean singleThreaded,
        Map<Cost.Use, Double> cpuUse,
        @Nullable Double busyShare,
        @Nullable Double reconnectSeconds,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double dropCores,
        @Nullable Outage outage,
        @Nullable Integer recordedClients) {}
