package org.brokercast.app.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.brokercast.app.worker.Orders;
import org.brokercast.app.worker.Zip;
import org.brokercast.bench.load.LoadLeader;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.model.document.Documents;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParcelTest {
    @Test
    void itHoldsTheFilesAndVariablesThatTheOrdersNameAndNoOthers(@TempDir Path folder) throws IOException {
        Files.createDirectories(folder.resolve("certs"));
        for (String file : List.of("certs/m-0.pem", "certs/m-0.key", "certs/ca.key", "unlock", "unlock-ca")) {
            Files.writeString(folder.resolve(file), file);
        }
        Path trusted = Path.of(System.getProperty("java.home"), "lib", "security", "cacerts");
        Files.copy(trusted, folder.resolve("ca.jks"));
        Files.writeString(folder.resolve("unlock-ca"), "changeit");
        Files.writeString(folder.resolve("headers"), "X-Key: s3cr3t");
        Profile profile = Profile.read(Files.writeString(
                folder.resolve("p.yaml"),
                "{count: 1, stay: true, identity: {cert: 'certs/m-{client}.pem', key: 'certs/m-{client}.key',"
                        + " keyPasswordFile: unlock}}"));
        Files.writeString(
                folder.resolve("b.yaml"),
                "{url: 'wss://localhost', caFile: ca.jks, caPasswordFile: unlock-ca, username: me, passwordEnv: PASSWORD,"
                        + " keyPasswordEnv: UNLOCK, headersFile: headers, headerEnv: {Authorization: TOKEN}}");
        Map<String, String> environment =
                Map.of("PASSWORD", "s3cr3t", "UNLOCK", "s3cr3t-k", "TOKEN", "s3cr3t-t", "OTHER", "private");
        LoadPlan plan = new LoadPlan(
                Roster.scaled(profile, 1), 1, 1, Duration.ZERO, Duration.ZERO, Duration.ZERO, 1, List.of(), true, 1);
        Orders orders = new Orders(
                List.of(Orders.NamedBroker.of(
                        "b", BrokerEntry.resolve(folder.resolve("b.yaml").toString(), Map.of(), environment))),
                Protocol.V5,
                LoadLeader.orders(plan, 1, Duration.ZERO),
                null);

        Parcel parcel = new Parcel(orders, environment);

        Path there = Files.createDirectory(folder.resolve("there"));
        Zip.extract(new ByteArrayInputStream(parcel.archive()), there);
        Orders read = Documents.fromJson(parcel.orders(), Orders.class, "orders");
        assertThat(there.resolve(read.brokers().get(0).entry().clients().caFile()))
                .hasSameBinaryContentAs(trusted);
        assertThat(read.brokers()
                        .get(0)
                        .entry()
                        .resolve(there, Map.of(), parcel.variables())
                        .access()
                        .headers())
                .hasSize(2);
        assertThat(there.resolve(read.load().profile().main().setup().identity().keyPasswordFile()))
                .hasContent("unlock");
        assertThat(parcel.orders()).doesNotContain("s3cr3t");
        assertThat(there.resolve(
                        read.load().profile().main().setup().identity().key().replace("{client}", "0")))
                .hasContent("certs/m-0.key");
        assertThat(FileUtils.listFiles(there.toFile(), null, true)).hasSize(6);
        assertThat(parcel.variables())
                .isEqualTo(Map.of("PASSWORD", "s3cr3t", "UNLOCK", "s3cr3t-k", "TOKEN", "s3cr3t-t"));
    }

    @Test
    void ordersOfVersion1StillOpen() throws IOException {
        Orders orders = Documents.fromJson(
                Files.readString(Path.of("src/test/resources/orders-v1.json")), Orders.class, "orders");

        assertThat(orders.load().sizes()).containsExactly(10, 1);
    }
}
