package org.rocmaudit.internal.judge.load.loader;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.RunTimeNeed;
import org.rocmaudit.internal.model.facts.Symbols;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.model.text.Words;

/** What a binary does at run time that no dynamic tag shows. The knowledge is data, in opens.txt. */
public final class OpensTable {
    private static final String HIPRTC = "libhiprtc";
    private static final Set<String> COMPILING =
            Set.of("hiprtcCreateProgram", "hiprtcCompileProgram", ElfFacts.COMGR_CALL);
    private static final OpensTable BUNDLED = new OpensTable();

    private final List<Row> rows = new ArrayList<>();
    private final Set<String> opening = new HashSet<>();
    private final Set<String> starting = new HashSet<>();
    private final List<Glob> closed = new ArrayList<>();

    private record Row(Glob opener, Set<String> texts, RunTimeNeed need) {}

    private OpensTable() {
        for (DataLine line : DataLine.parse(Resources.text("opens.txt"))) {
            switch (line.first()) {
                case "opening" -> opening.addAll(line.from(1));
                case "starting" -> starting.addAll(line.from(1));
                case "closed" -> line.from(1).forEach(name -> closed.add(new Glob(name)));
                default -> add(line);
            }
        }
    }

    private void add(DataLine line) {
        List<String> subject = Words.fields(line.words().get(1), '?');
        RunTimeNeed need = new RunTimeNeed(
                line.words().get(2), RunTimeNeed.Strength.valueOf(line.first().toUpperCase(Locale.ROOT)), line.from(3));
        for (String opener : Words.fields(subject.get(0), ',')) {
            rows.add(new Row(new Glob(opener), Set.copyOf(subject.subList(1, subject.size())), need));
        }
    }

    static List<RunTimeNeed> rowsFor(String stem, ElfFacts elf) {
        List<RunTimeNeed> needs = new ArrayList<>(0);
        for (Row row : BUNDLED.rows) {
            if (row.opener.matches(stem)
                    && (row.texts.isEmpty()
                            || elf.mentions().containsAll(row.texts)
                            || elf.linkage().symbols().importsAny(row.texts))) {
                needs.add(row.need);
            }
        }
        return needs;
    }

    /** Whether it is a plug-in for one GPU, which its opener can do without. */
    public static boolean isOptionalPerGpu(Node file) {
        return BUNDLED.rows.stream()
                .map(Row::need)
                .filter(need -> need.strength() == RunTimeNeed.Strength.OPTIONAL && need.isPerGpu())
                .flatMap(need -> need.places().stream())
                .anyMatch(
                        place -> new Glob(PosixPath.name(place).replace(RunTimeNeed.GPU, "gfx*")).matches(file.name()));
    }

    public static boolean opensLibraries(ElfFacts elf) {
        return elf.linkage().symbols().importsAny(BUNDLED.opening);
    }

    /** Whether it may open libraries beyond its rows. Those of ROCm open only what a user asks them for. */
    public static boolean opensUnknownLibraries(Node file) {
        return file.elf().filter(OpensTable::opensLibraries).isPresent()
                && !isFullyKnown(file)
                && !LibraryRole.isRocm(file.name());
    }

    /** Whether all that it opens or starts, and that could lead to GPU code, is known. */
    public static boolean isFullyKnown(Node file) {
        ElfFacts elf = file.elf().filter(ElfFacts::isLoadable).orElse(null);
        if (elf == null) {
            return false;
        }
        if (Glob.anyMatches(BUNDLED.closed, stemOf(file))) {
            return true;
        }
        // A static program imports nothing, and Go makes its own system calls.
        boolean importsAreHidden = (elf.kind() == ElfKind.PROGRAM && elf.interpreter() == null)
                || elf.mentions().contains(ElfFacts.GO_BUILD);
        return !importsAreHidden
                && !opensLibraries(elf)
                && !elf.linkage().symbols().importsAny(BUNDLED.starting);
    }

    /** A library goes by its SONAME, as its file may have any name. */
    static String stemOf(Node file) {
        ElfFacts elf = file.facts().elf();
        String soname = elf == null ? null : elf.linkage().soname();
        return LibraryRole.stem(soname == null ? file.name() : soname);
    }

    /** It imports the compiler's functions, or opens its library. comgr also disassembles, so there the call must be named too. */
    public static boolean compilesKernels(ElfFacts elf) {
        Symbols symbols = elf.linkage().symbols();
        boolean namesCall = elf.mentions().contains(ElfFacts.COMGR_CALL);
        boolean namesCompiler = !elf.opens().isEmpty()
                && (!elf.namesFor(HIPRTC).isEmpty()
                        || (namesCall
                                && !elf.namesFor(RuntimePart.COMGR.library()).isEmpty()));
        // Where its symbols were not read, the link is all that there is to go by.
        boolean linksUnread = symbols.equals(Symbols.NONE)
                && elf.linkage().needed().stream().anyMatch(LibraryRole.COMPILER::includes);
        boolean isComgr = namesCall
                && LibraryRole.is(
                        RuntimePart.COMGR, String.valueOf(elf.linkage().soname()));
        return isComgr || symbols.importsAny(COMPILING) || (namesCompiler && opensLibraries(elf)) || linksUnread;
    }
}
