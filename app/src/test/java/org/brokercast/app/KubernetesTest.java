package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.brokercast.app.console.ExitCode;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Defaults;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.workload.Profile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Loads and campaigns as Jobs of a real API server. After each, the cluster must be empty again. */
@Tag("slow")
@Timeout(300)
class KubernetesTest {
    private static final String ON = " --on kubernetes --image brokercast:test --json";
    private static final String MEASURING = "s measuring";

    private static Cluster cluster;
    private static Bench broker;
    private static String load;

    @TempDir
    Path folder;

    @BeforeAll
    @Timeout(180)
    static void start(@TempDir Path home) throws Exception {
        Stream.of(
                        "etcd",
                        "kube-apiserver",
                        "kube-controller-manager",
                        "kube-scheduler",
                        "openssl",
                        "mosquitto",
                        "faketime")
                .forEach(Programs::need);
        cluster = new Cluster(home);
        assertThat(new ProcessBuilder(
                                "mosquitto_passwd",
                                "-c",
                                "-b",
                                home.resolve("users").toString(),
                                "me",
                                "s3cr3t")
                        .start()
                        .waitFor())
                .isZero();
        Path config = Files.writeString(
                home.resolve("mosquitto.conf"),
                "listener {port} {bind}\nuser {user}\npassword_file users\nallow_anonymous true\n{fair}\n");
        broker = Bench.open(
                BrokerEntry.resolve("mosquitto", Map.of("config", config.toString()), Map.of())
                        .spec(),
                new Settings(
                        Cap.NONE,
                        Protocol.V5,
                        Driver.NETTY,
                        Access.OPEN,
                        Profile.DEFAULT,
                        Defaults.DEADLINE,
                        Duration.ZERO,
                        1),
                Preparation.WARM,
                home,
                Progress.SILENT);
        load = "load --broker " + broker.broker().endpoint() + " --warmup 1s" + ON;
    }

    @AfterAll
    static void stop() throws IOException {
        if (broker != null) {
            broker.close();
        }
        if (cluster != null) {
            cluster.close();
        }
    }

    @AfterEach
    @Timeout(60)
    void nothingIsLeft() throws Exception {
        cluster.node.environments.clear();
        Cluster.await(() -> cluster.contents().isEmpty());
    }

    private Invocation.Apart start(String words, Path... paths) throws IOException {
        Map<String, String> environment = new HashMap<>(cluster.environment());
        environment.put("PASSWORD", "s3cr3t");
        return Invocation.apart(folder, environment, words, paths);
    }

    @Test
    void fourWorkersAccountForEveryMessageWhileOnesClockIsOff() throws Exception {
        cluster.node.setClockAhead(1, 2);
        Invocation.Apart run = start(
                load
                        + " --workers 4 --publishers 40 --rate 5/s --subscribers 4 --duration 4s --username me --password-env PASSWORD");
        run.awaitMessage(MEASURING);
        assertThat(Serialization.asYaml(cluster.admin.pods().list()))
                .contains("PASSWORD")
                .doesNotContain("s3cr3t");

        Invocation ended = run.await();
        JsonNode result = new ObjectMapper().readTree(ended.out());
        assertThat(ended.err()).startsWith("Starting 4 workers in the namespace lab of the context test");
        assertThat(List.of("connected", "sent", "acknowledged", "delivered", "lost", "duplicated", "unsettled"))
                .map(field -> result.get(field).asInt())
                .as(ended.err())
                .containsExactly(44, 800, 800, 3200, 0, 0, 0);
        assertThat(result.at("/workers/clockOffsetMs").asDouble()).isBetween(1500.0, 2010.0);
        assertThat(result.at("/workers/clockBoundMs").asDouble()).isPositive();
        assertThat(result.at("/delivery/p90Ms").asDouble())
                .as("a latency that the clock's 2 s are not in")
                .isLessThan(1500);
    }

    @Test
    void workersThatAreKilledEvictedOrNeverScheduledLeaveItUndecided() throws Exception {
        Path logins = Files.writeString(folder.resolve("logins"), "me:s3cr3t");
        // The node has eight cores, so four of the five pods fit.
        Invocation.Apart run = start(
                load
                        + " --workers 5 --worker-cpu 2 --threads 1 --start-timeout 40s --publishers 50 --subscribers 5 --duration 8s --deadline 6s --require lost=0 --logins {}",
                logins);
        run.awaitMessage(MEASURING);
        List<String> running = cluster.node.running();
        cluster.admin.pods().withName(running.get(0)).evict();
        cluster.node.killWorker(running.get(1));

        JsonNode result = run.await().json(ExitCode.UNDECIDED);
        assertThat(result.get("verdict").asText()).isEqualTo("undecided");
        assertThat(result.at("/workers/lost").toString())
                .contains("never scheduled", "Insufficient cpu", "was evicted", "exit status 137");
        assertThat(result.get("delivered").asInt()).isPositive();
        assertThat(result.get("lost").asInt()).isZero();
    }

    @Test
    void anInterruptRemovesAllAndGivesTheResultSoFar() throws Exception {
        Invocation.Apart run = start(load + " --workers 2 --publishers 10 --duration 10m");
        run.awaitMessage(MEASURING);
        run.process().toHandle().destroy();

        assertThat(new ObjectMapper()
                        .readTree(run.await().out())
                        .get("interrupted")
                        .asBoolean())
                .isTrue();
        assertThat(cluster.admin.batch().v1().jobs().list().getItems()).isEmpty();
    }

