package org.brokercast.model.dl4j;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CancellationException;
import org.brokercast.model.MachineException;
import org.junit.jupiter.api.Test;

class Dl4jGuardTest {
    @Test
    void aFailureToLoadIsTheMachines() {
        assertThatThrownBy(() -> Dl4jGuard.train(
                        () -> {
                            throw new UnsatisfiedLinkError("no jnind4jcpu");
                        },
                        "Do without."))
                .isInstanceOf(MachineException.class)
                .hasMessageContainingAll("DL4J does not load", "no jnind4jcpu", "Do without.");
    }

    @Test
    void anInterruptionWhileLoadingIsNoFailureToLoad() {
        assertThatThrownBy(() -> Dl4jGuard.train(
                        () -> {
                            Thread.currentThread().interrupt();
                            throw new NoClassDefFoundError();
                        },
                        ""))
                .isInstanceOf(CancellationException.class);
        assertThatThrownBy(() -> Dl4jGuard.train(
                        () -> {
                            throw new ExceptionInInitializerError(new InterruptedException());
                        },
                        ""))
                .isInstanceOf(CancellationException.class);
    }
}
