package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import org.brokercast.app.console.Console;
import org.brokercast.app.console.ExitCode;
import org.junit.jupiter.api.Test;

class OwnErrorsTest {
    private static final String PREDICT = "predict ../smc/src/test/resources/linear-v1.json";

    @Test
    void aLackOfMemoryIsNamedHoweverItIsWrapped() {
        Error lack = new OutOfMemoryError("Cannot reserve 1000000 bytes of direct buffer memory");

        for (Runnable fault : List.<Runnable>of(
                () -> {
                    throw lack;
                },
                () -> {
                    throw new IllegalStateException(new CompletionException(lack));
                })) {
            withFault(fault).assertRefused(ExitCode.MACHINE, "ran out of memory (Cannot reserve 1000000 bytes");
        }
    }

    @Test
    void aBugIsNeitherAFailedRequirementNorTheBrokersFault() {
        Invocation error = withFault(() -> {
            throw new StackOverflowError("too deep");
        });
        Invocation exception = withFault(() -> {
            throw new IllegalStateException(new ArithmeticException("/ by zero"));
        });

        assertThat(List.of(error.exitCode(), exception.exitCode())).containsOnly(ExitCode.BUG);
        assertThat(error.err()).contains("bug in Brokercast", "(StackOverflowError: too deep)");
        assertThat(exception.err()).contains("bug in Brokercast", "(ArithmeticException: / by zero)");
    }

    @Test
    void anInterruptClaimsNothingSaved() {
        Invocation interrupted = withFault(() -> {
            throw new CancellationException();
        });

        interrupted.assertRefused(ExitCode.INTERRUPTED, "interrupted");
        assertThat(interrupted.err()).doesNotContain("saved");
    }

    /** Runs a command that meets the fault when it reads its input. */
    private static Invocation withFault(Runnable fault) {
        StringReader in = new StringReader("") {
            @Override
            public int read(char[] buffer, int offset, int length) {
                fault.run();
                return -1;
            }
        };
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = Brokercast.execute(
                new Console(
                        new BufferedReader(in),
                        new PrintWriter(out, true),
                        new PrintWriter(err, true),
                        false,
                        Map.of()),
                Invocation.arguments(PREDICT));
        return new Invocation(exitCode, out.toString(), err.toString());
    }
}
