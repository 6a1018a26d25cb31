package org.brokercast.app.option;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.brokercast.app.campaign.LatencyRule;
import org.brokercast.model.InputException;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.session.Operation;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A requirement in its short form, and what a probability is about where that is not the whole sessions of all clients. */
public final class ScopeOptions {
    @Option(names = "--group", paramLabel = "NAME", description = "Ask about one group of the profile.")
    @Nullable
    String group;

    @Option(
            names = "--operation",
            paramLabel = "NAME",
            description =
                    "Ask about single operations of one kind, such as publish, instead of whole sessions, which are ten operations of one client by default.")
    @Nullable
    Operation operation;

    @Option(
            names = "--require",
            paramLabel = "RULE",
            description =
                    "Such as 'p99<100ms': 99 %% of the publishes take at most 100 ms. 'connect.p95<1s' is about connects. It takes the place of --within, --probability and --operation.")
    List<String> required = new ArrayList<>();

    public Scope scope() {
        return new Scope(group, either(operation, LatencyRule::operation));
    }

    /** The time limit, from {@code --within} or from {@code --require}. */
    public @Nullable Duration within(@Nullable Duration given) {
        return either(given, LatencyRule::within);
    }

    /** The same, for a command that needs one. */
    public Duration requiredWithin(@Nullable Duration given) {
        return Optional.ofNullable(within(given))
                .orElseThrow(() -> new InputException(
                        "Say what must hold, as with --require 'p99<100ms', or give a time limit with --within 50ms."));
    }

    /** The share, from {@code --probability} or from {@code --require}. */
    public @Nullable Double probability(@Nullable Double given) {
        return either(given, LatencyRule::probability);
    }

    /** Whether {@code --require lost=0} was given. Once that has been asked, it no longer counts as a rule on latency. */
    public boolean takeNoneLost() {
        return required.removeIf(rule -> rule.matches("(?i)\\s*lost\\s*==?\\s*0\\s*"));
    }

    private <T> @Nullable T either(@Nullable T given, Function<LatencyRule, T> part) {
        List<LatencyRule> rules = required.stream().map(LatencyRule::parse).toList();
        InputException.require(
                rules.isEmpty() || (rules.size() == 1 && given == null),
                "Give one rule on latency: either one --require, or --within, --probability and --operation.");
        return rules.isEmpty() ? given : part.apply(rules.get(0));
    }
}
