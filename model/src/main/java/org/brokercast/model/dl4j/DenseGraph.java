package org.brokercast.model.dl4j;

import java.util.Arrays;
import java.util.List;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.learning.Predictor;
import org.brokercast.model.neural.Layer;
import org.brokercast.model.neural.Network;
import org.brokercast.model.neural.Scaling;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.weights.WeightInit;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions;

/** A feed-forward network with Glorot weights and a linear output. */
final class DenseGraph implements Graph {
    private final MultiLayerNetwork network;

    DenseGraph(Learning learning, int steps, long seed) {
        this(learning, steps * Scaling.INPUTS, Activation.RELU, new Adam(LEARNING_RATE), seed);
    }

    DenseGraph(Learning learning, int inputs, Activation hidden, Adam updater, long seed) {
        NeuralNetConfiguration.Builder common = new NeuralNetConfiguration.Builder()
                .seed(seed)
                .weightInit(WeightInit.XAVIER_UNIFORM)
                .updater(updater);
        NeuralNetConfiguration.ListBuilder layers =
                (learning.weightDecay() > 0 ? common.weightDecay(learning.weightDecay()) : common).list();
        int width = inputs;
        // DL4J drops from a layer's inputs, is told the share that stays, and takes 0 for no dropout.
        double kept = 0;
        for (int units : learning.layers()) {
            layers.layer(new DenseLayer.Builder()
                    .nIn(width)
                    .nOut(units)
                    .dropOut(kept)
                    .activation(hidden)
                    .build());
            width = units;
            kept = learning.dropout() == 0 ? 0 : 1 - learning.dropout();
        }
        layers.layer(new OutputLayer.Builder(LossFunctions.LossFunction.MSE)
                .nIn(width)
                .nOut(1)
                .dropOut(kept)
                .activation(Activation.IDENTITY)
                .build());
        network = new MultiLayerNetwork(layers.build());
        // The weights are drawn from a generator that is seeded on building.
        network.init();
    }

    @Override
    public void learn(float[][] inputs, float[][] targets) {
        try (INDArray in = Nd4j.create(inputs);
                INDArray out = Nd4j.create(targets)) {
            network.fit(in, out);
        }
    }

    @Override
    public float output(float[] inputs) {
        return network.output(Nd4j.create(new float[][] {inputs})).getFloat(0);
    }

    @Override
    public Predictor snapshot(Scaling scaling) {
        return new Network(scaling, layers());
    }

    List<Layer> layers() {
        return Arrays.stream(network.getLayers())
                .map(layer -> new Layer(
                        layer.getParam("W").toFloatMatrix(), layer.getParam("b").toFloatVector()))
                .toList();
    }
}
