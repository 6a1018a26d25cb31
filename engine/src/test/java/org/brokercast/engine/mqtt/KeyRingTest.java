package org.brokercast.engine.mqtt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.X509KeyManager;
import org.brokercast.engine.Keys;
import org.brokercast.model.InputException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each file is written by openssl or keytool. In a command, OUT is that file, and PASS a file with its password. */
class KeyRingTest {
    private static final String EXPORT = "openssl pkcs12 -export -in client.pem -inkey client.key -certfile ca.pem ";

    private static Keys keys;
    private static int made;

    @BeforeAll
    static void makeKeys(@TempDir Path folder) throws IOException, InterruptedException {
        keys = Keys.in(folder);
        keys.run("openssl ecparam -name prime256v1 -out curve && " + EXPORT + "-passout pass:s3cr3t -out client.p12");
        keys.issue("ec", "ec:curve");
        keys.issue("ed", "ed25519");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
        client, '', openssl rsa -in client.key -traditional
        client, s3cr3t, openssl rsa -in client.key -traditional -aes256 -passout file:PASS
        client, s3cr3tü€, openssl rsa -in client.key -traditional -des3 -passout file:PASS
        client, s3cr3t, openssl pkcs8 -topk8 -in client.key -passout file:PASS
        client, s3cr3tü€, openssl pkcs8 -topk8 -in client.key -passout file:PASS
        client, '', openssl pkcs8 -topk8 -in client.key -passout pass:
        client, s3cr3t, openssl pkcs8 -topk8 -in client.key -v2 des3 -passout file:PASS
        client, s3cr3t, openssl pkcs8 -topk8 -in client.key -v1 PBE-SHA1-3DES -passout file:PASS
        client, s3cr3t, openssl pkcs8 -topk8 -in client.key -scrypt -passout file:PASS
        client, s3cr3t, openssl pkcs8 -topk8 -in client.key -outform DER -passout file:PASS
        client, '', openssl pkcs8 -topk8 -in client.key -outform DER -nocrypt
        ec, '', openssl ec -in ec.key
        ec, '', openssl ec -in ec.key -no_public
        ec, s3cr3t, openssl ec -in ec.key -aes128 -passout file:PASS
        ec, s3cr3t, openssl pkcs8 -topk8 -in ec.key -passout file:PASS
        ed, s3cr3t, openssl pkcs8 -topk8 -in ed.key -passout file:PASS
        """)
    void aKeyBesideItsCertificateOpens(String name, String password, String command) throws Exception {
        assertOpens(keys.file(name + ".pem"), make(command + " -out OUT", password), password, "CN=" + name);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
        s3cr3t, -passout file:PASS
        s3cr3tü€, -passout file:PASS
        '', -passout pass:
        s3cr3t, -legacy -passout file:PASS
        s3cr3tü€, -legacy -passout file:PASS
        '', -legacy -passout pass:
        '', -keypbe NONE -certpbe NONE -nomac -passout pass:
        """)
    void aStoreOfOpensslOpensAsAClientAndAsAuthorities(String password, String options) throws Exception {
        assertOpens(make(EXPORT + options + " -out OUT", password), null, password, "CN=client", "CN=ca");
        Path trusted = make("openssl pkcs12 -export -nokeys -in ca.pem " + options + " -out OUT", password);
        assertThat(names(KeyRing.authorities(trusted, secret(password), ""))).containsExactly("CN=ca");
    }

    @ParameterizedTest
    @CsvSource({"PKCS12, ''", "PKCS12, -J-Dkeystore.pkcs12.legacy", "JKS, ''"})
    void aStoreOfKeytoolOpensAsAClientAndAsAuthorities(String type, String options) throws Exception {
        Path own = make(
                "keytool -importkeystore -srckeystore client.p12 -srcstorepass s3cr3t -destkeystore OUT"
                        + " -deststorepass s3cr3t -deststoretype " + type + " " + options,
                "");
        Path trusted = make(
                "keytool -importcert -noprompt -file ca.pem -keystore OUT -storepass s3cr3t -storetype " + type + " "
                        + options,
                "");

        assertOpens(own, null, "s3cr3t", "CN=client", "CN=ca");
        assertThat(names(KeyRing.authorities(trusted, secret("s3cr3t"), ""))).containsExactly("CN=ca");
    }

    @Test
    void onePemMayHoldEverythingInAnyOrder() throws IOException {
        StringBuilder text = new StringBuilder("\ufeff");
        for (String part : List.of("ca.pem", "curve", "ec.key", "ec.pem")) {
            text.append(Files.readString(keys.file(part)).indent(2).replace("\n", "\r\n"));
        }

        assertOpens(Files.writeString(keys.file("all.pem"), text), null, "", "CN=ec", "CN=ca");
    }

    @Test
    void aKeyIsDecryptedOnce() {
        assertThat(KeyRing.client(keys.file("client.p12"), null, secret("s3cr3t"), ""))
                .isSameAs(KeyRing.client(keys.file("client.p12"), null, secret("s3cr3t"), ""));
    }

    @Test
    void anUnusableFileIsNamed() throws Exception {
        byte[] store = Files.readAllBytes(keys.file("client.p12"));
        Files.write(keys.file("cut.p12"), Arrays.copyOf(store, store.length / 2));
        Files.writeString(keys.file("empty.pem"), "");
        Files.writeString(
                keys.file("two.key"), Files.readString(keys.file("ec.key")) + Files.readString(keys.file("ed.key")));

        Map.of(
                        "cut.p12", "is damaged",
                        "empty.pem", "is damaged",
                        "absent.key", "no such file",
                        "client.pem", "holds no private key",
                        "two.key", "holds 2 private keys",
                        "server.key", "belongs to no certificate",
                        "ec.key", "belongs to no certificate")
                .forEach((key, words) -> assertThatThrownBy(
                                () -> KeyRing.client(keys.file("client.pem"), keys.file(key), null, ""))
                        .isInstanceOf(InputException.class)
                        .hasMessageContainingAll(key, words));
        assertThatThrownBy(() -> KeyRing.authorities(keys.file("ca.key"), null, ""))
                .hasMessageContaining("ca.key holds no certificate");
    }

    private static void assertOpens(Path cert, @Nullable Path key, String password, String... chain) {
        X509KeyManager opened =
                (X509KeyManager) KeyRing.client(cert, key, secret(password), "").getKeyManagers()[0];
        assertThat(names(List.of(opened.getCertificateChain("client")))).containsExactly(chain);
        if (!password.isEmpty()) {
            Path locked = key == null ? cert : key;
            assertThatThrownBy(() -> KeyRing.client(cert, key, null, "this"))
                    .hasMessage(locked + " needs a password. Give it with this.");
            assertThatThrownBy(() -> KeyRing.client(cert, key, secret("guess"), "this"))
                    .hasMessage(locked + " does not open with the password from a test. Give the right one with this.");
        }
    }

    private static Path make(String command, String password) throws IOException, InterruptedException {
        String name = "made-" + made++;
        Files.writeString(keys.file("PASS"), password + "\n");
        keys.run(command.replace("OUT", name));
        return keys.file(name);
    }

    private static @Nullable Secret secret(String password) {
        return password.isEmpty() ? null : new Secret(password, "a test");
    }

    private static Stream<String> names(List<X509Certificate> certificates) {
        return certificates.stream().map(each -> each.getSubjectX500Principal().getName());
    }
}
