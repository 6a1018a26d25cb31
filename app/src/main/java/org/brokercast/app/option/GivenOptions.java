package org.brokercast.app.option;

import java.util.List;
import java.util.function.Predicate;
import org.brokercast.model.InputException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The options that a user gave to a command, as against those that merely have a default. */
public record GivenOptions(CommandSpec command) {
    public List<OptionSpec> all() {
        return command.commandLine().getParseResult().matchedOptions();
    }

    /** Whether an option of this name is one of the {@link BrokerOptions}. */
    public static boolean ofBroker(String name) {
        return CommandSpec.forAnnotatedObject(new BrokerOptions()).findOption(name) != null;
    }

    /**
     * Refuses those of them that can have no effect.
     *
     * @param why what follows "has no effect", up to the end of the remedy
     */
    public void refuse(Predicate<String> idle, String why) {
        List<String> names = all().stream()
                .map(OptionSpec::longestName)
                .distinct()
                .filter(idle)
                .toList();
        InputException.require(
                names.isEmpty(),
                String.join(" and ", names) + (names.size() == 1 ? " has" : " have") + " no effect " + why);
    }
}
