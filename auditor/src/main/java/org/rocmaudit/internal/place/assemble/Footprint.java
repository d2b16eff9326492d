package org.rocmaudit.internal.place.assemble;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.ElfKind;
import org.rocmaudit.internal.facts.Entry;
import org.rocmaudit.internal.facts.FileFacts;
import org.rocmaudit.internal.facts.LibraryRole;
import org.rocmaudit.internal.facts.Linkage;
import org.rocmaudit.internal.facts.Packing;
import org.rocmaudit.internal.facts.PosixPath;

/**
 * Where a wheel can touch others. A wheel has no links, so the text of a path says where it leads.
 *
 * @param places the paths of its files and directories, but for the top, which all wheels share
 * @param names the file names and SONAMEs of its binaries
 * @param searched the places at or below which its binaries look for files
 * @param linked the libraries that it needs and does not hold
 * @param servesAll whether it holds what is found by other means: a runtime, a library's kernel files, or a file that could not be read
 */
record Footprint(
        Set<String> places,
        Set<String> names,
        Set<String> searched,
        Set<String> linked,
        boolean hasProgram,
        boolean servesAll) {
    private static final Pattern ORIGIN = Pattern.compile("\\$(ORIGIN|\\{ORIGIN\\})");
    private static final Pattern FROM_OTHER_TOKEN = Pattern.compile("(?s)[^/]*\\$.*");

    static Footprint of(List<Entry> entries, Placement placement, List<String> libraryPath) {
        Set<String> places = new HashSet<>();
        Set<String> names = new HashSet<>();
        Set<String> searched = new HashSet<>();
        Set<String> linked = new HashSet<>();
        boolean hasProgram = false;
        boolean servesAll = false;
        String top = placement.at() == null ? "/" : PosixPath.clean(placement.at());
        for (Entry entry : placement.place(entries)) {
            String path = entry.path();
            while (!path.equals(top) && places.add(path)) {
                path = PosixPath.parent(path);
            }
            FileFacts facts = entry.facts();
            if (facts == null || !facts.isAuditable()) {
                continue;
            }
            String directory = PosixPath.parent(entry.path());
            searched.add(directory);
            servesAll |= servesAll(PosixPath.name(entry.path()), facts);
            ElfFacts elf = facts.elf();
            if (elf != null) {
                Linkage linkage = elf.linkage();
                hasProgram |= elf.kind() == ElfKind.PROGRAM;
                names.add(PosixPath.name(entry.path()));
                Stream.ofNullable(linkage.soname()).forEach(names::add);
                Stream.concat(linkage.searchPath().stream(), libraryPath.stream())
                        .forEach(element -> searched.add(expand(element, directory)));
                Stream.of(linkage.needed().stream(), linkage.optional().stream(), Stream.ofNullable(elf.interpreter()))
                        .flatMap(needs -> needs)
                        .forEach(need -> {
                            linked.add(PosixPath.name(need));
                            searched.add(need.contains("/") ? expand(need, directory) : PosixPath.join(top, need));
                        });
            }
        }
        linked.removeAll(names);
        return new Footprint(places, names, searched, linked, hasProgram, servesAll);
    }

    private static boolean servesAll(String name, FileFacts facts) {
        return LibraryRole.isRuntimeOrCompiler(name)
                || name.endsWith(".kpack")
                || facts.code().stream().anyMatch(group -> group.packing() == Packing.KPACK)
                || facts.tensileIndex() != null
                || facts.problem() != null;
    }

    /** A token that depends on the system, such as $LIB, may stand for anything in the directory before it. */
    private static String expand(String element, String origin) {
        String expanded = ORIGIN.matcher(element).replaceAll(Matcher.quoteReplacement(origin));
        return PosixPath.clean(FROM_OTHER_TOKEN.matcher(expanded).replaceFirst(""));
    }
}
