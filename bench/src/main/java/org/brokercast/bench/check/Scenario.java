package org.brokercast.bench.check;

import org.jspecify.annotations.Nullable;

/** What several clients do on one broker, one step after another. A test generates it, and hands it to a check. */
public final class Scenario {
    private final org.brokercast.check.scenario.Scenario content;

    public Scenario(org.brokercast.check.scenario.Scenario content) {
        this.content = content;
    }

    public org.brokercast.check.scenario.Scenario content() {
        return content;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Scenario that && content.equals(that.content);
    }

    @Override
    public int hashCode() {
        return content.hashCode();
    }

    @Override
    public String toString() {
        return content.toString();
    }
}
