package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AppleSiliconTest {
    /** The embedded broker gets this class path, and calls oshi, and through that JNA, as it starts. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "com/sun/jna/darwin-aarch64/libjnidispatch.jnilib",
                "oshi/annotation/concurrent/NotThreadSafe.class",
                "META-INF/native/libnetty_transport_native_kqueue_aarch_64.jnilib"
            })
    void theLibrariesHoldWhatItNeeds(String file) {
        assertThat(ClassLoader.getSystemResource(file)).isNotNull();
    }
}
