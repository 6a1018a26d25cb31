package org.brokercast.engine.broker;

import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.apache.commons.codec.digest.DigestUtils;
import org.brokercast.model.MachineException;

/** A digest of what a broker is made of, by which a later run can tell that it has changed. */
public final class Fingerprint {
    private final MessageDigest digest = DigestUtils.getSha256Digest();

    public Fingerprint text(String text) {
        DigestUtils.updateDigest(digest, text + '\0');
        return this;
    }

    public Fingerprint file(Path file) {
        try {
            DigestUtils.updateDigest(digest, file);
        } catch (IOException e) {
            throw new MachineException("Cannot read " + file + " (" + e + "). Make it readable.", e);
        }
        return this;
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(digest.digest());
    }
}
