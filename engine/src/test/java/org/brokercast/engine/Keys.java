package org.brokercast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** Makes keys and stores in a folder, with the programs that users make them with. */
public record Keys(Path folder) {
    /** Makes {@code ca}, and with it {@code server} for localhost and {@code client}, each as a .pem and a .key. */
    public static Keys in(Path folder) throws IOException, InterruptedException {
        Needs.program("openssl");
        Keys keys = new Keys(folder);
        keys.run("openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=ca -keyout ca.key -out ca.pem");
        keys.issue("server", "rsa:2048");
        keys.issue("client", "rsa:2048");
        return keys;
    }

    public void issue(String name, String algorithm) throws IOException, InterruptedException {
        run("openssl req -x509 -newkey " + algorithm + " -nodes -days 2 -subj /CN=" + name + " -keyout " + name
                + ".key -out " + name + ".pem -CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE"
                + " -addext subjectAltName=DNS:localhost");
    }

    /** Runs commands that {@code &&} joins, and whose words are split at spaces. */
    public void run(String commands) throws IOException, InterruptedException {
        for (String command : commands.split("&&", -1)) {
            String[] words = command.strip().split(" +", -1);
            if (words[0].equals("keytool")) {
                words[0] = Path.of(System.getProperty("java.home"), "bin", "keytool")
                        .toString();
            }
            Process process = new ProcessBuilder(words)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(process.waitFor()).as(output).isZero();
        }
    }

    public Path file(String name) {
        return folder.resolve(name);
    }
}
