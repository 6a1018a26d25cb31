package org.brokercast.model.recording;

import java.util.List;
import java.util.Objects;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.requirement.Requirement;

/**
 * What {@code size} was asked, as its recording and its model store it: what so many clients need to meet a {@link #rule}.
 *
 * @param loadOptions the options that name the broker and the profile to {@code load}
 */
public record SizeQuestion(int clients, double withinMs, double probability, Scope scope, List<String> loadOptions) {
    public SizeQuestion {
        Objects.requireNonNull(scope);
        loadOptions = List.copyOf(loadOptions);
    }

    public Requirement.Percentile rule() {
        return Requirement.Percentile.of(scope, probability, withinMs);
    }
}
