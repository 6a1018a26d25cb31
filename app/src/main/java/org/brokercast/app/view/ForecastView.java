package org.brokercast.app.view;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Table;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Forecast;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.forecast.Outlook;
import org.brokercast.smc.forecast.Questions;
import org.brokercast.smc.stats.Precision;
import org.jspecify.annotations.Nullable;

/** What is printed about forecasts.
 *
 * @param runs the fewest simulated runs that any of them rests on
 */
public record ForecastView(
        ModelKind model,
        Cap cap,
        Profile profile,
        Scope scope,
        int runs,
        String interval,
        List<Forecast> forecasts,
        List<Percentiles> percentiles) {
    public static final String INTERVAL =
            "90 % intervals for a real run of a few minutes: the machine's drift, model error and sampling error";

    /** An operation's simulated latencies. A percentile that lies among the failures is absent. */
    public record Percentiles(
            int clients,
            Operation operation,
            @Nullable Double p50Ms,
            @Nullable Double p95Ms,
            @Nullable Double p99Ms) {}

    public static ForecastView of(
            Forecaster forecaster,
            Questions questions,
            Profile profile,
            Precision precision,
            long seed,
            Progress progress) {
        Stream.of(Driver.values())
                .filter(driver -> driver.toString()
                        .equals(forecaster.stored().origin().setup().client()))
                .forEach(driver -> driver.caveat().ifPresent(progress::warn));
        forecaster.warnings(questions.clients(), profile).forEach(progress::warn);
        forecaster.announce(questions.clients().stream().distinct().toList(), profile, precision, progress);
        List<Forecast> forecasts = new ArrayList<>();
        List<Percentiles> percentiles = new ArrayList<>();
        int runs = precision.samples();
        List<Integer> counts = questions.clients().stream().distinct().toList();
        for (int clients : counts) {
            List<Integer> rest = counts.subList(counts.indexOf(clients), counts.size());
            double share = Math.max(
                    1.0 / rest.size(),
                    clients / rest.stream().mapToDouble(count -> count).sum());
            Outlook outlook = forecaster
                    .forecastInShare(
                            share,
                            clients,
                            profile,
                            questions.thresholdsMs().stream().distinct().toList(),
                            precision,
                            seed,
                            progress)
                    .orElse(null);
            if (outlook == null) {
                progress.warn("No time was left to simulate " + clients + " clients.");
                continue;
            }
            runs = Math.min(runs, outlook.runs());
            forecasts.addAll(outlook.forecasts());
            for (Operation operation : Operation.ALL) {
                Latencies.Distribution latencies = outlook.latencies().of(operation);
                if (latencies.count() > 0) {
                    percentiles.add(new Percentiles(
                            clients, operation, finite(latencies, 50), finite(latencies, 95), finite(latencies, 99)));
                }
            }
        }
        return new ForecastView(
                forecaster.stored().kind(),
                forecaster.cap(),
                forecaster.simulated(profile),
                forecaster.scope(),
                runs,
                INTERVAL,
                forecasts,
                percentiles);
    }

    private static @Nullable Double finite(Latencies.Distribution latencies, double percentile) {
        double ms = latencies.percentileMs(percentile);
        return Double.isFinite(ms) ? ms : null;
    }

    public static String cell(Forecast forecast) {
        return Units.format("%.2f (%.2f-%.2f)", forecast.probability(), forecast.low(), forecast.high());
    }

    public String text() {
        Table table = new Table(row(
                "clients",
                forecasts.stream()
                        .map(f -> "within " + Units.plain(f.withinMs()) + " ms")
                        .distinct()));
        forecasts.stream()
                .map(Forecast::clients)
                .distinct()
                .forEach(clients -> table.add(row(
                        clients.toString(),
                        forecasts.stream().filter(f -> f.clients() == clients).map(ForecastView::cell))));
        String subject = scope.operation() == null
                ? "all operations of a session succeed"
                : "a " + (scope.roundTrip() == null ? scope.operation() : "round trip") + " succeeds";
        return "Probability that " + subject + " in time" + (scope.group() == null ? "" : ", for " + scope.group())
                + " (" + profile.pacing() + "):\n\n" + table + "\nFrom " + runs + " simulated runs each, with the "
                + model + " model. Nine times in ten, a real run of a few minutes falls within the brackets.\n";
    }

    /** For the most clients and the first limit that were asked about, against a required share if there is one. */
    public PlainAnswer answer(@Nullable Double required) {
        Forecast most = Collections.max(forecasts, Comparator.comparingInt(Forecast::clients));
        String verdict = required == null
                ? ""
                : most.low() >= required
                        ? " That meets the requirement."
                        : most.high() < required
                                ? " That misses the requirement."
                                : " That is too near the requirement to tell whether it is met.";
        return new PlainAnswer(
                "With " + Units.counted(most.clients(), "client") + ", about "
                        + scope.within(Units.percent(most.probability()), most.withinMs()) + "." + verdict,
                "This is a simulation. Nine times in ten, a real run gives between " + Units.percent(most.low())
                        + " and " + Units.percent(most.high()) + ".",
                "");
    }

    public String percentilesText() {
        Table table = new Table("clients", "operation", "p50 ms", "p95 ms", "p99 ms");
        percentiles.forEach(p -> table.add(
                p.clients(),
                scope.roundTrip() == null ? p.operation() : "round trip",
                Table.fixed(p.p50Ms(), 2),
                Table.fixed(p.p95Ms(), 2),
                Table.fixed(p.p99Ms(), 2)));
        return table.toString();
    }

    private static List<String> row(String first, Stream<String> rest) {
        return Stream.concat(Stream.of(first), rest).toList();
    }
}
