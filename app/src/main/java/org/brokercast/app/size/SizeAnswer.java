package org.brokercast.app.size;

import java.util.ArrayList;
import java.util.List;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.model.Units;
import org.brokercast.model.recording.SizeQuestion;
import org.brokercast.smc.forecast.OtherMachine;
import org.brokercast.smc.forecast.SizeFigure;

/** What {@code size} ends with: what the fleet needs, what to provide, and how sure that is. */
record SizeAnswer(SizedFleet fleet, Confirmation confirm) {
    /** A fleet that is less than so many times the measured one is as good as measured. */
    private static final double LEAST_REACH = 1.05;

    PlainAnswer plain() {
        SizeFigure cores = fleet.sizing().cores();
        if (cores == null) {
            return new PlainAnswer(
                    "Even with the smallest fleet and a whole core, "
                            + fleet.broker().name() + " does not keep " + requirement()
                            + ". Raise --within, or lower --probability.",
                    "",
                    next());
        }
        return new PlainAnswer(need(cores) + " " + advice(cores), certainty(cores), next());
    }

    private String requirement() {
        SizeQuestion question = fleet.question();
        return Units.plain(100 * question.probability()) + " % of the "
                + question.scope().phrase().replace("publish operations", "messages") + " within "
                + Units.plain(question.withinMs()) + " ms";
    }

    private String need(SizeFigure cores) {
        SizeFigure memory = fleet.sizing().memoryBytes();
        return "For " + Units.grouped(fleet.question().clients()) + " clients" + (fleet.tls() ? " over TLS" : "")
                + fleet.machine().map(other -> " on the other machine").orElse("")
                + ", with " + requirement() + ", " + fleet.broker().name() + " needs "
                + Amounts.figure(cores, Amounts::twoDigits, Amounts.coresUnit(Amounts.twoDigits(cores.value())))
                + (memory == null ? "" : " and " + Amounts.figure(memory, Amounts::bytes, " of memory")) + "."
                + reach();
    }

    private String reach() {
        Integer recorded = fleet.sizing().recordedClients();
        double times = recorded == null ? 0 : (double) fleet.question().clients() / recorded;
        return recorded == null || times < LEAST_REACH
                ? ""
                : " That is " + Amounts.twoDigits(times) + " times the " + Units.grouped(recorded)
                        + " clients that were measured.";
    }

    private String advice(SizeFigure cores) {
        Purchase purchase = Purchase.of(fleet, cores);
        if (fleet.outgrowsOneBroker()) {
            return "One broker cannot carry this fleet, because it uses only one core: choose one that uses several, or to be safe plan with "
                    + Units.grouped(purchase.nodes()) + " brokers.";
        }
        String provided = Units.plain(purchase.coresEach());
        return (mayOutgrowOneBroker(cores) ? "Give it " : "To be safe, give it ") + provided
                + Amounts.coresUnit(provided)
                + (purchase.memoryBytesEach() == null
                        ? ""
                        : " and " + Amounts.bytes((double) purchase.memoryBytesEach()))
                + ".";
    }

    private String certainty(SizeFigure cores) {
        List<String> sentences = new ArrayList<>(List.of("Brokercast measured a smaller fleet on the real broker"
                + (fleet.machine().isPresent() ? "" : ", with this machine's CPU,")
                + " and scaled that up, and each range in brackets is meant to hold the truth nine times in ten."));
        fleet.machine().ifPresent(other -> sentences.add(elsewhere(other, cores)));
        if (mayOutgrowOneBroker(cores)) {
            sentences.add(
                    "The top of the range is more than the one core that this broker can use, so one broker may not be enough.");
        }
        new SizeLimits(fleet).caveat().ifPresent(sentences::add);
        return String.join(" ", sentences);
    }

    private static String elsewhere(OtherMachine other, SizeFigure cores) {
        int has = other.machine().cores();
        return "The broker has not run on the other machine, where work seems to take "
                + Amounts.twoDigits(other.slowness()) + " times as long, so the range of the cores is wider."
                + (cores.high() > has
                        ? " That machine has only " + Units.counted(has, "core") + ", which "
                                + (cores.low() > has ? "is too little." : "may be too little.")
                        : "");
    }

    private boolean mayOutgrowOneBroker(SizeFigure cores) {
        return Boolean.TRUE.equals(fleet.sizing().singleThreaded()) && !fleet.outgrowsOneBroker() && cores.high() > 1;
    }

    private String next() {
        String cap = " (--cpu is in percent of a core, and --fixed-quota holds it there, as a container's limit does)";
        String purpose = confirm.fewerClients() != null
                ? "to confirm the forecast for the " + Units.grouped(confirm.fewerClients())
                        + " clients that one such machine can run" + cap
                : fleet.outgrowsOneBroker()
                        ? "to confirm what one broker carries"
                        : "to confirm it on the broker" + cap;
        String profile = confirm.command().contains(" --profile PROFILE")
                ? " (PROFILE stands for a file with this profile, which --out writes)"
                : "";
        return purpose
                + profile
                + (fleet.machine().isPresent() ? ", run on the other machine: " : ", run: ")
                + confirm.command();
    }
}
