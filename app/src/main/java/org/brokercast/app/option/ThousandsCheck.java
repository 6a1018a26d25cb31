package org.brokercast.app.option;

import java.util.Map;
import java.util.Stack;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Commas;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Looks at a flag's list of numbers before it is split at its commas, and asks about one such as {@code 1,500}. */
public final class ThousandsCheck implements IParameterPreprocessor {
    @Override
    @SuppressWarnings("JdkObsolete") // Picocli's interface has a Stack.
    public boolean preprocess(Stack<String> arguments, CommandSpec command, ArgSpec flag, Map<String, Object> info) {
        try {
            if (!arguments.isEmpty()) {
                Commas.checkList(((OptionSpec) flag).longestName(), arguments.peek());
            }
            return false;
        } catch (InputException e) {
            throw new ParameterException(command.commandLine(), e.getMessage(), e);
        }
    }
}
