package org.brokercast.model.dl4j;

import java.lang.ref.Reference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.BroadcastOp;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.IndexAccumulation;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.ReduceOp;
import org.nd4j.linalg.api.ops.ScalarOp;
import org.nd4j.linalg.cpu.nativecpu.ops.NativeOpExecutioner;

/**
 * Keeps an operation's arrays alive until its native call has returned. ND4J frees an array's memory once the array is
 * unreachable, which in compiled code can be before the call that reads it, and the JVM then crashes.
 *
 * <p>It is public only because ND4J makes it by its name.
 */
public final class OperandKeepingExecutioner extends NativeOpExecutioner {
    @Override
    public INDArray exec(Op op, @Nullable OpContext context) {
        return keeping(op, () -> super.exec(op, context));
    }

    @Override
    public INDArray exec(BroadcastOp op, @Nullable OpContext context) {
        return keeping(op, () -> super.exec(op, context));
    }

    @Override
    public INDArray exec(ReduceOp op, @Nullable OpContext context) {
        return keeping(op, () -> super.exec(op, context));
    }

    @Override
    public INDArray exec(IndexAccumulation op, @Nullable OpContext context) {
        return keeping(op, () -> super.exec(op, context));
    }

    @Override
    public INDArray exec(ScalarOp op, @Nullable OpContext context) {
        return keeping(op, () -> super.exec(op, context));
    }

    @Override
    public INDArray[] exec(CustomOp op, OpContext context) {
        return keeping(op, () -> super.exec(op, context));
    }

    private static <T> T keeping(Object operation, Supplier<T> call) {
        try {
            return call.get();
        } finally {
            Reference.reachabilityFence(operation);
        }
    }
}
