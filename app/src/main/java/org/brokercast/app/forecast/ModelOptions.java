package org.brokercast.app.forecast;

import java.nio.file.Path;
import java.util.Objects;
import org.brokercast.app.console.GivenOptions;
import org.brokercast.app.option.BrokerOptions;
import org.brokercast.app.option.RequirementOptions;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.CapKind;
import org.brokercast.smc.forecast.Estimator;
import org.brokercast.smc.forecast.Forecaster;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The cost model that is asked. */
public final class ModelOptions {
    @Parameters(paramLabel = "MODEL", description = "A file that 'train' or 'size' wrote.")
    Path file;

    @Mixin
    RequirementOptions scope;

    Forecaster forecaster(@Nullable Cap cap, @Nullable CapKind kind, boolean tls) {
        Forecaster forecaster = Forecaster.read(file).atPeak();
        forecaster = tls ? forecaster.overTls() : forecaster;
        return under(forecaster, cap, kind);
    }

    /** The size or the kind of the cap that is not given stays as it was recorded. */
    static Forecaster under(Forecaster recorded, @Nullable Cap cap, @Nullable CapKind kind) {
        Cap asked = Objects.requireNonNullElse(cap, recorded.cap());
        BrokerOptions.requireCapFor(kind, asked);
        if (kind != null) {
            return recorded.under(asked.as(kind));
        }
        boolean staysEven = recorded.cap().even() && asked.mayBeEven();
        return recorded.under(staysEven ? asked.as(CapKind.EVEN) : asked);
    }

    /** Reads a model for single predictions, which only a queue model draws by chance. */
    public static Estimator estimator(Path file, long seed, GivenOptions given) {
        Estimator estimator = Estimator.read(file, seed);
        ModelKind kind = estimator.stored().kind();
        given.refuse(
                name -> name.equals("--seed") && kind != ModelKind.QUEUE,
                "on a " + kind + " model, whose predictions involve no chance. Leave it out.");
        return estimator;
    }
}
