package org.brokercast.app.option;

import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Scope;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a probability is about, where that is not the whole sessions of all clients. */
public final class ScopeOptions {
    @Option(names = "--group", paramLabel = "NAME", description = "Ask about one group of the profile.")
    @Nullable
    String group;

    @Option(
            names = "--operation",
            paramLabel = "NAME",
            description = "Ask about single operations of one kind, such as publish, instead of sessions.")
    @Nullable
    Operation operation;

    public Scope scope() {
        return new Scope(group, operation);
    }
}
