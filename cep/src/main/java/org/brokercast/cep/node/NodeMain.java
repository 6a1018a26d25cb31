package org.brokercast.cep.node;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.brokercast.cep.predict.NodeModel;
import org.brokercast.cep.scenario.NodeEntry;
import org.brokercast.cep.scenario.Topology;
import org.brokercast.engine.Bench;
import org.brokercast.engine.broker.process.CappedProcess;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.model.MachineException;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/** A node's process. */
public final class NodeMain {
    private static final String CONTACT = "BROKERCAST_CONTACT";

    /** A node uses the first compiler alone, since the second takes seconds of a small cap whenever it starts. */
    private static final List<String> JVM = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xms96m",
            "-Xmx1g",
            "-Dio.netty.leakDetection.level=disabled");

    /** How to reach the broker. It may hold a password, so it goes through the environment and not through a file. */
    record Contact(Endpoint endpoint, Access access) {}

    private NodeMain() {}

    /** Starts a node, uncapped, with its output in {@code log}. */
    public static CappedProcess start(
            Topology scenario, NodeEntry node, Channels channels, @Nullable NodeModel model, Bench bench, Path log) {
        Access first = bench.dialer().access().withFirstLogin();
        Node.Orders orders = new Node.Orders(
                Node.Orders.FORMAT,
                Node.Orders.VERSION,
                scenario,
                node.name(),
                channels,
                bench.settings().protocol(),
                model,
                bench.settings().seed());
        String contact = Documents.toJson(new Contact(bench.broker().endpoint(), first));
        String encoded = Base64.getEncoder().encodeToString(contact.getBytes(StandardCharsets.UTF_8));
        return CappedProcess.java(
                "Node " + node.name(), NodeMain.class, JVM, Documents.toJson(orders), Map.of(CONTACT, encoded), log);
    }

    public static void main(String[] arguments) throws IOException {
        Thread.setDefaultUncaughtExceptionHandler((thread, problem) -> {
            System.err.println(
                    problem instanceof MachineException ? problem.getMessage() : ExceptionUtils.getStackTrace(problem));
            System.exit(1);
        });
        Node.Orders orders = Documents.readVersioned(
                Path.of(arguments[0]), Node.Orders.FORMAT, Node.Orders.VERSION, Node.Orders.class);
        Contact contact =
                new ObjectMapper().readValue(Base64.getDecoder().decode(System.getenv(CONTACT)), Contact.class);
        Dialer dialer = new Dialer(contact.endpoint, orders.protocol(), contact.access, Driver.NETTY);
        throw dialer.unusable(Node.run(orders, dialer));
    }
}
