package org.brokercast.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SettingTest {
    private static final Setting.Wording CALLS = (setting, value) -> setting.name() + "(" + value + ")";

    @Test
    void aWordingNamesEachMentionWithItsValue() {
        assertThat(CALLS.apply("Raise " + Setting.CPU_PERIOD + ", or add " + Setting.REQUIRE.at("'$1 p99<50ms'") + "."))
                .isEqualTo("Raise CPU_PERIOD(), or add REQUIRE('$1 p99<50ms').");
    }

    @Test
    void otherTextStaysAsItIs() {
        String text = "the group ‹meters› has a deadline, [clients] and ‹cpus›";

        assertThat(CALLS.apply(text)).isEqualTo(text);
    }
}
