package org.brokercast.engine.cap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Setup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeptReferencesTest implements Progress {
    private static final Setup.Machine MACHINE = new Setup.Machine("Linux", "amd64", 2, "17", "AMD EPYC");
    private static final Setup.Machine XEON = new Setup.Machine("Linux", "amd64", 2, "17", "Xeon");

    private final List<String> warnings = new ArrayList<>();

    @TempDir
    Path folder;

    @Override
    public void warn(String message) {
        warnings.add(message);
    }

    private Path file() {
        return folder.resolve("state/speed.json");
    }

    private double learn(Setup.Machine machine, double reading) {
        return new KeptReferences(file()).learn(machine, reading, this);
    }

    private double[] learn(double... readings) {
        return DoubleStream.of(readings).map(reading -> learn(MACHINE, reading)).toArray();
    }

    @Test
    void noisyReadingsLeaveTheReferenceAsItIs() {
        assertThat(learn(100, 125, 80, 104, 190, 95, 110, 108)).containsOnly(100);
        assertThat(warnings).isEmpty();
    }

    @Test
    void aFirstReadingThatWasOffGivesWayToTheMedianAndThatIsSaid() {
        assertThat(learn(150, 100, 104, 98, 101, 99, 103)).containsExactly(150, 150, 150, 150, 101, 101, 101);
        assertThat(warnings).singleElement().asString().contains("0.67 times as long", "reference 150");
    }

    @Test
    void eachMachineHasItsOwnAndAChangeOfMachineIsSaid() {
        learn(100);

        assertThat(learn(XEON, 170)).isEqualTo(170);
        assertThat(warnings).singleElement().asString().contains("has changed", "Xeon");
        assertThat(learn(120)).containsExactly(100);
        assertThat(new KeptReferences(file()).kept(XEON)).contains(170.0);
    }

    @Test
    void aDamagedFileIsNamedAndKept() throws IOException {
        learn(100);
        String damaged = Files.readString(file()).replace("100.0", "0");
        Files.writeString(file(), damaged);

        assertThat(learn(120)).containsExactly(120);
        assertThat(warnings).singleElement().asString().contains(file().toString());
        assertThat(file()).hasContent(damaged);
    }

    @Test
    void version1Opens() throws IOException {
        Files.createDirectories(file().getParent());
        Files.copy(Path.of("src/test/resources/speed-v1.json"), file());

        assertThat(learn(55)).containsExactly(52.5);
        assertThat(learn(XEON, 30)).isEqualTo(31.2);
        assertThat(warnings).isEmpty();
    }

    @Test
    void theEnvironmentNamesTheFileOrTurnsItOff() {
        assertThat(KeptReferences.of(Map.of("HOME", "/h")).map(KeptReferences::file))
                .contains(Path.of("/h/.local/state/brokercast/speed.json"));
        assertThat(KeptReferences.of(Map.of("HOME", "/h", "XDG_STATE_HOME", "/s"))
                        .map(KeptReferences::file))
                .contains(Path.of("/s/brokercast/speed.json"));
        assertThat(KeptReferences.of(Map.of("HOME", "/h", "BROKERCAST_SPEED_FILE", "none")))
                .isEmpty();
    }
}
