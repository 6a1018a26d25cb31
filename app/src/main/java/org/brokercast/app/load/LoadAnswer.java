package org.brokercast.app.load;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Table;
import org.brokercast.bench.load.LoadResult;
import org.brokercast.bench.load.MaxSearch;
import org.brokercast.model.Samples;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.Finding;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.requirement.Reason;
import org.brokercast.model.requirement.Remedy;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Verdict;

/** A load's answer in plain words. It begins with the worst that happened, whether or not a requirement is about that. */
final class LoadAnswer {
    /** A publisher without a schedule that waits this long has met a stall. */
    private static final double STALL_MS = 500;

    private final LoadDocument document;
    private final LoadResult load;
    private final LoadResult.MessageCounts messages;
    private final LoadResult.Troubles troubles;
    private final String broker;
    private final PartsView parts;

    LoadAnswer(LoadDocument document) {
        this.document = document;
        this.load = document.load();
        this.parts = new PartsView(document);
        this.messages = load.messages();
        this.troubles = load.troubles();
        this.broker = document.broker().name();
    }

    PlainAnswer plain() {
        MaxSearch.Result search = document.search();
        return new PlainAnswer(search == null ? ofLoad() : ofSearch(search), String.join(" ", certainty()), "")
                .despite(document.doubts());
    }

    private static void say(List<String> sentences, long count, String noun, String rest) {
        if (count > 0) {
            sentences.add(Units.counted(count, noun) + rest);
        }
    }

    private static String outOf(long count, long all, String nouns) {
        return Units.grouped(count) + " of " + Units.grouped(all) + " " + nouns
                + (count == all || 1000 * count < all
                        ? ""
                        : " (" + Units.brief(100.0 * (double) count / (double) all) + " %)");
    }

    /** What went wrong, the worst first. */
    private List<String> faults() {
        List<String> faults = new ArrayList<>();
        if (load.stoppedBy() != null) {
            faults.add(load.stoppedBy().replaceFirst("\\.?\\s*$", "."));
        }
        say(faults, troubles.damaged(), "message", " came damaged.");
        say(faults, troubles.misdelivered(), "message", " came on another topic, or to another subscriber.");
        if (messages.lost() > 0) {
            faults.add(broker + " lost " + outOf(messages.lost(), messages.due(), "deliveries") + ".");
        }
        if (troubles.refused() > 0) {
            faults.add(broker + " refused " + outOf(troubles.refused(), messages.sent(), "publishes") + ".");
        }
        if (load.connected() < load.clients()
                && load.stoppedBy() == null
                && !load.interrupted()
                && !load.lostWorkers()) {
            faults.add(outOf(load.clients() - load.connected(), load.clients(), "clients")
                    + " had no working connection.");
        }
        say(faults, troubles.connectionsLost(), "connection", " broke unplanned.");
        if (troubles.overQuota() > 0) {
            faults.add("The broker said that a quota was reached, so this shows its quota and not its capacity.");
        }
        say(faults, messages.unsent(), "planned message", " could not be sent.");
        if (messages.late() > 0) {
            faults.add(outOf(messages.late(), messages.due(), "deliveries") + " came only after the deadline.");
        }
        say(faults, troubles.unknown(), "message", " got no answer from the broker.");
        say(faults, troubles.downgraded(), "message", " came at a lower QoS than was granted.");
        faults.addAll(parts.faults());
        if (troubles.longestStallMs() >= STALL_MS) {
            faults.add("The publishers could send nothing for up to " + Units.brief(troubles.longestStallMs() / 1000)
                    + " s at a time, which the latencies do not show.");
        }
        return faults;
    }

    private String ofLoad() {
        List<String> sentences = new ArrayList<>(faults());
        List<Finding> failed = with(Verdict.FAILS);
        if (!failed.isEmpty()) {
            sentences.add(failure(failed, sentences.isEmpty()));
        }
        if (messages.sent() > 0 || load.stoppedBy() == null) {
            sentences.add(figures(sentences.isEmpty() ? broker : "The broker"));
            sentences.addAll(parts.exchanges());
        }
        if (load.verdict() == Verdict.HOLDS) {
            sentences.add("Every requirement holds.");
        } else if (load.verdict() == Verdict.UNDECIDED && !load.requirements().isEmpty()) {
            sentences.add(undecided());
        }
        return String.join(" ", sentences);
    }

    private List<Finding> with(Verdict verdict) {
        return load.requirements().stream()
                .filter(finding -> finding.verdict() == verdict)
                .toList();
    }

    /** Where no fault has been named before, it gives the reasons too. */
    private String failure(List<Finding> failed, boolean withReasons) {
        List<Finding> written = failed.stream().filter(Finding::written).toList();
        if (withReasons) {
            return failed.stream()
                    .map(finding -> broker + " fails"
                            + (finding.written() ? " " + finding.requirement().text() : "") + ": " + finding.detail()
                            + ".")
                    .collect(Collectors.joining(" "));
        }
        return written.isEmpty()
                ? "That fails any requirement."
                : written.stream()
                        .map(finding -> finding.requirement().text()
                                + (finding.reason() instanceof Reason.Worst worst
                                        ? " (worst in '" + worst.name() + "')"
                                        : ""))
                        .collect(Collectors.joining(" and ", "The load fails ", "."));
    }

