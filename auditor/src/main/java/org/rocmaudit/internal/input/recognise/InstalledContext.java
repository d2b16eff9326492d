package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.deb.DebPackage;
import org.rocmaudit.internal.input.deb.InstalledSystem;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;

/**
 * Reads the context "installed:ROOT": the packages of a dpkg system that the inputs need. No other package is read, so
 * that this stays quick on a developer's own machine.
 */
public record InstalledContext(ReadTools tools, Path workingDirectory) {
    private static final String PREFIX = "installed:";
    private static final Pattern SYSTEM_LIBRARY = Pattern.compile("(/usr)?/lib(64)?(/[^/]*-linux-[^/]*)?/[^/]+");

    public static boolean isNamedBy(String input) {
        return input.startsWith(PREFIX);
    }

    /** The installed packages that the inputs depend on or link, except those that are inputs or context already. */
    public List<Content> read(String name, List<Content> inputs, List<Content> context) {
        String root = name.substring(PREFIX.length());
        try {
            InstalledSystem system = new InstalledSystem(workingDirectory.resolve(root.isEmpty() ? "/" : root));
            List<Content> given =
                    Stream.concat(inputs.stream(), context.stream()).toList();
            List<Stanza> needed = neededPackages(system, inputs, given);

            return tools.workers()
                    .map(needed, any -> 0, control -> new Content.Packaged(system.read(control, tools.disk())));
        } catch (IOException e) {
            return List.of(Content.Failed.of(name, SubjectKind.ROOTFS, e));
        }
    }

    private static List<Stanza> neededPackages(InstalledSystem system, List<Content> inputs, List<Content> given)
            throws IOException {
        List<Stanza> supplied = controlsOf(given);
        Set<String> suppliedNames = supplied.stream().map(Stanza::packageName).collect(Collectors.toSet());
        List<Stanza> installed = system.packages().stream()
                .filter(control -> !suppliedNames.contains(control.packageName()))
                .toList();
        PackageSet resolver = new PackageSet(
                Stream.concat(supplied.stream(), installed.stream()).toList());
        List<Stanza> roots = new ArrayList<>(controlsOf(inputs));
        roots.addAll(ownersOf(missingLibraries(given), installed, system));
        Set<Stanza> needed = new LinkedHashSet<>();
        for (Stanza root : roots) {
            needed.add(root);
            needed.addAll(resolver.resolve(root).dependencies());
        }
        needed.removeIf(control -> suppliedNames.contains(control.packageName()));
        return List.copyOf(needed);
    }

    private static List<Stanza> controlsOf(List<Content> contents) {
        return Content.debsAmong(contents).stream().map(DebPackage::control).toList();
    }

    /** The libraries that are linked but were not given. Loose files have no Depends, and a package's may omit one. */
    private static Set<String> missingLibraries(List<Content> given) {
        Set<String> names = new HashSet<>();
        for (Content content : given) {
            for (Entry entry : content.entries()) {
                if (entry.facts() != null && entry.facts().elf() != null) {
                    names.addAll(entry.facts().elf().linkage().needed());
                }
            }
        }
        given.forEach(content -> content.entries().forEach(entry -> names.remove(PosixPath.name(entry.path()))));
        return names;
    }

    /** A private copy of a library counts only where no package has it in a system directory. */
    private static List<Stanza> ownersOf(Set<String> libraries, List<Stanza> installed, InstalledSystem system)
            throws IOException {
        if (libraries.isEmpty()) {
            return List.of();
        }
        Map<String, List<Stanza>> ofSystemCopies = new TreeMap<>();
        Map<String, List<Stanza>> ofPrivateCopies = new TreeMap<>();
        for (Stanza control : installed) {
            for (String path : system.pathsOf(control)) {
                String name = PosixPath.name(path);
                if (libraries.contains(name)) {
                    Map<String, List<Stanza>> owners =
                            SYSTEM_LIBRARY.matcher(path).matches() ? ofSystemCopies : ofPrivateCopies;
                    owners.computeIfAbsent(name, key -> new ArrayList<>()).add(control);
                }
            }
        }
        ofPrivateCopies.forEach(ofSystemCopies::putIfAbsent);
        return ofSystemCopies.values().stream().flatMap(List::stream).toList();
    }
}
