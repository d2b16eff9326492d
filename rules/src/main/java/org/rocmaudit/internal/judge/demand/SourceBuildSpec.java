package org.rocmaudit.internal.judge.demand;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.rocmaudit.internal.model.facts.RocmField;
import org.rocmaudit.internal.model.facts.Stanza;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * What a source package says about the build of one of its binary packages.
 *
 * @param control the stanzas of debian/control, the source's first
 * @param command the call that lists the distribution's targets, and {@code listed} its answer; that is empty without a list
 */
public record SourceBuildSpec(
        Stanza built, List<Stanza> control, ListUse listUse, String command, Supplier<List<GpuTarget>> listed) {
    /** How the source stands to the distribution's list of targets. */
    public enum ListUse {
        /** debian/rules does not ask for it. */
        NOT_ASKED,
        ASKED,
        /** The source does without ROCm on this architecture, or under this build profile. */
        LEFT_OUT
    }

    /**
     * The target field in a stanza of debian/control.
     *
     * @param prefix such as "xb-", in lower case; dpkg copies the field into the package only if that has a b
     */
    public record Field(String name, String prefix, String value) {
        private static Optional<Field> in(Stanza stanza) {
            return RocmField.NAMES.stream()
                    .flatMap(name -> stanza.fields().entrySet().stream()
                            .sorted(Map.Entry.comparingByKey())
                            .filter(field ->
                                    field.getKey().replaceFirst("^x[sbc]+-", "").equalsIgnoreCase(name))
                            .map(field -> new Field(
                                    name,
                                    field.getKey().substring(0, field.getKey().length() - name.length()),
                                    field.getValue())))
                    .max(Comparator.comparing(Field::reachesPackage));
        }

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
        return control.stream()
                .filter(each ->
                        listUse != ListUse.LEFT_OUT && each.packageName().equals(built.packageName()))
                .findFirst()
                .flatMap(Field::in);
    }

    private List<Field> fieldsOfPackages() {
        return control.stream().skip(1).flatMap(each -> Field.in(each).stream()).toList();
    }

    /** A field in the source stanza. With XS- or XC-, one may stand there as a copy for the .dsc or the .changes. */
    public Optional<Field> misplacedField() {
        return Field.in(control.get(0))
                .filter(field -> field.reachesPackage()
                        || field.prefix().isEmpty()
                        || fieldsOfPackages().isEmpty());
    }

    /** The stanzas with the field are those for a GPU. Where none has it, any compiled package may be. */
    boolean isForAGpu(boolean userNamedTargets) {
        return !built.isDevelopment()
                && !built.isDebugSymbols()
                && listUse != ListUse.LEFT_OUT
                && (field().isPresent()
                        || (fieldsOfPackages().isEmpty()
                                && !built.architecture().equals("all")
                                && (userNamedTargets || listUse == ListUse.ASKED)));
    }

    /** Whether the source has a list of its own. A package with neither field nor kernels follows its siblings in that. */
    boolean spellsOutTargets(boolean hasKernels) {
        return field().map(own -> !own.mayGetLost())
                .orElse(!hasKernels && !fieldsOfPackages().stream().allMatch(Field::mayGetLost));
    }
}
