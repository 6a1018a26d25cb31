package org.brokercast.bench.client;

import org.apache.commons.lang3.exception.ExceptionUtils;

/** Why an operation or a connection failed. The message starts with our own words, never with the broker's. */
public record Failure(Kind kind, String message) {

    /** Who or what is to blame. */
    public enum Kind {
        /** Nothing accepted the connection, or it broke. */
        CONNECTION,
        /** The broker answered, with a refusal or with nonsense. */
        BROKER,
        /** This machine ran out of files or ports. */
        MACHINE
    }

    /** Classifies what a socket threw. */
    static Failure of(Throwable thrown) {
        String text = String.valueOf(ExceptionUtils.getRootCause(thrown).getMessage());
        if (text.contains("Too many open files")) {
            return new Failure(
                    Kind.MACHINE, "this process may open no more files. Raise 'ulimit -n', or use fewer clients");
        }
        if (text.contains("assign requested address")) {
            return new Failure(
                    Kind.MACHINE, "this machine has run out of local ports. Use fewer clients or longer think times");
        }
        return new Failure(
                Kind.CONNECTION, text.contains("refused") ? "connection refused" : "connection failed: " + text);
    }
}
