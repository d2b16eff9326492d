package org.rocmaudit.internal.archive.run;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

/** A package as if it had been built for fewer or more targets. */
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
        Function<String, List<String>> signed = sign -> changes.stream()
                .filter(change -> change.startsWith(sign))
                .flatMap(change -> table.select(change.substring(1)).stream())
                .map(GpuTarget::processor)
                .distinct()
                .toList();
        return new SimulatedTargets(text.substring(0, equals), signed.apply("-"), signed.apply("+"));
    }

    /** What is gained is modelled on the files and code of a target that the package has. */
    public DebPackage apply(DebPackage deb) {
        List<String> built = deb.entries().stream()
                .flatMap(SimulatedTargets::code)
                .map(DeviceCode::target)
                .filter(GpuTarget::isAmd)
                .map(GpuTarget::processor)
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
        String model = built.stream()
                .filter(name -> !GpuTarget.of(name).isGeneric() && name.startsWith("gfx"))
                .reduce((first, second) -> second)
                .orElse(built.isEmpty() ? null : built.get(0));
        String absent =
                lost.stream().filter(name -> !built.contains(name)).findFirst().orElse(null);
        if (model == null || absent != null) {
            throw new UsageException(
                    "--pretend: " + packageName + " has no code" + (absent == null ? "" : " for " + absent)
                            + (built.isEmpty() ? "" : "; it has " + Words.spaced(built)));
        }
        List<String> added =
                gained.stream().filter(name -> !built.contains(name)).toList();
        List<Entry> entries = new ArrayList<>();
        for (Entry entry : deb.entries()) {
            boolean ofModel = isNamedFor(entry, model);
            if (ofModel) {
                added.forEach(name -> entries.add(copied(entry, model, name)));
            }
            if (lost.stream().noneMatch(name -> isNamedFor(entry, name))) {
                entries.add(withCode(
                        entry,
                        group -> changed(group.entries(), model, ofModel ? List.of() : added),
                        part -> Stream.concat(
                                        Stream.of(part),
                                        added.stream().filter(any -> !ofModel).map(name -> part.replace(model, name)))
                                .distinct()));
            }
        }
        return new DebPackage(withField(deb.control(), added), deb.postinst(), entries);
    }

    private static Stream<DeviceCode> code(Entry entry) {
        return entry.facts() == null
                ? Stream.empty()
                : entry.facts().code().stream().flatMap(group -> group.entries().stream());
    }

    private static boolean isNamedFor(Entry entry, String processor) {
        return TargetNames.in(entry.path()).stream().anyMatch(mention -> mention.is(processor));
    }

    private List<DeviceCode> changed(List<DeviceCode> entries, String model, List<String> added) {
        Stream<DeviceCode> more = entries.stream()
                .filter(code -> code.target().processor().equals(model))
                .limit(1)
                .flatMap(code -> added.stream().map(name -> code.builtFor(GpuTarget.of(name))));
        return Stream.concat(
                        entries.stream()
                                .filter(code -> !lost.contains(code.target().processor())),
                        more)
                .toList();
    }

    private static Entry copied(Entry entry, String model, String name) {
        return withCode(
                entry.movedTo(entry.path().replace(model, name)),
                group -> group.entries().stream()
                        .map(code -> code.builtFor(GpuTarget.of(name)))
                        .toList(),
                part -> Stream.of(part.replace(model, name)));
    }

    private static Entry withCode(
            Entry entry, Function<CodeGroup, List<DeviceCode>> code, Function<String, Stream<String>> part) {
        FileFacts old = entry.facts();
        if (old == null) {
            return entry;
        }
        FileFacts facts = new FileFacts(
                old.elf(),
                old.code().stream()
                        .map(group -> new CodeGroup(group.packing(), group.member(), code.apply(group), group.layout()))
                        .toList(),
                old.kpack(),
                old.text(),
                old.loaderCache(),
                old.tensileIndex() == null
                        ? null
                        : new TensileIndex(
                                old.tensileIndex().parts().stream()
                                        .flatMap(part)
                                        .toList(),
                                old.tensileIndex().kernels()),
                old.unopened(),
                old.problem());
        return entry.withFacts(facts);
    }

    private Stanza withField(Stanza control, List<String> added) {
        Map<String, String> fields = new HashMap<>(control.fields());
        fields.replaceAll((name, value) -> !RocmField.isNamed(name)
                ? value
                : Words.spaced(Stream.concat(
                                Words.split(value).stream().filter(id -> !lost.contains(GpuTarget.processorOf(id))),
                                added.stream())
                        .toList()));
        return new Stanza(fields);
    }
}