    @Test
    void afterKill9TheDeadlineAndTheTimeToLiveRemoveAll() throws Exception {
        Invocation.Apart run = start(load + " --publishers 10 --duration 10m");
        run.awaitMessage(MEASURING);
        run.process().destroyForcibly().waitFor();

        Job job = cluster.admin.batch().v1().jobs().list().getItems().get(0);
        assertThat(job.getSpec().getActiveDeadlineSeconds()).isBetween(600L, 1800L);
        assertThat(job.getSpec().getTtlSecondsAfterFinished()).isBetween(1, 600);
        // The test has no time to wait for them, so it brings both forward.
        cluster.admin
                .resource(job)
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        "{\"spec\": {\"activeDeadlineSeconds\": 1, \"ttlSecondsAfterFinished\": 1}}");
    }

    @Test
    void aCampaignResumesWithTheShardThatWasLost() throws Exception {
        Programs.needCap();
        String run = "run {} --workers 2 --out {}" + ON;
        Path out = folder.resolve("results");
        Invocation.Apart first = start(run, campaign("mosquitto", 2), out);
        first.awaitMessage("Worker 1: Broker:");
        cluster.node.killWorker(cluster.node.running().get(1));

        JsonNode cut = first.await().json(ExitCode.UNDECIDED);
        assertThat(cut.get("verdict").asText()).isEqualTo("undecided");
        assertThat(cut.at("/missing/0/repeat").asInt()).isEqualTo(2);

        Invocation second = start(run, campaign("mosquitto", 2), out).await();
        JsonNode whole = second.json(ExitCode.DONE);
        assertThat(second.err()).contains("1 of 2 shards are finished", "Starting 1 worker ");
        assertThat(whole.at("/cells/0")).isEqualTo(cut.at("/cells/0"));
        assertThat(whole.at("/cells/1/findings/setup/broker/capMethod").asText())
                .isEqualTo("Kubernetes limit");
        assertThat(whole.at("/cells/1/findings/ranked/cases/0/result/cpuPercent")
                        .asDouble())
                .isBetween(1.0, 8.0);
        assertThat(Recording.open(out.resolve("cells/1-mosquitto-cpu-5-repeat-2/recording"))
                        .manifest()
                        .complete())
                .isTrue();
    }

    @Test
    void anImageRunsBesideItsWorker() throws Exception {
        Programs.needCap();
        JsonNode result = start("run {} --out {}" + ON, campaign("'docker:mosquitto'", 1), folder.resolve("results"))
                .await()
                .json(ExitCode.DONE);

        assertThat(result.at("/cells/0/findings/setup/broker").toString())
                .contains("eclipse-mosquitto", "Kubernetes limit");
    }

    @Test
    void anImageThatCrashesIsNamedWithItsLastWords() throws Exception {
        Programs.needCap();
        Invocation run = start(
                        "run {} --out {}" + ON,
                        campaign(
                                "{image: own, command: [sh, -c, 'echo cannot write to its folder; exit 3', '{port}']}",
                                1),
                        folder.resolve("results"))
                .await();

        assertThat(run.out() + run.err()).contains("exit status 3", "cannot write to its folder");
    }

    @Test
    void aMissingRightToLogsIsNamedBeforeAnyPodIsMade() throws Exception {
        Resource<Role> role = cluster.admin.rbac().roles().withName("brokercast");
        List<PolicyRule> rules = role.get().getRules();
        role.edit(whole -> new RoleBuilder(whole)
                .removeMatchingFromRules(rule -> rule.getResources().contains("pods/log"))
                .build());
        try {
            start(load + " --publishers 1").await().assertRefused(ExitCode.MACHINE, "pods/log");
        } finally {
            role.edit(cut -> new RoleBuilder(cut).withRules(rules).build());
        }
    }

    private Path campaign(String brokers, int repeats) throws IOException {
        return Files.writeString(
                folder.resolve("campaign.yaml"),
                "{brokers: [" + brokers + "], cpu: [5], repeats: " + repeats
                        + ", profile: {think: 0..10ms}, warmup: 1s, record: {clients: [2, 4], duration: 3s},"
                        + " train: {model: linear}, forecast: {test: 0s, budget: 1s}, rank: {clients: 20, duration: 4s}}");
    }

    @Test
    void aRefusalNamesItsCauseAndADryRunMakesNothing() throws Exception {
        start(load + " --publishers 1 --namespace default")
                .await()
                .assertRefused(ExitCode.MACHINE, "src/examples/rbac.yaml");
        start(load + " --publishers 1 --context other")
                .await()
                .assertRefused(ExitCode.BAD_INPUT, "has no context 'other'. It has [test]");
        start("load --broker mqtt://127.0.0.1:1 --publishers 1" + ON)
                .await()
                .assertRefused(ExitCode.MACHINE, "connection refused");

        Invocation dry = start(
                        load.replace(" --json", "") + " --publishers 1 --username me --password-env PASSWORD --dry-run")
                .await();
        assertThat(dry.out())
                .contains("completionMode: \"Indexed\"", "kind: \"Secret\"")
                .doesNotContain(
                        "s3cr3t", Base64.getEncoder().encodeToString("s3cr3t".getBytes(StandardCharsets.UTF_8)));
        assertThat(start("run {} --dry-run" + ON.replace(" --json", ""), campaign("'docker:hivemq'", 1))
                        .await()
                        .out())
                .contains("runAsGroup: 0");
    }
}
