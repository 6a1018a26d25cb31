package org.brokercast.app.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.LogWatch;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.brokercast.app.Cluster;
import org.brokercast.app.Programs;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@Timeout(240)
class ManyLogsTest {
    private static final String POD = """
        apiVersion: v1
        kind: Pod
        metadata: {name: one, annotations: {batch.kubernetes.io/job-completion-index: '0'}}
        spec:
          automountServiceAccountToken: false
          securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
          containers:
            - name: worker
              image: none
              command: [sh, -c, 'echo x; sleep 300']
              securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
        """;

    @Test
    void theLeaderHoldsMoreLogsOpenThanOneHttp2ConnectionAllows(@TempDir Path home) throws Exception {
        Stream.of("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "openssl")
                .forEach(Programs::need);
        try (Cluster cluster = new Cluster(home);
                KubernetesClient client = KubernetesWorkers.clientFor(
                        Config.fromKubeconfig(new File(cluster.environment().get("KUBECONFIG"))))) {
            cluster.node.keepStreamsOpen();
            cluster.admin.resource(POD).create();
            Cluster.await(() -> "Running"
                    .equals(client.pods().withName("one").get().getStatus().getPhase()));

            List<LogWatch> logs = new ArrayList<>();
            while (logs.size() < 130) {
                logs.add(client.pods().withName("one").withReadyWaitTimeout(0).watchLog());
                assertThat(logs.get(logs.size() - 1).getOutput().read()).isEqualTo('x');
            }
            logs.forEach(LogWatch::close);
        }
    }
}
