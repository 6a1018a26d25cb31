package org.brokercast.engine.mqtt;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.KeyManagerFactory;
import org.brokercast.model.InputException;
import org.brokercast.model.Setting;
import org.jspecify.annotations.Nullable;

/**
 * Opens the files of TLS, each once until it changes. Decrypting is slow by design, so a key that was checked before a run
 * must not be decrypted again on a thread that measures.
 */
final class KeyRing {
    private static final Map<Source, List<X509Certificate>> AUTHORITIES = new ConcurrentHashMap<>();
    private static final Map<List<Source>, KeyManagerFactory> CLIENTS = new ConcurrentHashMap<>();

    private record Source(
            Path file,
            FileTime changed,
            long bytes,
            @Nullable Secret password) {
        static Source of(Path file, @Nullable Secret password) {
            try {
                BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
                return new Source(file, facts.lastModifiedTime(), facts.size(), password);
            } catch (IOException e) {
                throw InputException.unreadable(file, e);
            }
        }
    }

    private KeyRing() {}

    /** Every certificate in a file. The remedy names the settings that give its password. */
    static List<X509Certificate> authorities(Path file, @Nullable Secret password, String remedy) {
        return AUTHORITIES.computeIfAbsent(
                Source.of(file, password),
                source -> KeyFile.read(file, password, remedy, false).certificates());
    }

    /** A client's key and its chain of certificates. Without a key's file, the certificate's holds both. */
    static KeyManagerFactory client(Path cert, @Nullable Path key, @Nullable Secret password, String remedy) {
        Path keyFile = Objects.requireNonNullElse(key, cert);
        return CLIENTS.computeIfAbsent(
                List.of(Source.of(cert, password), Source.of(keyFile, password)),
                sources -> open(cert, keyFile, password, remedy));
    }

    private static KeyManagerFactory open(Path cert, Path keyFile, @Nullable Secret password, String remedy) {
        KeyFile withKey = KeyFile.read(keyFile, password, remedy, true);
        List<X509Certificate> certificates =
                (cert.equals(keyFile) ? withKey : KeyFile.read(cert, password, remedy, false)).certificates();
        InputException.require(
                !withKey.keys().isEmpty(),
                keyFile + " holds no private key. Give the key's file with " + Setting.KEY
                        + ", or a PKCS#12 file with both as the certificate.");
        InputException.require(
                withKey.keys().size() == 1,
                keyFile + " holds " + withKey.keys().size() + " private keys. Export the client's own to a file,"
                        + " as with keytool -importkeystore -srcalias NAME.");
        PrivateKey key = withKey.keys().get(0);
        X509Certificate own = certificates.stream()
                .filter(certificate -> belongs(key, certificate))
                .findFirst()
                .orElseThrow(() -> new InputException("The key in " + keyFile + " belongs to no certificate in " + cert
                        + ". Give the key that the certificate was made for."));
        try {
            // This store stays in memory, and JKS is the kind that spends no time on encrypting.
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry("client", key, new char[0], chain(own, certificates));
            KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            managers.init(store, new char[0]);
            return managers;
        } catch (IOException | GeneralSecurityException e) {
            throw new InputException("Java cannot use the key in " + keyFile + ". Use one of RSA, EC or Ed25519.", e);
        }
    }

    private static boolean belongs(PrivateKey key, X509Certificate certificate) {
        if (key instanceof RSAKey rsa) {
            return certificate.getPublicKey() instanceof RSAKey other
                    && rsa.getModulus().equals(other.getModulus());
        }
        try {
            Signature signature = Signature.getInstance(
                    switch (key.getAlgorithm()) {
                        case "EC" -> "SHA256withECDSA";
                        case "DSA" -> "SHA256withDSA";
                        default -> key.getAlgorithm();
                    });
            signature.initSign(key);
            signature.update((byte) 0);
            byte[] signed = signature.sign();
            signature.initVerify(certificate.getPublicKey());
            signature.update((byte) 0);
            return signature.verify(signed);
        } catch (GeneralSecurityException otherKind) {
            return false;
        }
    }

    /** TLS wants each certificate before its issuer's, and a store keeps them in any order. */
    private static X509Certificate[] chain(X509Certificate own, List<X509Certificate> all) {
        List<X509Certificate> chain = new ArrayList<>();
        for (Optional<X509Certificate> next = Optional.of(own); next.isPresent(); ) {
            X509Certificate last = next.get();
            chain.add(last);
            next = all.stream()
                    .filter(issuer -> !chain.contains(issuer)
                            && issuer.getSubjectX500Principal().equals(last.getIssuerX500Principal()))
                    .findFirst();
        }
        return chain.toArray(X509Certificate[]::new);
    }
}
