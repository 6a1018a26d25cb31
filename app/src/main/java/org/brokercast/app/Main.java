package org.brokercast.app;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.logging.LogManager;
import org.brokercast.app.console.Console;

/** The process: its streams, its signals and its exit. */
public final class Main {
    private static final long CLEANUP_SECONDS = 30;

    private Main() {}

    @SuppressWarnings("SystemConsoleNull") // Its successor, Console.isTerminal, needs Java 22.
    public static void main(String[] arguments) {
        // The libraries' logs, DL4J's banner among them, are not for our users.
        LogManager.getLogManager().reset();
        // SameDiff prints as it differentiates, which would spoil a JSON answer.
        PrintWriter out = writer(System.out);
        System.setOut(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
        Thread worker = Thread.currentThread();
        CountDownLatch finished = new CountDownLatch(1);
        Console console = new Console(reader(), out, writer(System.err), System.console() != null, System.getenv())
                .startedAgo(
                        Duration.ofMillis(ManagementFactory.getRuntimeMXBean().getUptime()));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> interruptAndWait(worker, finished, console)));
        int code;
        try {
            code = Brokercast.execute(console, arguments);
        } finally {
            finished.countDown();
        }
        System.exit(code);
    }

    /** On Ctrl-C, lets the command save what it has measured and stop its broker. */
    private static void interruptAndWait(Thread worker, CountDownLatch finished, Console console) {
        worker.interrupt();
        try {
            if (!finished.await(CLEANUP_SECONDS, TimeUnit.SECONDS)) {
                System.err.println("brokercast: gave up waiting for the clean-up.");
                console.destinations.close();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static PrintWriter writer(PrintStream stream) {
        return new PrintWriter(stream, true, StandardCharsets.UTF_8);
    }

    /** Unlike System.in, a channel gives way to Ctrl-C. */
    private static BufferedReader reader() {
        return new BufferedReader(new InputStreamReader(
                Channels.newInputStream(new FileInputStream(FileDescriptor.in).getChannel()), StandardCharsets.UTF_8));
    }
}
