package org.brokercast.engine.cap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.brokercast.model.recording.Cap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Version 2's files, in a plain folder: a machine has only one version of the cpu controller. */
class CgroupTest {
    @TempDir
    Path mount;

    @Test
    void inVersion2TheGroupGoesUnderTheNearestAncestorThatHandsOutTheCpuController() throws IOException {
        Path membership = hierarchy("cpu memory");

        Cgroup group = Cgroup.create(mount, membership, "ours", 1L << 28).orElseThrow();
        group.admit(4242);
        group.limit(new Cap(2.5));
        Files.writeString(mount.resolve("user/ours/cpu.stat"), "usage_usec 1500\nuser_usec 1000\n");

        assertThat(mount.resolve("user/ours/cpu.max")).hasContent("2500 100000");
        assertThat(mount.resolve("user/ours/cgroup.procs")).hasContent("4242");
        assertThat(mount.resolve("user/ours/memory.max")).hasContent("268435456");
        assertThat(group.cpuMs()).hasValue(1.5);
        group.limit(Cap.parse("10 % @ 20ms"));
        assertThat(mount.resolve("user/ours/cpu.max")).hasContent("2000 20000");
        assertThat(group.quota()).hasValue(new Cap(10, 20));
    }

    @Test
    void anAncestorThatCanCapIsPreferredToANearerOneThatLimitsOnlyMemory() throws IOException {
        Path membership = hierarchy("memory");
        Files.writeString(mount.resolve("cgroup.subtree_control"), "cpu memory\n");

        assertThat(Cgroup.create(mount, membership, "ours", 1L << 28)
                        .orElseThrow()
                        .folders())
                .containsExactly(mount.resolve("ours"));
    }

    @Test
    void withoutTheCpuControllerThereIsNoGroup() throws IOException {
        assertThat(Cgroup.create(mount, hierarchy("cpuset memory"), "ours", null))
                .isEmpty();
    }

    private Path hierarchy(String controllersOfParent) throws IOException {
        for (Map.Entry<String, String> group :
                Map.of("", "", "user", controllersOfParent, "user/shell", "").entrySet()) {
            Path folder = Files.createDirectories(mount.resolve(group.getKey()));
            Files.writeString(folder.resolve("cgroup.subtree_control"), group.getValue() + "\n");
            Files.createFile(folder.resolve("cgroup.procs"));
            Files.createFile(folder.resolve("cgroup.controllers"));
        }
        return Files.writeString(mount.resolve("membership"), "0::/user/shell\n");
    }
}
