package org.brokercast.app.command.model;

import java.nio.file.Path;
import org.brokercast.app.option.ScopeOptions;
import org.brokercast.model.recording.Cap;
import org.brokercast.smc.forecast.Forecaster;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The cost model that is asked. */
final class ModelOptions {
    @Parameters(paramLabel = "MODEL", description = "A file that 'train' or 'size' wrote.")
    Path file;

    @Mixin
    ScopeOptions scope;

    Forecaster forecaster(@Nullable Cap cap, boolean tls) {
        Forecaster forecaster = Forecaster.read(file).about(scope.scope());
        forecaster = tls ? forecaster.overTls() : forecaster;
        return cap == null ? forecaster : forecaster.under(cap);
    }
}
