package org.brokercast.model.recording;

import java.util.List;
import java.util.Objects;
import org.brokercast.model.lifecycle.Scope;

/**
 * What {@code size} is asked: what so many clients need, for a share of the operations in a scope to be quick enough.
 *
 * @param loadOptions the options that name the broker and the profile to {@code load}
 */
public record SizeQuestion(int clients, double withinMs, double probability, Scope scope, List<String> loadOptions) {
    public SizeQuestion {
        Objects.requireNonNull(scope);
        loadOptions = List.copyOf(loadOptions);
    }
}
