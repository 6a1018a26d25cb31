package org.brokercast.app.worker;

import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.engine.broker.process.CappedProcess;
import org.brokercast.engine.folder.Scratch;
import org.brokercast.engine.workers.WorkerLogs;
import org.brokercast.engine.workers.Workers;
import org.brokercast.model.MachineException;
import org.brokercast.model.document.Documents;

/** Workers as processes of this machine. Each reads its orders from its input, and ends when that does, so none outlives us. */
public final class LocalWorkers implements Workers {

    private static final Duration GRACE = Duration.ofSeconds(35);
    private static final String SIGNAL = "signal";

    private final List<Process> processes = new ArrayList<>();
    private final List<Scratch> folders = new ArrayList<>();

    public LocalWorkers(WorkerJob job, Map<String, String> environment, WorkerLogs logs) {
        try {
            for (int worker = 0; worker < job.count(); worker++) {
                start(worker, job, environment, logs);
            }
        } catch (IOException e) {
            close();
            throw new MachineException("Cannot start a worker: " + e, e);
        }
    }

    private void start(int worker, WorkerJob job, Map<String, String> environment, WorkerLogs logs) throws IOException {
        folders.add(Scratch.of(WorkerCommand.NAME));
        Path folder = folders.get(worker).path();
        List<String> command = CappedProcess.javaIn(folder);
        command.addAll(WorkerCommand.JAVA_OPTIONS);
        command.addAll(List.of(StringUtils.split(environment.getOrDefault("JAVA_OPTS", ""))));
        command.addAll(List.of(
                "-cp",
                System.getProperty("java.class.path"),
                "org.brokercast.app.Main",
                WorkerCommand.NAME,
                "--signal",
                folder.resolve(SIGNAL).toString()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().putAll(environment);
        builder.environment().put(WorkerCommand.NUMBER, Integer.toString(worker));
        Process process = builder.start();
        processes.add(process);
        Thread reader = new Thread(
                () -> {
                    try {
                        Writer input = process.outputWriter(StandardCharsets.UTF_8);
                        input.append(Documents.toTree(job.orders()).toString())
                                .append('\n')
                                .flush();
                        logs.read(worker, process.inputReader(StandardCharsets.UTF_8));
                    } catch (IOException ended) {
                        process.destroy();
                    }
                    logs.ended(
                            worker,
                            "its process ended with exit status "
                                    + process.onExit().join().exitValue());
                },
                "brokercast-worker-" + worker);
        reader.setDaemon(true);
        reader.start();
    }

    @Override
    public void signal(int worker, String text) {
        Documents.writeText(folders.get(worker).path().resolve(SIGNAL), text);
    }

    /** A worker gets the time to disconnect its clients and stop its broker. */
    @Override
    public void close() {
        processes.forEach(process -> process.toHandle().destroy());
        CompletableFuture.allOf(processes.stream().map(Process::onExit).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, GRACE.toSeconds(), TimeUnit.SECONDS)
                .join();
        processes.forEach(Process::destroyForcibly);
        folders.forEach(Scratch::close);
    }
}
