package org.rocmaudit.internal.judge.kernels.runtime;

import java.util.List;
import java.util.Optional;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;

/** HIP's choice among the entries of one bundle: the exact processor, then its generic target, then SPIR-V. */
public final class Selection {
    private Selection() {}

    /** A feature that {@code wanted} leaves open fits any entry. */
    public static Optional<DeviceCode> choose(List<DeviceCode> entries, GpuTarget wanted, TargetTable table) {
        DeviceCode generic = null;
        DeviceCode spirv = null;
        for (DeviceCode code : entries) {
            GpuTarget target = code.target();
            if (target.matches(wanted)) {
                return Optional.of(code);
            }
            if (generic == null
                    && table.isMember(wanted.processor(), target.processor())
                    && target.featuresFit(wanted)) {
                generic = code;
            } else if (target.isAmdSpirv() && wanted.isAmd()) {
                spirv = code;
            }
        }
        return Optional.ofNullable(generic != null ? generic : spirv);
    }

    /** Like {@link #choose}, and a generic target is also served by code for each of its members. */
    static Optional<DeviceCode> chooseOrMembers(List<DeviceCode> entries, GpuTarget wanted, TargetTable table) {
        Optional<DeviceCode> chosen = choose(entries, wanted, table);
        if (chosen.isPresent() || !wanted.isGeneric()) {
            return chosen;
        }
        List<Optional<DeviceCode>> ofMembers = table.gpusOf(wanted).stream()
                .map(member -> choose(entries, member, table))
                .toList();
        return ofMembers.stream().allMatch(Optional::isPresent) ? ofMembers.get(0) : Optional.empty();
    }

    public static boolean serves(List<DeviceCode> entries, GpuTarget wanted, TargetTable table) {
        return chooseOrMembers(entries, wanted, table).isPresent();
    }
}
