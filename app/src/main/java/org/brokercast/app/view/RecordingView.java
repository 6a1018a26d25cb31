package org.brokercast.app.view;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Table;
import org.brokercast.model.Units;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.MachineSpeed;
import org.brokercast.model.recording.Manifest;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.recording.Traffic;
import org.brokercast.model.recording.files.Description;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.session.Operation;
import org.jspecify.annotations.Nullable;

/** What is printed about a recording. */
public record RecordingView(
        BrokerInfo broker,
        boolean complete,
        @Nullable Integer knee,
        List<Case> cases,
        Map<String, Description.Statistics> operations,
        Description.Statistics all) {

    public static RecordingView of(Recording recording) {
        Manifest manifest = recording.manifest();
        Description description = Description.of(recording);
        return new RecordingView(
                recording.setup().broker(),
                manifest.complete(),
                kneeOf(manifest),
                manifest.cases(),
                description.operations(),
                description.all());
    }

    /** Older recordings name a knee even where they warn that the broker's was not found. */
    public static @Nullable Integer kneeOf(Manifest manifest) {
        return manifest.warnings().stream()
                        .anyMatch(warning ->
                                warning.startsWith("No knee was found") || warning.startsWith("The knee near"))
                ? null
                : manifest.knee();
    }

    public Description description() {
        return new Description(operations, all).withoutThinPercentiles();
    }

    public String text() {
        boolean counted = results().anyMatch(result -> result.traffic() != null);
        DescriptionView view = new DescriptionView(description());
        return headline() + "\n\n" + view.latencies() + view.aboutDashes() + view.aboutEstimates()
                + (counted
                        ? "\nMessages, once for each subscriber: " + messages().phrase() + ".\n"
                        : "") + ratesText();
    }

    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public Messages messages() {
        return results().map(Case.Result::messages).reduce(Messages.NONE, Messages::plus);
    }

    /** Returns the achieved rate of every group with a fixed rate, in every case. */
    public List<Traffic.Achieved> rates() {
        return results()
                .map(Case.Result::traffic)
                .filter(Objects::nonNull)
                .flatMap(traffic -> traffic.rates().stream())
                .toList();
    }

    private Stream<Case.Result> results() {
        return cases.stream().map(Case::result).filter(Objects::nonNull);
    }

    private String ratesText() {
        Table table = new Table("fixed rate of", "case", "clients", "asked per s", "achieved per s");
        for (Case each : cases) {
            Traffic traffic = each.result() == null ? null : each.result().traffic();
            Stream.ofNullable(traffic)
                    .flatMap(seen -> seen.rates().stream())
                    .forEach(rate -> table.add(
                            rate.group(),
                            each.id(),
                            each.clients(),
                            Table.fixed(rate.askedPerSecond(), 1),
                            Table.fixed(rate.sentPerSecond(), 1)));
        }
        return rates().isEmpty() ? "" : "\n" + table;
    }

    private String speedText() {
        List<MachineSpeed> speeds =
                results().map(Case.Result::speed).filter(Objects::nonNull).toList();
        DoubleSummaryStatistics slowness =
                speeds.stream().mapToDouble(MachineSpeed::slowness).summaryStatistics();
        DoubleSummaryStatistics quotas = speeds.stream()
                .map(MachineSpeed::quotas)
                .filter(Objects::nonNull)
                .flatMapToDouble(set -> DoubleStream.of(set.leastPercent(), set.mostPercent()))
                .summaryStatistics();
        String machine = Units.format(
                "%nOn this machine, work took %.2f to %.2f times as long as at its reference speed.",
                slowness.getMin(), slowness.getMax());
        String governor = Units.format(
                "%nTo make up for that, the quota was set to between %.2f and %.2f %% of a core.",
                quotas.getMin(), quotas.getMax());
        return speeds.isEmpty() ? "" : machine + (quotas.getCount() == 0 ? "" : governor);
    }

    /** What the recording in a folder shows, and what can be done with it. */
    public PlainAnswer answer(Path folder) {
        return new PlainAnswer(
                new DescriptionView(description()).sentence(Operation.PUBLISH)
                        + (knee == null
                                ? ""
                                : " The broker began to stall at about " + Units.counted(knee, "client") + "."),
                "This was measured over " + Units.grouped(all.count()) + " operations"
                        + (cases.size() > 1 ? ", and mixes " + cases.size() + " different loads." : "."),
                "to learn a cost model from it, run: brokercast train " + PlainAnswer.word(folder)
                        + " --out model.json");
    }

    /** The broker, the cases, and the broker's use of the machine. */
    public String headline() {
        IntSummaryStatistics clients = cases.stream().mapToInt(Case::clients).summaryStatistics();
        StringBuilder text = new StringBuilder(broker.phrase() + ": " + Units.counted(cases.size(), "case"));
        if (!cases.isEmpty()) {
            text.append(" with ")
                    .append(clients.getMin() == clients.getMax() ? "" : clients.getMin() + " to ")
                    .append(Units.counted(clients.getMax(), "client"));
        }
        text.append(knee == null ? "." : ", and a knee near " + knee + ".");

        cases.stream()
                .filter(c -> c.result() != null && c.result().sawCpuUse())
                .max(Comparator.comparingDouble(Case::load))
                .map(Case::result)
                .ifPresent(busiest -> text.append("\nUnder the heaviest load the broker used ")
                        .append(Table.fixed(busiest.cpuPercent(), 2))
                        .append(" % of a core."));
        results()
                .map(Case.Result::memoryBytes)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .ifPresent(bytes -> text.append(" Its memory peaked at ")
                        .append(Units.brief(bytes / 1e6))
                        .append(" MB."));
        broker.idlePhrase().ifPresent(idle -> text.append("\n").append(idle));
        return text + speedText();
    }
}
