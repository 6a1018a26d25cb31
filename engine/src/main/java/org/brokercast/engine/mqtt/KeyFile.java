package org.brokercast.engine.mqtt;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.UnrecoverableKeyException;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.pkcs.ContentInfo;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.X509TrustedCertificateBlock;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcePEMDecryptorProviderBuilder;
import org.bouncycastle.operator.InputDecryptorProvider;
import org.bouncycastle.pkcs.PKCS12PfxPdu;
import org.bouncycastle.pkcs.PKCS12SafeBag;
import org.bouncycastle.pkcs.PKCS12SafeBagFactory;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;
import org.brokercast.model.InputException;
import org.jspecify.annotations.Nullable;

/**
 * The certificates and private keys in one file, whose content tells its format: PEM, DER, PKCS#12 or JKS. Bouncy Castle
 * reads PKCS#12, because Java's own reader skips the authorities in a store that OpenSSL wrote, and refuses a password
 * that is not ASCII.
 */
final class KeyFile {
    private static final int MOST_BYTES = 16 << 20;
    private static final String PEM_START = "-----BEGIN ";
    private static final String JKS_START = "\u00fe\u00ed\u00fe\u00ed";
    private static final int PKCS12_VERSION = 3;

    private final Path file;
    private final @Nullable Secret password;
    private final String remedy;
    private final boolean withKeys;
    private final List<X509Certificate> certificates = new ArrayList<>();
    private final List<PrivateKey> keys = new ArrayList<>();

    /** Loaded only where something is encrypted, and never registered, so that a user's JVM keeps its providers. */
    private static final class Ciphers {
        static final Provider ALL = new BouncyCastleProvider();
    }

    /** One way in which a tool turns a password into bytes. */
    private record Spelling(String text, boolean terminated) {
        InputDecryptorProvider decryptor() {
            return new JcePKCSPBEInputDecryptorProviderBuilder()
                    .setProvider(Ciphers.ALL)
                    .setTryWrongPKCS12Zero(terminated)
                    .build(text.toCharArray());
        }
    }

    private interface Decryption<T> {
        T with(Spelling password) throws IOException, PKCSException;
    }

    private KeyFile(Path file, @Nullable Secret password, String remedy, boolean withKeys) {
        this.file = file;
        this.password = password;
        this.remedy = remedy;
        this.withKeys = withKeys;
    }

