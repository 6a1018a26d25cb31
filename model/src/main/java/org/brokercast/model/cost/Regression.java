package org.brokercast.model.cost;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Objects;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.learning.Predictor;
import org.brokercast.model.learning.Trail;
import org.brokercast.model.neural.Gru;
import org.brokercast.model.neural.Network;
import org.jspecify.annotations.Nullable;

/** The parameters of any kind but {@code queue}: one fitted function, and the scatter around it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Regression(
        @Nullable LinearModel regression,
        @Nullable Network network,
        @Nullable Gru gru,
        Residuals residuals) {
    /** Keeps a wild extrapolation finite. */
    private static final double LARGEST_LOGARITHM = 50;

    public Regression {
        Objects.requireNonNull(residuals);
        if (Stream.of(regression, network, gru).filter(Objects::nonNull).count() != 1) {
            throw new InputException("the model needs exactly one of regression, network and gru.");
        }
    }

    public static Regression of(Predictor fitted, Residuals residuals) {
        return new Regression(
                fitted instanceof LinearModel linear ? linear : null,
                fitted instanceof Network dense ? dense : null,
                fitted instanceof Gru recurrent ? recurrent : null,
                residuals);
    }

    public Predictor predictor(Learning learning) {
        return inTargetUnits(
                regression != null ? regression : network != null ? network : Objects.requireNonNull(gru), learning);
    }

    /** Undoes the logarithm, where a function was fitted to one. */
    public static Predictor inTargetUnits(Predictor fitted, Learning learning) {
        return !learning.logTarget()
                ? fitted
                : new Predictor() {
                    @Override
                    public double predict(Trail trail) {
                        return Math.exp(Math.min(LARGEST_LOGARITHM, fitted.predict(trail)));
                    }

                    @Override
                    public int steps() {
                        return fitted.steps();
                    }
                };
    }
}
