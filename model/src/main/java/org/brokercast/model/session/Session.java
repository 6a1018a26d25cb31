package org.brokercast.model.session;

import java.util.List;

/** One client's walk through the EFSM. */
public record Session(List<Step> steps) {

    public Session {
        steps = List.copyOf(steps);
    }
}
