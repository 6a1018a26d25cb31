package org.brokercast.app.size;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.engine.fleet.ClientLimit;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.SizeQuestion;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.SizeFigure;
import org.brokercast.smc.forecast.Sizer;
import org.jspecify.annotations.Nullable;

/**
 * The command that tries an answer on the real broker. Where one broker is too little, it finds what one carries.
 *
 * @param fewerClients present where this machine cannot run the whole fleet, so that the command has only so many
 */
record Confirmation(String command, @Nullable Integer fewerClients) {
    /** The messages and deliveries a second that a load surely sends and checks on one core. */
    private static final double MESSAGES_PER_CORE = 50_000;

    static Confirmation of(SizedFleet fleet, Sizer sizer) {
        SizeQuestion question = fleet.question();
        SizeFigure cores = fleet.sizing().cores();
        boolean searches = cores == null || fleet.outgrowsOneBroker();
        int wanted = searches ? (int) Math.round(fleet.sizing().clientsPerCore().low()) : question.clients();
        int clients = Math.max(fleet.profile().leastClients(), Math.min(wanted, room(fleet)));
        boolean fewer = cores != null && clients < wanted;
        SizeFigure needed = fewer ? sizer.cores(clients).orElse(null) : searches ? null : cores;
        List<String> words = new ArrayList<>(List.of("brokercast", "load"));
        words.addAll(question.loadOptions());
        // A search sets the load itself, and so takes no stages.
        words.addAll(
                needed == null && fleet.profile().stages().isEmpty() ? List.of("--find-max", "clients") : List.of());
        words.addAll(List.of("--clients", Integer.toString(clients)));
        if (needed != null) {
            words.addAll(
                    List.of("--cpu", Long.toString(Math.round(100 * fleet.providedCores(needed))), "--fixed-quota"));
        }
        words.addAll(List.of("--require", rule(question)));
        return new Confirmation(
                words.stream().map(PlainAnswer::word).collect(Collectors.joining(" ")), fewer ? clients : null);
    }

    /** A load times no whole sessions, so their connects stand in for them. */
    private static String rule(SizeQuestion question) {
        Scope asked = question.scope();
        Scope timed =
                new Scope(null, Objects.requireNonNullElse(asked.operation(), Operation.CONNECT), asked.roundTrip());
        return (asked.group() == null ? "" : asked.group().replace(" ", "") + ".")
                + Requirement.Percentile.of(timed, question.probability(), question.withinMs())
                        .text();
    }

    /** The most clients for which the machine has the files, and the cores for both the broker and the load. It has two digits. */
    private static int room(SizedFleet fleet) {
        double cores = fleet.machine()
                .map(other -> other.machine().cores())
                .orElseGet(Runtime.getRuntime()::availableProcessors);
        FleetTraffic traffic = fleet.traffic();
        double messages = traffic.publishesPerSecond() + traffic.deliveriesPerSecond();
        SizeFigure needed = fleet.sizing().cores();
        double share = cores / 2 / Math.max(needed == null ? 0 : needed.value(), messages / MESSAGES_PER_CORE);
        // The broker that a load starts has the same limit of open files, and needs some for itself.
        double files = fleet.machine().isPresent()
                ? Profile.MAX_LOAD_CLIENTS
                : 0.98 * ClientLimit.ofFiles().clients();
        double most = Math.min(files, share * fleet.question().clients());
        return most >= fleet.question().clients()
                ? fleet.question().clients()
                : BigDecimal.valueOf(most)
                        .round(new MathContext(2, RoundingMode.DOWN))
                        .intValue();
    }
}
