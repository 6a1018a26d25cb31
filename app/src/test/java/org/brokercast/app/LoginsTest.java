package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.brokercast.app.console.ExitCode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoginsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        --header-env Authorization:s3cr3t | takes a header's name and a variable's name
        --header-env Authorization=s3cr3t== | takes a header's name and a variable's name
        --header-env Authorization=s3cr3t | variable for the header Authorization is not set
        --header-env A=PASSWORD --header-env A=PASSWORD | names a header twice
        --header-env Upgrade=PASSWORD | sets Upgrade itself
        --header Authorization:s3cr3t | Unknown option: '--header'
        --headers-file FILE | line 1: expected Name: value
        --key-password s3cr3t | Unknown option: '--key-password'
        --key-password-env s3cr3t | variable for the key's password is not set
        --key-password-env PASSWORD --key-password-file FILE | and not both
        --ca-password-file FILE | Give it with --ca
        --cert FILE --key-password-env PASSWORD | is damaged, or is no certificate
        """)
    void aSlipIsRefusedAndItsSecretIsNotRepeated(String options, String words, @TempDir Path folder)
            throws IOException {
        Path file = Files.writeString(folder.resolve("secret"), "s3cr3t\n");

        Invocation refused = Invocation.of(
                "record --broker wss://127.0.0.1:1 --clients 1 --out {} " + options.replace("FILE", "{}"),
                folder.resolve("out"),
                file);

        assertThat(refused.exitCode()).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(refused.out() + refused.err()).contains(words).doesNotContain("s3cr3t");
    }
}
