package org.brokercast.app.cep;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class CepOptionsTest {
    @Test
    void aNodeThatShedsKeepsAFixedQuotaUnlessItIsGivenAReference() {
        CepOptions options = new CepOptions();
        new CommandLine(options);
        assertThat(options.nodeSpeed(false).fixedQuota()).isFalse();
        assertThat(options.nodeSpeed(true).fixedQuota()).isTrue();
        options.nodeReference = 150.0;
        assertThat(options.nodeSpeed(true).fixedQuota()).isFalse();
    }
}
