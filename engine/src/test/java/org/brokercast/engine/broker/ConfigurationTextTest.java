package org.brokercast.engine.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTextTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "remote_password swordfish",
                "remote_password open #swordfish",
                "plugin_opt_db_pass swordfish",
                "# was: swordfish",
                "port 1883 # swordfish",
                "<!-- once\nswordfish -->",
                "node { cookie = \"swordfish\" }",
                "{\"a\": 1, \"apiKey\": \"swordfish\"}",
                "password =\n\"swordfish\"",
                "password = \"open\nswordfish\"",
                "password: |\n  open\n  swordfish",
                "users:\n- open\n- swordfish",
                "authentication = [\n{\nname = swordfish\n}\n]",
                "<password>swordfish</password>",
                "<password>\nopen\nswordfish\n</password>",
                "<property name=\"password\" text=\"swordfish\"/>",
                "<name>password</name>\n<value>swordfish</value>",
                "server = \"postgres://me:swordfish@db/x\"",
                "server = me:swordfish@tcp(db)",
                "hook https://example.org/swordfish?x=swordfish",
                "tls -----BEGIN EC-----\nswordfish\n-----END EC-----",
                "licence_text = \"\"\"\nswordfish\n\"\"\"",
                "plugin_opt_x 9swordfish4Zq",
                "plugin_opt_x swordfishsecret"
            })
    void aSecretIsLeftOutAndTheLinesAroundItStay(String secret) {
        assertThat(ConfigurationText.withoutSecrets("max_inflight 50\n" + secret + "\nmax_queued 1000"))
                .doesNotContain("swordfish")
                .startsWith("max_inflight 50\n")
                .endsWith("\nmax_queued 1000");
    }

    @Test
    void settingsStayAsTheyWereWritten() {
        String text = """
            listener {port} {bind}
            use_username_as_clientid true
            tls_version tlsv1.2
            mqtt { max_packet_size = 1MB, retry_interval = 30s }
            listener.tcp.default = 127.0.0.1:1883
              <persistence><mode>in-memory</mode></persistence>""";

        assertThat(ConfigurationText.withoutSecrets(text + "\nremote_password x"))
                .isEqualTo(text + "\nremote_password (left out)");
    }

    @Test
    void ofTheEnvironmentOnlyNumbersAndSwitchesStay() {
        assertThat(ConfigurationText.of(
                        Map.of(), Map.of("INFLIGHT", "50", "DB_PASSWORD", "1234", "OTHER", "swordfish")))
                .isEqualTo(Map.of("environment", "DB_PASSWORD=(left out)\nINFLIGHT=50\nOTHER=(left out)"));
    }
}
