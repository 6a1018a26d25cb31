package org.brokercast.cep.scenario;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.brokercast.model.InputException;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/**
 * A process that runs some operators.
 *
 * @param delay for each event of each operator
 * @param within the p95 latency that the node sheds load to hold
 * @param remote whether somebody else starts it
 */
public record NodeEntry(
        String name,
        List<String> operators,
        Cap cpu,
        @Nullable Delay delay,
        @Nullable Duration within,
        Boolean remote) {
    public NodeEntry {
        name = Topology.named(name, "name");
        operators = Topology.listed(operators);
        cpu = Objects.requireNonNullElse(cpu, Cap.NONE);
        remote = Objects.requireNonNullElse(remote, false);
        if (operators.isEmpty() || (within != null && within.isZero())) {
            throw new InputException("node " + name + " needs 'operators', and any 'within' must be above 0.");
        }
    }
}
