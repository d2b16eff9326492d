package org.rocmaudit.internal.audit.report;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Json.Added;

/**
 * How much code there is for one target.
 *
 * @param kernels null where kernels cannot be counted, as in SPIR-V
 * @param bytes the size after decompression
 * @param storedBytes the size in the files; null in a report of release 0.1.0
 */
public record TargetUsage(
        String target,
        CodeForm form,
        @Nullable Integer genericVersion,
        List<Integer> codeObjectVersions,
        int objects,
        @Nullable Integer kernels,
        long bytes,
        @Added @Nullable Long storedBytes) {

    public static TargetUsage of(DeviceCode code) {
        int generic = code.target().genericVersion();
        return new TargetUsage(
                code.target().id(),
                code.form(),
                generic == GpuTarget.NO_VERSION ? null : generic,
                code.codeObjectVersion() == 0 ? List.of() : List.of(code.codeObjectVersion()),
                1,
                code.kernels() == DeviceCode.UNKNOWN ? null : code.kernels(),
                code.size(),
                code.stored());
    }

    public static List<TargetUsage> sum(Stream<TargetUsage> usages) {
        SortedMap<String, TargetUsage> sums = new TreeMap<>(GpuTarget.NAME_ORDER);
        usages.forEach(
                usage -> sums.merge(usage.target + " " + usage.form + usage.genericVersion, usage, TargetUsage::plus));
        return List.copyOf(sums.values());
    }

    public TargetUsage plus(TargetUsage other) {
        return new TargetUsage(
                target,
                form,
                genericVersion,
                codeObjectVersions.equals(other.codeObjectVersions)
                        ? codeObjectVersions
                        : Stream.concat(codeObjectVersions.stream(), other.codeObjectVersions.stream())
                                .distinct()
                                .sorted()
                                .toList(),
                objects + other.objects,
                kernels == null || other.kernels == null
                        ? null
                        : (int) Math.min(Integer.MAX_VALUE, (long) kernels + other.kernels),
                bytes + other.bytes,
                storedBytes == null || other.storedBytes == null ? null : storedBytes + other.storedBytes);
    }

    public String describeSize() {
        return storedBytes == null ? Words.bytes(bytes) : Words.storedAndInflated(storedBytes, bytes);
    }
}
