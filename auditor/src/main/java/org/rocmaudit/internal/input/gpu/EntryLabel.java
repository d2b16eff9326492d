package org.rocmaudit.internal.input.gpu;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.BadInputException;

/** The target that a container claims for one entry. It is null if the label says AMD but names no processor. */
record EntryLabel(@Nullable GpuTarget target) {
    /** Parses an id such as hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+. Empty for the host and for other CPUs. */
    static Optional<EntryLabel> ofBundleId(String id) throws BadInputException {
        List<String> fields = Words.fields(id, '-');
        if (fields.size() < 2 || fields.get(0).equals("host")) {
            return Optional.empty();
        }
        // A triple may have three parts or four; the target is what remains.
        int targetStart = fields.size() > 4
                        && (fields.get(4).startsWith("gfx") || fields.get(4).startsWith("sm_"))
                ? 4
                : 5;
        String target = String.join("-", fields.subList(Math.min(targetStart, fields.size()), fields.size()));
        return of(String.join("-", fields.subList(1, Math.min(4, fields.size()))), target);
    }

    static Optional<EntryLabel> of(String triple, String targetId) throws BadInputException {
        String architecture = Words.fields(triple, '-').get(0);
        if (architecture.equals("amdgcn") || architecture.startsWith("amdgpu")) {
            return Optional.of(
                    new EntryLabel(targetId.isEmpty() || targetId.equals("generic") ? null : amdTarget(targetId)));
        }
        if (triple.startsWith("spirv64-amd")) {
            return Optional.of(new EntryLabel(GpuTarget.of(GpuTarget.AMD_SPIRV)));
        }
        if (architecture.startsWith("spir")) {
            return Optional.of(
                    new EntryLabel(GpuTarget.of(triple.contains("-intel") ? architecture + "-intel" : architecture)));
        }
        return architecture.startsWith("nvptx") ? GpuTarget.parse(targetId).map(EntryLabel::new) : Optional.empty();
    }

    static GpuTarget amdTarget(String id) throws BadInputException {
        // Code object versions 2 and 3 write "gfx906+xnack" where later ones write "gfx906:xnack+".
        String modern = id.indexOf(':') >= 0
                ? id
                : id.replace("+xnack", ":xnack+")
                        .replace("+sram-ecc", ":sramecc+")
                        .replace("+sramecc", ":sramecc+");
        return GpuTarget.parse(modern)
                .filter(GpuTarget::isAmd)
                .orElseThrow(() -> new BadInputException("'" + id + "' is not an AMD target id"));
    }
}
