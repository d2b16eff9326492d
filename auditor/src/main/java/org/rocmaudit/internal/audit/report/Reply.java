package org.rocmaudit.internal.audit.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.SubjectVerdict;
import org.rocmaudit.internal.model.subject.Device;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.subject.Machine;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * The answer for one subject and one GPU of a machine.
 *
 * @param workingOverride where it fails, a setting that the GPU is known to work with, and under which it would run
 */
record Reply(
        GpuTarget gpu,
        GpuEnvironment.EffectiveGpu sighting,
        SubjectVerdict ruling,
        GpuEnvironment.@Nullable GfxOverride workingOverride) {
    /** GPUs that the environment hides get no reply, unless it hides them all. Equal ones get one between them. */
    static List<Reply> to(Machine machine, Audit audit) {
        GpuEnvironment environment = audit.system().environment().on(machine);
        List<Device> visible = environment.visibleAmong(machine.gpus());
        Map<String, Reply> replies = new LinkedHashMap<>();
        for (Device gpu : visible.isEmpty() ? machine.gpus() : visible) {
            GpuEnvironment.EffectiveGpu sighting = visible.isEmpty() ? environment.hidden(gpu) : environment.see(gpu);
            SubjectVerdict ruling = audit.on(sighting);
            GpuEnvironment.GfxOverride override = ruling.answer().fails() && !visible.isEmpty()
                    ? workingOverride(gpu, visible, environment, audit)
                    : null;
            replies.putIfAbsent(
                    gpu.target() + " " + sighting.seen(), new Reply(gpu.target(), sighting, ruling, override));
        }
        return List.copyOf(replies.values());
    }

    private static GpuEnvironment.@Nullable GfxOverride workingOverride(
            Device gpu, List<Device> gpus, GpuEnvironment environment, Audit audit) {
        String variable = environment.overrideVariable(gpu, gpus);
        Stream<String> candidates = audit.table().overridesFor(gpu.target().processor()).stream();
        // Where an override is the trouble, naming the GPU itself undoes it.
        return Stream.concat(
                        Stream.of(gpu.target().processor())
                                .filter(any -> !environment.overrides().isEmpty()),
                        candidates)
                .map(GpuTarget::of)
                .map(target -> new GpuEnvironment.GfxOverride(variable, target.version(), target))
                .filter(override ->
                        audit.on(environment.with(override).see(gpu)).answer() == Answer.YES)
                .findFirst()
                .orElse(null);
    }
}
