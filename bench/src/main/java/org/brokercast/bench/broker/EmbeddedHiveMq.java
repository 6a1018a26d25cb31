package org.brokercast.bench.broker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.brokercast.model.Units;

/** HiveMQ Community Edition from our own class path, in a JVM of its own so that it can be capped. */
record EmbeddedHiveMq() implements Program {
    private static final String HEAP = "1g";
    private static final String CONFIG = """
            <?xml version="1.0"?>
            <hivemq>
              <listeners>
                <tcp-listener><port>%d</port><bind-address>127.0.0.1</bind-address></tcp-listener>
              </listeners>
              <persistence><mode>in-memory</mode></persistence>
              <anonymous-usage-statistics><enabled>false</enabled></anonymous-usage-statistics>
            </hivemq>
            """;
    private static final String LOGGING = """
            <configuration>
              <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
                <encoder><pattern>%d %-5level %msg%n</pattern></encoder>
              </appender>
              <logger name="event" level="OFF"/>
              <root level="INFO"><appender-ref ref="out"/></root>
            </configuration>
            """;

    @Override
    public String name() {
        return "embedded HiveMQ";
    }

    @Override
    public List<String> prepare(int port, Path scratch) throws IOException {
        Files.writeString(scratch.resolve("config.xml"), Units.format(CONFIG, port));
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms" + HEAP,
                "-Xmx" + HEAP,
                "-XX:-UsePerfData",
                "-Duser.language=en",
                "-Djava.net.preferIPv4Stack=true",
                "-Djava.io.tmpdir=" + scratch,
                "-Dlogback.configurationFile=" + Files.writeString(scratch.resolve("logging.xml"), LOGGING),
                "-cp",
                System.getProperty("java.class.path"),
                "org.brokercast.bench.broker.HiveMqMain",
                scratch.toString());
    }

    @Override
    public Map<String, String> settings() {
        return Map.of("persistence", "in-memory", "heap", HEAP, "event log", "off");
    }

    @Override
    public Pattern versionInOutput() {
        return Pattern.compile("HiveMQ version (\\S+)");
    }

    /** Its cost falls in steps while the JIT compiler works, and a step's tread looks flat. Under a cap, each late compilation is seconds of stalls. */
    @Override
    public Duration leastWarmup() {
        return Duration.ofSeconds(100);
    }
}
