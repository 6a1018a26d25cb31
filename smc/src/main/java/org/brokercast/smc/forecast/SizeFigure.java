package org.brokercast.smc.forecast;

/**
 * A figure, with the range in which the truth lies nine times in ten.
 *
 * @param extrapolated whether it lies past one core, or past the number of clients that was recorded
 */
public record SizeFigure(double value, double low, double high, boolean extrapolated) {
    /** From the figure itself, and from what it becomes at either end of the doubt. */
    static SizeFigure spanning(double value, double oneEnd, double otherEnd, boolean extrapolated) {
        return new SizeFigure(
                value,
                Math.min(value, Math.min(oneEnd, otherEnd)),
                Math.max(value, Math.max(oneEnd, otherEnd)),
                extrapolated);
    }
}
