package org.brokercast.app.campaign.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.brokercast.app.Programs;

/** Headless Chromium, which can reach no host. */
final class Browser {
    private Browser() {}

    static void require() {
        Programs.need("chromium");
    }

    /** The page after its scripts have run. Anything on the console fails, and the page's policy puts every request there. */
    static String open(Path page, Path scratch) throws IOException, InterruptedException {
        require();
        List<String> command = new ArrayList<>(List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--enable-logging=stderr",
                "--user-data-dir=" + scratch.resolve("browser"),
                "--dump-dom"));
        if ("root".equals(System.getProperty("user.name"))) {
            command.add("--no-sandbox");
        }
        command.add(page.toUri().toString());
        Path log = scratch.resolve("browser.log");
        Path dom = scratch.resolve("dom.html");
        Process browser = new ProcessBuilder(command)
                .redirectError(log.toFile())
                .redirectOutput(dom.toFile())
                .start();
        try {
            assertThat(browser.waitFor()).isZero();
        } finally {
            browser.destroy();
        }
        assertThat(Files.readAllLines(log)).noneMatch(line -> line.contains(":CONSOLE"));
        return Files.readString(dom).replaceAll("(?s)<script.*?</script>", "");
    }
}
