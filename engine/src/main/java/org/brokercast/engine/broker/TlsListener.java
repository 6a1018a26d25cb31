package org.brokercast.engine.broker;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.brokercast.engine.mqtt.Endpoint;

/**
 * The second listener of a broker that we started.
 *
 * @param certificate the one that it shows, in PEM
 * @param plain the first listener, without TLS
 */
public record TlsListener(Endpoint endpoint, Path certificate, Endpoint plain) {
    public static final String PORT = "{tlsport}";

    private static final String HOST = "127.0.0.1";
    private static final int KEY_BITS = 2048;
    private static final Duration VALIDITY = Duration.ofDays(30);

    /** Makes a throwaway RSA key for the loopback address, and names its files to the broker's configuration. */
    public static TlsListener prepare(Placeholders placeholders, Path scratch) throws IOException {
        Path certificateFile = scratch.resolve("broker.crt");
        Path keyFile = scratch.resolve("broker.key");
        Path storeFile = scratch.resolve("broker.p12");
        char[] password = placeholders.fill("{cookie}").toCharArray();
        try (JcaPEMWriter certificateOut = new JcaPEMWriter(Files.newBufferedWriter(certificateFile));
                JcaPEMWriter keyOut = new JcaPEMWriter(Files.newBufferedWriter(keyFile));
                OutputStream storeOut = Files.newOutputStream(storeFile)) {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(KEY_BITS);
            KeyPair keys = generator.generateKeyPair();
            Certificate certificate = selfSigned(keys);
            certificateOut.writeObject(certificate);
            keyOut.writeObject(new JcaPKCS8Generator(keys.getPrivate(), null));
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            store.setKeyEntry("broker", keys.getPrivate(), password, new Certificate[] {certificate});
            store.store(storeOut, password);
        } catch (GeneralSecurityException | OperatorCreationException e) {
            throw new IOException(e);
        }
        placeholders.set("cert", certificateFile).set("key", keyFile).set("keystore", storeFile);
        Endpoint secure = new Endpoint(Endpoint.Scheme.MQTTS, HOST, Integer.parseInt(placeholders.fill(PORT)), "");
        return new TlsListener(secure, certificateFile, Endpoint.loopback(placeholders.port()));
    }

    private static Certificate selfSigned(KeyPair keys)
            throws IOException, GeneralSecurityException, OperatorCreationException {
        X500Name name = new X500Name("CN=localhost");
        GeneralNames address = new GeneralNames(new GeneralName(GeneralName.iPAddress, HOST));
        Instant now = Instant.now();
        BigInteger serial = BigInteger.valueOf(now.toEpochMilli());
        var unsigned = new JcaX509v3CertificateBuilder(
                        name, serial, Date.from(now), Date.from(now.plus(VALIDITY)), name, keys.getPublic())
                .addExtension(Extension.subjectAlternativeName, false, address);
        return new JcaX509CertificateConverter()
                .getCertificate(unsigned.build(new JcaContentSignerBuilder("SHA384withRSA").build(keys.getPrivate())));
    }
}
