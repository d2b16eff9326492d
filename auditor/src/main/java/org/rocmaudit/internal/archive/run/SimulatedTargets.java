package org.rocmaudit.internal.archive.run;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.deb.DebPackage;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.RocmField;
import org.rocmaudit.internal.model.facts.TensileIndex;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetNames;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;

/** One --pretend option. It rewrites the facts of a package as if that had been built for fewer or more processors. */
public record SimulatedTargets(String packageName, List<String> lost, List<String> gained) {
    /** Reads PACKAGE=-GPU,+GPU. */
    public static SimulatedTargets parse(String text, TargetTable table) {
        int equals = text.indexOf('=');
        List<String> changes = equals < 1
                ? List.of()
                : Words.fields(text.substring(equals + 1), ',').stream()
                        .map(String::strip)
                        .toList();
        if (changes.isEmpty() || !changes.stream().allMatch(change -> change.matches("[-+].+"))) {
            throw new UsageException("--pretend needs PACKAGE=-GPU,+GPU, found '" + text + "'");
        }
        return new SimulatedTargets(
                text.substring(0, equals), processors(changes, "-", table), processors(changes, "+", table));
    }

    private static List<String> processors(List<String> changes, String sign, TargetTable table) {
        return changes.stream()
                .filter(change -> change.startsWith(sign))
                .flatMap(change -> table.select(change.substring(1)).stream())
                .map(GpuTarget::processor)
                .distinct()
                .toList();
    }

    boolean isFor(Stanza control) {
        return control.packageName().equals(packageName);
    }

    /** A gained processor gets copies of the files and code of one that the package has, the model. */
    DebPackage apply(DebPackage deb) {
        List<String> built = builtProcessors(deb);
        String model = chooseModel(built);
        List<String> added =
                gained.stream().filter(processor -> !built.contains(processor)).toList();
        List<Entry> entries = new ArrayList<>();
        for (Entry entry : deb.entries()) {
            // A file for the model alone, such as Kernels-gfx1100.hsaco, is copied. Any other file gains the code
            // itself.
            boolean isModelFile = isNamedFor(entry, model);
            if (isModelFile) {
                added.forEach(processor -> entries.add(copyFor(processor, entry, model)));
            }
            if (lost.stream().noneMatch(processor -> isNamedFor(entry, processor))) {
                List<String> addedInside = isModelFile ? List.of() : added;
                entries.add(withCode(
                        entry,
                        group -> changedCode(group.entries(), model, addedInside),
                        part -> changedTensilePart(part, model, addedInside)));
            }
        }
        return new DebPackage(withChangedField(deb.control(), added), deb.postinst(), entries);
    }

    private static List<String> builtProcessors(DebPackage deb) {
        return deb.entries().stream()
                .map(Entry::facts)
                .filter(Objects::nonNull)
                .flatMap(facts -> facts.code().stream())
                .flatMap(group -> group.entries().stream())
                .map(DeviceCode::target)
                .filter(GpuTarget::isAmd)
                .map(GpuTarget::processor)
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
    }

    /** The last real processor, or else a generic target or SPIR-V. Refuses a package that lacks what it is to lose. */
    private String chooseModel(List<String> built) {
        String absent = lost.stream()
                .filter(processor -> !built.contains(processor))
                .findFirst()
                .orElse(null);
        if (built.isEmpty() || absent != null) {
            throw new UsageException(
                    "--pretend: " + packageName + " has no code" + (absent == null ? "" : " for " + absent)
                            + (built.isEmpty() ? "" : "; it has " + Words.spaced(built)));
        }
        List<String> real = built.stream()
                .filter(name -> !GpuTarget.of(name).isGeneric() && name.startsWith("gfx"))
                .toList();
        return real.isEmpty() ? built.get(0) : real.get(real.size() - 1);
    }

    private static boolean isNamedFor(Entry entry, String processor) {
        return TargetNames.in(entry.path()).stream().anyMatch(mention -> mention.is(processor));
    }

    private List<DeviceCode> changedCode(List<DeviceCode> entries, String model, List<String> added) {
        List<DeviceCode> changed = new ArrayList<>(entries);
        changed.removeIf(code -> lost.contains(code.target().processor()));
        Optional<DeviceCode> modelCode = entries.stream()
                .filter(code -> code.target().processor().equals(model))
                .findFirst();
        if (modelCode.isPresent()) {
            added.forEach(processor -> changed.add(modelCode.get().builtFor(GpuTarget.of(processor))));
        }
        return changed;
    }

    /** A Tensile index that names a file of the model also names the copies of that file. */
    private static Stream<String> changedTensilePart(String part, String model, List<String> added) {
        return Stream.concat(Stream.of(part), added.stream().map(processor -> part.replace(model, processor)))
                .distinct();
    }

    private static Entry copyFor(String processor, Entry modelFile, String model) {
        return withCode(
                modelFile.movedTo(modelFile.path().replace(model, processor)),
                group -> group.entries().stream()
                        .map(code -> code.builtFor(GpuTarget.of(processor)))
                        .toList(),
                part -> Stream.of(part.replace(model, processor)));
    }

    /** Rewrites a file's GPU code and, in a Tensile index, the names of the files that it refers to. */
    private static Entry withCode(
            Entry entry, Function<CodeGroup, List<DeviceCode>> newCode, Function<String, Stream<String>> newParts) {
        FileFacts old = entry.facts();
        if (old == null) {
            return entry;
        }
        TensileIndex index = old.tensileIndex();
        if (index != null) {
            index = new TensileIndex(index.parts().stream().flatMap(newParts).toList(), index.kernels());
        }
        FileFacts facts = new FileFacts(
                old.elf(),
                old.code().stream()
                        .map(group ->
                                new CodeGroup(group.packing(), group.member(), newCode.apply(group), group.layout()))
                        .toList(),
                old.kpack(),
                old.text(),
                old.loaderCache(),
                index,
                old.unopened(),
                old.problem());
        return entry.withFacts(facts);
    }

    private Stanza withChangedField(Stanza control, List<String> added) {
        Map<String, String> fields = new HashMap<>(control.fields());
        for (Map.Entry<String, String> field : fields.entrySet()) {
            if (RocmField.isRocmField(field.getKey())) {
                List<String> targets = new ArrayList<>(Words.split(field.getValue()));
                targets.removeIf(target -> lost.contains(GpuTarget.processorOf(target)));
                targets.addAll(added);
                field.setValue(Words.spaced(targets));
            }
        }
        return new Stanza(fields);
    }
}
