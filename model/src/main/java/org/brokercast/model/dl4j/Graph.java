package org.brokercast.model.dl4j;

import org.brokercast.model.learning.Predictor;
import org.brokercast.model.neural.Scaling;

/** A network inside DL4J. It takes the scaled inputs of some steps side by side, and gives the scaled target. */
interface Graph {
    double LEARNING_RATE = 0.001;

    /** One step of Adam on the mean squared error. */
    void learn(float[][] inputs, float[][] targets);

    /** What DL4J itself computes. */
    float output(float[] inputs);

    /** The present weights as plain numbers. */
    Predictor snapshot(Scaling scaling);
}