    /**
     * Reads a file.
     *
     * @param remedy the settings that give its password
     * @param withKeys otherwise its keys are passed over, and need no password
     */
    static KeyFile read(Path file, @Nullable Secret password, String remedy, boolean withKeys) {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MOST_BYTES);
        } catch (IOException e) {
            throw InputException.unreadable(file, e);
        }
        KeyFile content = new KeyFile(file, password, remedy, withKeys);
        try {
            content.parse(bytes);
        } catch (InputException e) {
            throw e;
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            throw new InputException(
                    file + " is damaged, or is no certificate or key in PEM, DER, PKCS#12 or JKS. Check the path, or"
                            + " export it again.",
                    e);
        }
        return content;
    }

    /** At least one. */
    List<X509Certificate> certificates() {
        InputException.require(!certificates.isEmpty(), file + " holds no certificate. Check the path.");
        return certificates;
    }

    List<PrivateKey> keys() {
        return keys;
    }

    private void parse(byte[] bytes) throws IOException, GeneralSecurityException {
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        if (text.startsWith(JKS_START)) {
            parseJks(bytes);
        } else if (text.contains(PEM_START)) {
            parsePem(text.substring(text.indexOf(PEM_START)));
        } else {
            parseDer(bytes);
        }
    }

    private void parsePem(String text) throws IOException, GeneralSecurityException {
        String unindented = text.lines().map(String::strip).collect(Collectors.joining("\n"));
        try (PEMParser parser = new PEMParser(new StringReader(unindented))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                add(block);
            }
        }
    }

    private void parseDer(byte[] bytes) throws IOException, GeneralSecurityException {
        ASN1Sequence parts = ASN1Sequence.getInstance(bytes);
        if (!(parts.getObjectAt(0) instanceof ASN1Integer version)) {
            add(parts.size() == 2 ? new PKCS8EncryptedPrivateKeyInfo(bytes) : new X509CertificateHolder(bytes));
        } else if (version.hasValue(PKCS12_VERSION)) {
            parsePkcs12(new PKCS12PfxPdu(bytes));
        } else {
            add(PrivateKeyInfo.getInstance(parts));
        }
    }

    private void parsePkcs12(PKCS12PfxPdu store) throws IOException, GeneralSecurityException {
        for (ContentInfo part : store.getContentInfos()) {
            PKCS12SafeBag[] bags = part.getContentType().equals(PKCSObjectIdentifiers.encryptedData)
                    ? decrypt(spelling -> new PKCS12SafeBagFactory(part, spelling.decryptor()).getSafeBags())
                    : new PKCS12SafeBagFactory(part).getSafeBags();
            for (PKCS12SafeBag bag : bags) {
                add(bag.getBagValue());
            }
        }
    }

    /** The certificates of a JKS are not encrypted, so only a key needs the password. */
    private void parseJks(byte[] bytes) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(new ByteArrayInputStream(bytes), null);
        for (String alias : Collections.list(store.aliases())) {
            Certificate[] chain = store.getCertificateChain(alias);
            for (Certificate certificate : chain == null ? List.of(store.getCertificate(alias)) : List.of(chain)) {
                certificates.add((X509Certificate) certificate);
            }
            if (withKeys && store.isKeyEntry(alias)) {
                try {
                    keys.add((PrivateKey) store.getKey(alias, passwordText().toCharArray()));
                } catch (UnrecoverableKeyException e) {
                    throw locked();
                }
            }
        }
    }

    /** Passes over whatever else a file may hold, such as a curve's parameters. */
    private void add(Object item) throws IOException, GeneralSecurityException {
        if (item instanceof X509CertificateHolder certificate) {
            certificates.add((X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(certificate.getEncoded())));
        } else if (item instanceof X509TrustedCertificateBlock block) {
            add(block.getCertificateHolder());
        } else if (withKeys) {
            addKey(item);
        }
    }

    private void addKey(Object item) throws IOException {
        if (item instanceof PrivateKeyInfo key) {
            keys.add(new JcaPEMKeyConverter().getPrivateKey(key));
        } else if (item instanceof PEMKeyPair pair) {
            addKey(pair.getPrivateKeyInfo());
        } else if (item instanceof PKCS8EncryptedPrivateKeyInfo encrypted) {
            addKey(decrypt(spelling -> encrypted.decryptPrivateKeyInfo(spelling.decryptor())));
        } else if (item instanceof PEMEncryptedKeyPair encrypted) {
            addKey(decrypt(spelling -> encrypted.decryptKeyPair(new JcePEMDecryptorProviderBuilder()
                    .setProvider(Ciphers.ALL)
                    .build(spelling.text.toCharArray()))));
        }
    }

    /** A wrong password yields noise, on which a parser may fail in any way. */
    private <T> T decrypt(Decryption<T> decryption) {
        for (Spelling spelling : spellings()) {
            try {
                return decryption.with(spelling);
            } catch (IOException | PKCSException | RuntimeException e) {
                if (ExceptionUtils.indexOfType(e, NoSuchAlgorithmException.class) >= 0) {
                    throw new InputException(
                            file + " is encrypted with a cipher that Brokercast lacks. Export it again with AES.", e);
                }
            }
        }
        throw locked();
    }

    /**
     * PKCS#12 writes an empty password with or without its terminator. PBKDF2 pads with zeros, so there a zero stands for
     * it, which Bouncy Castle accepts. OpenSSL's older ciphers take the bytes of UTF-8 one by one.
     */
    private List<Spelling> spellings() {
        String text = passwordText();
        if (text.isEmpty()) {
            return List.of(new Spelling("\0", false), new Spelling("", true), new Spelling("", false));
        }
        String bytewise = new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
        return List.of(new Spelling(text, false), new Spelling(bytewise, false));
    }

    private String passwordText() {
        return password == null ? "" : password.value();
    }

    private InputException locked() {
        return new InputException(
                password == null
                        ? file + " needs a password. Give it with " + remedy + "."
                        : file + " does not open with " + password + ". Give the right one with " + remedy + ".");
    }
}