    private String undecided() {
        if (load.stoppedBy() != null || load.interrupted() || load.lostWorkers() || load.bottleneck() != null) {
            return "The verdict is undecided.";
        }
        Finding first = with(Verdict.UNDECIDED).get(0);
        Finding last = load.requirements().get(load.requirements().size() - 1);
        if (last.requirement() == Requirement.Implied.AS_ASKED) {
            return "The verdict is undecided. " + last.detail()
                    + (last.reason().remedy() == Remedy.MORE_TIME
                            ? " Leave out --duration, or shorten the "
                                    + (document.profile().stages().isEmpty() ? "stream's 'at'." : "stages.")
                            : "");
        }
        return "The verdict is undecided"
                + (first.written() ? " on " + first.requirement().text() : "") + ": " + first.detail() + "."
                + (first.reason().remedy() == Remedy.MORE_TIME ? " Raise --duration." : "");
    }

    private String figures(String subject) {
        LoadResult.Spread spread = load.spread(document.latency());
        boolean many = Samples.enough(spread.count(), 99);
        boolean allCame = messages.lost() + messages.unsettled() + troubles.excused() + troubles.unknown() == 0;
        String which = allCame ? "" : " that came";
        return subject
                + (messages.sent() == 0
                        ? " held " + Units.counted(load.connected(), "connection")
                        : " took "
                                + Units.brief(messages.sentPerSecond()
                                        * (1
                                                - (double) (troubles.refused() + troubles.unknown())
                                                        / (double) messages.sent()))
                                + " messages a second"
                                + (load.connected() < load.clients() || load.stoppedBy() != null
                                        ? ""
                                        : ", with " + Units.counted(load.connected(), "client")
                                                + " connected, subscribers included"))
                + (spread.count() == 0
                        ? "."
                        : ". "
                                + (parts.several()
                                        ? parts.slowest(plural(), which)
                                        : (many ? "99 % of the " : "The ") + plural() + which
                                                + " took at most "
                                                + Table.brief(many ? spread.p99Ms() : spread.maxMs()) + " ms")
                                + bound()
                                + (messages.due() > 0
                                                && allCame
                                                && messages.late() == 0
                                                && load.stoppedBy() == null
                                                && !load.lostWorkers()
                                        ? parts.several() ? ". No message was lost." : ", and none was lost."
                                        : "."));
    }

    private List<String> certainty() {
        List<String> lines = new ArrayList<>();
        lines.add(Units.format(
                "This was measured on the broker%s for %.0f s, over %s %s. A longer run may meet rarer stalls.",
                document.search() == null ? "" : ", in the end",
                load.seconds(),
                Units.grouped(load.spread(document.latency()).count()),
                plural()));
        if (troubles.lostNearOwnPause() > 0) {
            lines.add("Brokercast itself paused near " + Units.grouped(troubles.lostNearOwnPause())
                    + " of the losses, so those are not held against the broker.");
        }
        if (messages.unsettled() + troubles.excused() > 0) {
            lines.add("Of " + Units.grouped(messages.unsettled() + troubles.excused())
                    + " deliveries it is not known whether they would have come, because the load ended or their subscriber left first"
                    + (load.workers() != null
                                    && document.profile().streams().stream()
                                            .anyMatch(stream -> !stream.will() && !stream.stamped())
                            ? ", or because they went to another worker without a stamp."
                            : "."));
        }
        if (parts.cameUntimed() > 0) {
            lines.add(
                    "Of " + Units.grouped(parts.cameUntimed())
                            + " deliveries it is not known how long they took, because they had no stamp and looked like others. A {stamp} or {seq} in their template tells them apart.");
        }
        if (troubles.windowTooSmall() && document.search() == null) {
            lines.add(
                    "Our own in-flight window limited the publishers' pace, so the broker may take more. Raise --in-flight.");
        }
        if (load.lostWorkers()) {
            lines.add("A worker was lost, so run the load again.");
        }
        if (load.interrupted()) {
            lines.add("This is the result so far: the load was interrupted.");
        }
        return lines;
    }

    private String plural() {
        return document.latency() == LoadLatency.DELIVERY ? "deliveries" : document.latency() + "s";
    }

    private String bound() {
        Double boundMs = load.workers() == null ? null : load.workers().clockBoundMs();
        return boundMs == null ? "" : " (give or take " + Table.brief(boundMs) + " ms for the workers' clocks)";
    }

    private String ofSearch(MaxSearch.Result search) {
        String faults = faults().isEmpty() ? "" : " In the last run: " + String.join(" ", faults());
        boolean found = search.limitedBy() == MaxSearch.LimitedBy.BROKER;
        String limit = found
                        || search.limitedBy() == MaxSearch.LimitedBy.GENERATOR
                        || search.cause().equals(load.stoppedBy())
                ? ""
                : " " + LoadDocument.limitOf(search);
        if (search.most() != null) {
            return broker + " meets the requirements with " + (found ? "up to " : "at least ")
                    + search.goal().phrase(search.most())
                    + Units.format(". A run of %.0f s confirmed it.", load.seconds()) + limit + faults;
        }
        if (search.verdict() == Verdict.FAILS) {
            return broker + " misses the requirements even with "
                    + search.goal()
                            .phrase(search.steps()
                                    .get(search.steps().size() - 1)
                                    .load()) + "." + faults + " "
                    + failure(with(Verdict.FAILS), faults.isEmpty());
        }
        return "The search confirmed no load."
                + search.steps().stream()
                        .filter(step -> step.verdict() == Verdict.HOLDS)
                        .map(MaxSearch.Step::load)
                        .max(Double::compare)
                        .map(met -> " A short trial met the requirements with "
                                + search.goal().phrase(met) + ".")
                        .orElse("")
                + load.notRun().map(why -> " " + why).orElse("")
                + faults;
    }
}
