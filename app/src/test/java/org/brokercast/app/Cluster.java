package org.brokercast.app;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A real API server with its Job controller and scheduler, on loopback. Its one user has only the role that the manual gives. */
public final class Cluster implements AutoCloseable {
    public static final String NAMESPACE = "lab";

    public final KubernetesClient admin;
    public final NodeStandIn node;
    private final Path home;
    private final String server;
    private final List<Process> processes = new ArrayList<>();

    public Cluster(Path home) throws Exception {
        this.home = home;
        String etcd = "http://127.0.0.1:" + freePort();
        String peer = "http://127.0.0.1:" + freePort();
        int port = freePort();
        server = "https://127.0.0.1:" + port;
        String adminToken = UUID.randomUUID().toString();
        String userToken = UUID.randomUUID().toString();
        Files.writeString(home.resolve("tokens"), adminToken + ",admin,1,system:masters\n" + userToken + ",tester,2\n");
        Files.writeString(home.resolve("admin.yaml"), kubeconfig(adminToken));
        Files.writeString(home.resolve("user.yaml"), kubeconfig(userToken));
        run(new ProcessBuilder("openssl", "genrsa", "-out", "accounts.key").directory(home.toFile()));

        start("etcd --data-dir etcd --listen-client-urls " + etcd + " --advertise-client-urls " + etcd
                + " --listen-peer-urls " + peer + " --initial-advertise-peer-urls " + peer
                + " --initial-cluster default=" + peer);
        start(
                "kube-apiserver --etcd-servers " + etcd
                        + " --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --endpoint-reconciler-type none --secure-port "
                        + port
                        + " --cert-dir certs --token-auth-file tokens --authorization-mode RBAC --service-cluster-ip-range 10.0.0.0/24 --service-account-issuer https://localhost"
                        + " --service-account-key-file accounts.key --service-account-signing-key-file accounts.key --disable-admission-plugins TaintNodesByCondition --kubelet-preferred-address-types InternalIP");
        await(() -> Files.exists(home.resolve("certs/apiserver.key")));
        admin = new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(home.resolve("admin.yaml").toFile()))
                .build();
        await(this::isReady);
        start(
                "kube-controller-manager --kubeconfig admin.yaml --leader-elect=false --secure-port 0 --controllers job,garbagecollector,ttl-after-finished,serviceaccount");
        start("kube-scheduler --kubeconfig admin.yaml --leader-elect=false --secure-port 0");

        // The strictest of Kubernetes' own policies refuses any pod that could be root.
        admin.resource(new NamespaceBuilder()
                        .withNewMetadata()
                        .withName(NAMESPACE)
                        .addToLabels("pod-security.kubernetes.io/enforce", "restricted")
                        .endMetadata()
                        .build())
                .create();
        admin.resource(Files.readString(
                        Path.of(Files.exists(Path.of("../src/examples")) ? ".." : ".", "src/examples/rbac.yaml")))
                .inNamespace(NAMESPACE)
                .create();
        admin.resource(new RoleBindingBuilder()
                        .withNewMetadata()
                        .withName("brokercast")
                        .endMetadata()
                        .withNewRoleRef("rbac.authorization.k8s.io", "Role", "brokercast")
                        .addNewSubject()
                        .withKind("User")
                        .withName("tester")
                        .endSubject()
                        .build())
                .create();
        node = new NodeStandIn(admin, Files.createDirectory(home.resolve("node")));
        await(() -> admin.serviceAccounts().withName("default").get() != null);
    }

    private boolean isReady() {
        try {
            return "ok".equals(admin.raw("/readyz"));
        } catch (KubernetesClientException notYet) {
            return false;
        }
    }

    static void run(ProcessBuilder command) throws IOException, InterruptedException {
        if (command.start().waitFor() != 0) {
            throw new IOException(command.command() + " failed");
        }
    }

    private String kubeconfig(String token) {
        return """
     apiVersion: v1
     kind: Config
     current-context: test
     clusters: [{name: test, cluster: {server: '%s', certificate-authority: '%s'}}]
     users: [{name: test, user: {token: %s}}]
     contexts: [{name: test, context: {cluster: test, user: test, namespace: %s}}]
     """.formatted(server, home.resolve("certs/apiserver.crt"), token, NAMESPACE);
    }

    private static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }

    private void start(String words) throws IOException {
        List<String> command = List.of(words.split(" "));
        processes.add(NodeStandIn.bound(command)
                .directory(home.toFile())
                .redirectOutput(home.resolve(command.get(0) + ".log").toFile())
                .start());
    }

    /** The test's own time limit ends the wait. */
    public static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(100);
        }
    }

    /** What makes a command use this cluster, as its user, and no other. */
    public Map<String, String> environment() {
        return Map.of("KUBECONFIG", home.resolve("user.yaml").toString());
    }

    /** The Jobs, pods and Secrets that it holds. */
    public List<HasMetadata> contents() {
        return Stream.of(admin.batch().v1().jobs(), admin.pods(), admin.secrets())
                .<HasMetadata>flatMap(kind -> kind.list().getItems().stream())
                .toList();
    }

    @Override
    public void close() throws IOException {
        node.close();
        admin.close();
        for (Process process : processes) {
            NodeStandIn.kill(process);
        }
    }
}
