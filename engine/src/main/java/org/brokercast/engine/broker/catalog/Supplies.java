package org.brokercast.engine.broker.catalog;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.SystemUtils;
import org.brokercast.engine.broker.container.DockerEngine;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.jspecify.annotations.Nullable;

/** What this machine has for starting brokers. Looking starts and fetches nothing. */
public final class Supplies {
    private Supplies() {}

    /**
     * A container engine that answers.
     *
     * @param capRemedy how to get caps; absent where it can apply them
     * @param images whether each known broker's image is here, by the broker's name
     */
    public record Engine(
            String product,
            boolean rootless,
            boolean hostNetwork,
            @Nullable String capRemedy,
            Map<String, Boolean> images) {}

    /** The names of the brokers that can be started where they are installed. */
    public static List<String> programs() {
        return Recipes.programs();
    }

    /** Where one of the {@link #programs} is. Throws where it cannot be used, and says how to get it. */
    public static Path find(String program) {
        return Recipes.named(program).installation().find();
    }

    /** Throws where no engine can be used, and says why. */
    public static Engine engine() {
        DockerEngine engine = DockerEngine.connect();
        Map<String, Boolean> images = new LinkedHashMap<>();
        Recipes.images()
                .forEach(name -> images.put(
                        "docker:" + name, has(engine, Recipes.named(name).image())));
        return new Engine(
                engine.product(),
                engine.rootless(),
                SystemUtils.IS_OS_LINUX && engine.sharesOurNetwork(),
                engine.appliesQuotas() ? null : engine.quotaRemedy(),
                images);
    }

    private static boolean has(DockerEngine engine, String image) {
        try {
            engine.image(image, false, Progress.SILENT);
            return true;
        } catch (MachineException missing) {
            return false;
        }
    }
}
