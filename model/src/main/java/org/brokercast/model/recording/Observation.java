package org.brokercast.model.recording;

/** A case that ran to its end on a real broker, with its score. */
public record Observation(Case of, Case.Result result, Score score) {}
