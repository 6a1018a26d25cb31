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
    @Parameters(paramLabel = "MODEL", description = "A file that 'train' wrote.")
    Path file;

    @Mixin
    ScopeOptions scope;

    Forecaster forecaster(@Nullable Cap cap) {
        Forecaster forecaster = Forecaster.read(file).about(scope.scope());
        return cap == null ? forecaster : forecaster.under(cap);
    }
}
