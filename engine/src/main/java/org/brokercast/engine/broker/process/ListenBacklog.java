package org.brokercast.engine.broker.process;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.IOUtils;

/** How many connections the kernel holds for a listener until it accepts them. No file tells that, so Linux's {@code ss} is asked. */
final class ListenBacklog {
    private static final int SEND_QUEUE = 2;

    private ListenBacklog() {}

    static Optional<Integer> of(int port) {
        return ChildProcess.find("ss").flatMap(ss -> ask(ss, port));
    }

    private static Optional<Integer> ask(Path ss, int port) {
        try {
            Process process = new ProcessBuilder(ss.toString(), "-Hltn", "sport", "=", ":" + port)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            return IOUtils.toString(process.inputReader())
                    .lines()
                    .filter(line -> line.matches("LISTEN +\\d+ +[1-9]\\d{0,8} .*"))
                    .map(line -> Integer.valueOf(line.split(" +", -1)[SEND_QUEUE]))
                    .findFirst();
        } catch (IOException unknown) {
            return Optional.empty();
        }
    }
}
