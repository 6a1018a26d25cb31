package org.brokercast.smc.train;

import java.util.Optional;
import org.apache.commons.math3.stat.StatUtils;
import org.brokercast.model.Percentiles;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.GroupTraffic;
import org.brokercast.model.recording.CpuSeries;
import org.brokercast.model.recording.CpuSeries.Purpose;
import org.brokercast.model.recording.SizeRecording;

/** Reads plain figures off the series of a recording.  */
record SeriesCosts(SizeRecording recording) {
    private static final int LEAST_READINGS_TO_COMPARE = 3;

    /** Cache effects alone come to about this much, and must not be taken for a growth that goes on. */
    private static final double LEAST_GROWTH = 0.05;

    /** The CPU use without any client. */
    double idleCores() {
        return recording
                .series(Purpose.IDLE)
                .map(series -> median(cores(series)))
                .orElse(0.0);
    }

    private static double[] cores(CpuSeries series) {
        return series.readings().stream()
                .mapToDouble(reading -> reading.cpuMs() / reading.seconds() / 1000)
                .toArray();
    }

    /** The CPU ms for each operation, in every reading of a series. */
    double[] eachMs(CpuSeries series) {
        double idleCores = idleCores();
        // An idle use that was read too high must not leave the work without any cost.
        return series.readings().stream()
                .mapToDouble(
                        reading -> Math.max(reading.cpuMs() / 2, reading.cpuMs() - 1000 * idleCores * reading.seconds())
                                / (double) Math.max(1, reading.count()))
                .toArray();
    }

    /**
     * The CPU ms of an operation. A shared machine has slow spells, which hit some series more often than others. So each
     * is taken at its lower quartile, and all are raised by as much as the main one's median lies above that.
     */
    double ms(CpuSeries series) {
        double usual = recording
                .series(Purpose.MAIN)
                .map(this::eachMs)
                .map(main -> median(main) / Percentiles.estimate(main, 25))
                .orElse(1.0);
        return usual * Percentiles.estimate(eachMs(series), 25);
    }

    Optional<Double> ms(Purpose purpose) {
        return recording.series(purpose).map(this::ms);
    }

    /** The CPU use of one idle connection, without its pings. */
    double idleConnectionCores() {
        return recording
                .series(Purpose.IDLE_CONNECTIONS)
                .flatMap(with ->
                        recording.series(Purpose.IDLE).map(without -> excess(cores(with), cores(without)) / held(with)))
                .orElse(0.0);
    }

    /** The share by which each connection or subscription that is merely held makes the small fleet's work dearer. */
    double growth(Purpose beside) {
        return recording
                .series(beside)
                .flatMap(with -> recording
                        .series(Purpose.SMALL)
                        .map(without -> excess(eachMs(with), eachMs(without)) / ms(without))
                        .filter(share -> share > LEAST_GROWTH)
                        .map(share -> share / held(with)))
                .orElse(0.0);
    }

    /** The CPU ms of one ping, with the waking for it. */
    Optional<Double> pingMs() {
        return recording
                .series(Purpose.PINGS)
                .map(series -> 1000
                        * (median(cores(series)) - idleCores())
                        / new FleetTraffic(series.roster()).sum(GroupTraffic::pingsPerSecond))
                .filter(ms -> ms > 0);
    }

    static int held(CpuSeries series) {
        return series.readings().get(0).held();
    }

    /** How far even the least of some readings lies above the usual ones. Noise only ever adds, so 0 unless it is clear of them. */
    private static double excess(double[] with, double[] without) {
        double least = StatUtils.min(with);
        return Math.min(with.length, without.length) >= LEAST_READINGS_TO_COMPARE
                        && least > Percentiles.estimate(without, 75)
                ? least - median(without)
                : 0;
    }

    static double median(double[] values) {
        return Percentiles.estimate(values, 50);
    }
}
