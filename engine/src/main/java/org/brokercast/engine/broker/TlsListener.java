package org.brokercast.engine.broker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.brokercast.engine.mqtt.Endpoint;

/**
 * The second listener of a broker that we started.
 *
 * @param certificate the one that it shows, in PEM
 * @param plain the first listener, without TLS
 */
public record TlsListener(Endpoint endpoint, Path certificate, Endpoint plain) {
    static final String PORT = "{tlsport}";

    private static final String ALIAS = "broker";

    /** Makes a throwaway RSA key for the loopback address, and names its files to the broker's configuration. */
    static TlsListener prepare(Placeholders placeholders, Path scratch) throws IOException {
        Path store = scratch.resolve("broker.p12");
        String password = placeholders.fill("{cookie}");
        List<String> keytool = new ArrayList<>(List.of(JdkTool.path("keytool"), "-keystore", store.toString()));
        keytool.addAll(List.of(("-genkeypair -alias " + ALIAS
                        + " -keyalg RSA -keysize 2048 -validity 30 -dname CN=localhost -ext san=ip:127.0.0.1 -storepass:env STORE_PASSWORD")
                .split(" ", -1)));
        JdkTool.run(keytool, Map.of("STORE_PASSWORD", password));
        try {
            KeyStore keys = KeyStore.getInstance(store.toFile(), password.toCharArray());
            Path certificate = pem(
                    scratch.resolve("broker.crt"),
                    "CERTIFICATE",
                    keys.getCertificate(ALIAS).getEncoded());
            Path key = pem(
                    scratch.resolve("broker.key"),
                    "PRIVATE KEY",
                    keys.getKey(ALIAS, password.toCharArray()).getEncoded());
            placeholders.set("cert", certificate).set("key", key).set("keystore", store);
            return new TlsListener(
                    new Endpoint(Endpoint.Scheme.MQTTS, "127.0.0.1", Integer.parseInt(placeholders.fill(PORT)), ""),
                    certificate,
                    Endpoint.loopback(placeholders.port()));
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    private static Path pem(Path file, String label, byte[] bytes) throws IOException {
        return Files.writeString(
                file,
                "-----BEGIN " + label + "-----\n"
                        + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes) + "\n-----END " + label
                        + "-----\n");
    }
}
