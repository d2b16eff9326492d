package org.rocmaudit.internal.judge.demand;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * What a Debian source package asks of the build of one of its binary packages.
 *
 * @param sourceField the target field in the source stanza of debian/control, if there is one
 * @param packageFields the target field of each binary stanza that has one, by package name
 * @param optimises false under DEB_BUILD_OPTIONS=noopt
 * @param command the call that lists the distribution's targets, such as "rocm-target-arch --reduce"
 * @param listedTargets runs that command; it gives no target if the source does not use the list
 */
public record SourceBuildSpec(
        PackageInfo built,
        @Nullable Field sourceField,
        Map<String, Field> packageFields,
        boolean optimises,
        ListUse listUse,
        String command,
        Supplier<List<GpuTarget>> listedTargets) {

    /** Whether the source takes its targets from the distribution's list. */
    public enum ListUse {
        /** The build is not known to ask for the list. */
        NOT_ASKED,
        ASKED,
        /** The source is built without ROCm on this architecture, or under this build profile. */
        LEFT_OUT
    }

    /**
     * The target field in a stanza of debian/control.
     *
     * @param prefix such as "xb-", in lower case; dpkg copies the field into the package only if the prefix has a b
     */
    public record Field(String name, String prefix, String value) {
        public boolean reachesPackage() {
            return prefix.contains("b");
        }

        /** dpkg drops a field whose substvar is empty, and one that lacks the prefix. */
        public boolean mayGetLost() {
            return value.contains("${") || !reachesPackage();
        }
    }

    /** The field in this package's own stanza. */
    public Optional<Field> field() {
        return listUse == ListUse.LEFT_OUT ? Optional.empty() : Optional.ofNullable(packageFields.get(built.name()));
    }

    /**
     * A field in the source stanza that belongs in a binary stanza. An XS- or XC- field is fine there as a copy for the
     * .dsc or the .changes file, as long as some package has the field too.
     */
    public Optional<Field> misplacedField() {
        return Optional.ofNullable(sourceField)
                .filter(field -> field.reachesPackage() || field.prefix().isEmpty() || packageFields.isEmpty());
    }

    /** The packages whose stanzas have the field are meant for a GPU. If no stanza has it, any compiled package may be. */
    boolean isForAGpu(boolean userNamedTargets) {
        if (built.purpose() != PackageInfo.Purpose.ORDINARY || listUse == ListUse.LEFT_OUT) {
            return false;
        }
        if (!packageFields.isEmpty()) {
            return field().isPresent();
        }
        return !built.architecture().equals("all") && (userNamedTargets || listUse == ListUse.ASKED);
    }

    /**
     * Whether debian/control lists the targets itself, so that the distribution's list does not apply. A package with
     * neither a field nor kernels, such as a wrapper, goes by the fields of its siblings.
     */
    boolean spellsOutTargets(boolean hasKernels) {
        if (field().isPresent()) {
            return !field().get().mayGetLost();
        }
        return !hasKernels && !packageFields.values().stream().allMatch(Field::mayGetLost);
    }
}
