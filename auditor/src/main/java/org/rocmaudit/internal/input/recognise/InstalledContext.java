package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.deb.InstalledSystem;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;

/**
 * The context "installed:ROOT": those packages of a system that the inputs need. It reads no others, so that it stays
 * quick on a developer's own machine.
 */
public record InstalledContext(ReadTools tools, Path workingDirectory) {
    private static final String PREFIX = "installed:";
    private static final Pattern SYSTEM_LIBRARY = Pattern.compile("(/usr)?/lib(64)?(/[^/]*-linux-[^/]*)?/[^/]+");

    public static boolean isNamedBy(String input) {
        return input.startsWith(PREFIX);
    }

    /** What the inputs depend on or link. A package that was given is not taken twice. */
    public List<Content> read(String name, List<Content> inputs, List<Content> context) {
        String place = name.substring(PREFIX.length());
        try {
            InstalledSystem system = new InstalledSystem(workingDirectory.resolve(place.isEmpty() ? "/" : place));
            List<Content> given =
                    Stream.concat(inputs.stream(), context.stream()).toList();
            return tools.workers()
                    .map(
                            needed(system, inputs, given),
                            any -> 0,
                            control -> new Content.Packaged(
                                    system.read(control, tools.files(), tools.progress()::advance)));
        } catch (IOException e) {
            return List.of(Content.Failed.of(name, SubjectKind.ROOTFS, e));
        }
    }

    private static List<Stanza> needed(InstalledSystem system, List<Content> inputs, List<Content> given)
            throws IOException {
        List<Stanza> supplied = controlsOf(given);
        Set<String> suppliedNames = supplied.stream().map(Stanza::packageName).collect(Collectors.toSet());
        List<Stanza> installed = system.packages().stream()
                .filter(control -> !suppliedNames.contains(control.packageName()))
                .toList();
        PackageSet resolver = new PackageSet(
                Stream.concat(supplied.stream(), installed.stream()).toList());
        return Stream.concat(controlsOf(inputs).stream(), owners(linkedButAbsent(given), installed, system).stream())
                .flatMap(root -> Stream.concat(Stream.of(root), resolver.resolve(root).dependencies().stream()))
                .filter(control -> !suppliedNames.contains(control.packageName()))
                .distinct()
                .toList();
    }

    private static List<Stanza> controlsOf(List<Content> contents) {
        return contents.stream()
                .filter(Content.Packaged.class::isInstance)
                .map(each -> ((Content.Packaged) each).deb().control())
                .toList();
    }

    /** Files that are no package yet have no Depends, and a package's may be incomplete. */
    private static Set<String> linkedButAbsent(List<Content> given) {
        Set<String> names = given.stream()
                .flatMap(content -> content.entries().stream())
                .flatMap(entry -> Stream.ofNullable(entry.facts()))
                .flatMap(facts -> Stream.ofNullable(facts.elf()))
                .flatMap(elf -> elf.linkage().needed().stream())
                .collect(Collectors.toCollection(HashSet::new));
        given.forEach(content -> content.entries().forEach(entry -> names.remove(PosixPath.name(entry.path()))));
        return names;
    }

    /** A private copy of a library counts only where no package has it in a system directory. */
    private static List<Stanza> owners(Set<String> libraries, List<Stanza> installed, InstalledSystem system)
            throws IOException {
        Map<String, List<Stanza>> onPath = new TreeMap<>();
        Map<String, List<Stanza>> elsewhere = new TreeMap<>();
        for (Stanza control : libraries.isEmpty() ? List.<Stanza>of() : installed) {
            for (String path : system.pathsOf(control)) {
                if (libraries.contains(PosixPath.name(path))) {
                    (SYSTEM_LIBRARY.matcher(path).matches() ? onPath : elsewhere)
                            .computeIfAbsent(PosixPath.name(path), key -> new ArrayList<>())
                            .add(control);
                }
            }
        }
        elsewhere.putAll(onPath);
        return elsewhere.values().stream().flatMap(List::stream).toList();
    }
}
