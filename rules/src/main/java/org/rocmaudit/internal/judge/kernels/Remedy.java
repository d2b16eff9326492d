package org.rocmaudit.internal.judge.kernels;

import java.util.List;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.target.GpuTarget;

/** Says what someone who ships the software has to do about an obstacle. */
public final class Remedy {
    private Remedy() {}

    /** {@code isFileNamed} says that the reader has just seen the faulty file's name, so that "it" will do. */
    public static String of(Obstacle obstacle, List<GpuTarget> gpus, boolean isFileNamed) {
        Node file = obstacle.file();
        Cause cause = obstacle.cause();
        boolean lacksArchives =
                cause.scope() == Cause.Scope.TARGET_IN_BINARY && file.facts().kpack() != null;
        return obstacle.detail()
                .ownRemedy()
                .or(() -> DeviceWheels.remedy(obstacle, gpus))
                .orElse(
                        lacksArchives
                                ? "ship the kpack archives for these targets"
                                : cause.remedyFor(file.name(), isFileNamed));
    }
}
