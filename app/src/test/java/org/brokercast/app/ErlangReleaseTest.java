package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.brokercast.app.console.ExitCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Neither EMQX nor VerneMQ can be installed for the tests. A stand-in with the layout of each release shows what our
 * scripts hand it: it reads its listener where the real one would, and runs Mosquitto there.
 */
@Tag("slow")
@Timeout(120)
class ErlangReleaseTest {
    private static final String SERVE = """
    printf 'listener %s %s\\nallow_anonymous true\\n' "${listener#*:}" "${listener%:*}" >data/mosquitto.conf
    PATH=$PATH:/usr/sbin exec mosquitto -c data/mosquitto.conf
    """;

    @TempDir
    Path folder;

    @BeforeEach
    void needsMosquitto() {
        Programs.need("mosquitto");
    }

    @Test
    void vernemqRunsFromAPrivateCopy() throws IOException, InterruptedException {
        write("lib/env.sh", "RUNNER_USER=");
        write("etc/vernemq.conf", "listener.tcp.default = 0.0.0.0:1883");
        write("erts-14/bin/epmd", "#!/bin/sh\necho epmd on $ERL_EPMD_ADDRESS");

        assertThat(logOf("vernemq", "cat etc/*; listener=$(sed -n 's/^listener.tcp.default = //p' etc/vernemq.conf)"))
                .contains("console -noshell", "epmd on 127.0.0.1", "max_inflight_messages = 50", "+sbwt none")
                .doesNotContain("0.0.0.0", "accept_eula");
        assertThat(folder.resolve("release/etc/vernemq.conf")).content().contains("0.0.0.0");
        assertThat(folder.resolve("release/data")).doesNotExist();
    }

    @Test
    void emqx5TakesItsSettingsFromTheEnvironment() throws IOException, InterruptedException {
        write("releases/emqx_vars", "REL_VSN=\"5.8.8\"\nRUNNER_USER=\"\"");

        assertThat(logOf("emqx", "env | grep '^EMQX_TEL'; listener=$EMQX_LISTENERS__TCP__DEFAULT__BIND"))
                .contains("foreground", "EMQX_TELEMETRY__ENABLE=false");
    }

    @Test
    void emqx4LosesItsOtherListenersAndPlugins() throws IOException, InterruptedException {
        write("releases/emqx_vars", "REL_VSN=\"4.4.19\"\nRUNNER_USER=\"\"");
        write(
                "etc/emqx.conf",
                "listener.tcp.external = 0.0.0.0:1883\nlistener.tcp.external.zone = external\nlistener.ws.external = 8083\nnode.cookie = emqxsecretcookie");
        write("data/loaded_plugins", "{emqx_telemetry, true}.");

        assertThat(
                        logOf(
                                "emqx",
                                "cat etc/* data/*; env | grep '^EMQX_ZONE'; listener=$(sed -n 's/^listener.tcp.external = //p' etc/emqx.conf)"))
                .contains(
                        "external.zone = external", "rpc.tcp_server_ip = 127.0.0.1", "emqx_retainer", "MAX_INFLIGHT=50")
                .doesNotContain("0.0.0.0", "listener.ws", "emqxsecretcookie", "emqx_telemetry");
    }

    @Test
    void aSystemPackageIsRefused() throws IOException, InterruptedException {
        write("releases/emqx_vars", "RUNNER_USER=\"emqx\"");

        record("emqx", "").assertRefused(ExitCode.MACHINE, "cannot keep it on loopback");
    }

    private String logOf(String name, String script) throws IOException, InterruptedException {
        Invocation run = record(name, script);
        assertThat(run.exitCode()).as(run.err()).isZero();
        return Files.readString(folder.resolve("out/broker.log"));
    }

    private Invocation record(String name, String script) throws IOException, InterruptedException {
        write("bin/" + name, "#!/bin/sh\necho \"$@\"\n" + script + "\n" + SERVE);
        return Invocation.apart(
                        folder,
                        Map.of("PATH", folder.resolve("release/bin") + ":" + System.getenv("PATH")),
                        "record --broker " + name + " --clients 2 --think 0..5ms --duration 1s --warmup 1ms --out {}",
                        folder.resolve("out"))
                .await();
    }

    private void write(String path, String text) throws IOException {
        Path file = folder.resolve("release").resolve(path);
        Files.createDirectories(file.getParent());
        assertThat(Files.writeString(file, text + "\n").toFile().setExecutable(true))
                .isTrue();
    }
}
