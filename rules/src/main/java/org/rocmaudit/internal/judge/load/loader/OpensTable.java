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
import org.rocmaudit.internal.model.facts.OpensFile;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.RunTimeNeed;
import org.rocmaudit.internal.model.facts.Symbols;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Glob;

/** Answers from opens.txt what a binary opens or starts at run time, which no dynamic tag shows. */
public final class OpensTable {
    private static final String HIPRTC = "libhiprtc";
    private static final Set<String> COMPILING_FUNCTIONS =
            Set.of("hiprtcCreateProgram", "hiprtcCompileProgram", ElfFacts.COMGR_CALL);
    private static final OpensTable BUNDLED = new OpensTable();

    private final List<Row> rows = new ArrayList<>();
    private final Set<String> openingFunctions = new HashSet<>();
    private final Set<String> startingFunctions = new HashSet<>();
    private final List<Glob> closedFiles = new ArrayList<>();
    private final List<Glob> noGpuFiles = new ArrayList<>();

    private record Row(Glob name, OpensFile.Opener opener, RunTimeNeed need) {}

    private OpensTable() {
        for (DataLine line : OpensFile.LINES) {
            switch (line.first()) {
                case "opening" -> openingFunctions.addAll(line.from(1));
                case "starting" -> startingFunctions.addAll(line.from(1));
                case "closed" -> line.from(1).forEach(name -> closedFiles.add(new Glob(name)));
                case "no-gpu" -> line.from(1).forEach(name -> noGpuFiles.add(new Glob(name)));
                default -> add(line);
            }
        }
    }

    private void add(DataLine line) {
        OpensFile.Opener opener = OpensFile.Opener.parse(line.words().get(1));
        RunTimeNeed need = new RunTimeNeed(
                line.words().get(2), RunTimeNeed.Strength.valueOf(line.first().toUpperCase(Locale.ROOT)), line.from(3));
        for (String pattern : opener.namePatterns()) {
            rows.add(new Row(new Glob(pattern), opener, need));
        }
    }

    static List<RunTimeNeed> rowsFor(String stem, ElfFacts elf) {
        List<RunTimeNeed> needs = new ArrayList<>(0);
        for (Row row : BUNDLED.rows) {
            if (row.name.matches(stem) && row.opener.admits(elf)) {
                needs.add(row.need);
            }
        }
        return needs;
    }

    /** Whether the file is an optional plug-in for one GPU, such as libMIOpenCKGroupedConv_gfx942.so. */
    public static boolean isOptionalPerGpu(Node file) {
        return BUNDLED.rows.stream()
                .map(Row::need)
                .filter(need -> need.strength() == RunTimeNeed.Strength.OPTIONAL && need.isPerGpu())
                .flatMap(need -> need.places().stream())
                .anyMatch(
                        place -> new Glob(PosixPath.name(place).replace(RunTimeNeed.GPU, "gfx*")).matches(file.name()));
    }

    public static boolean opensLibraries(ElfFacts elf) {
        return elf.linkage().symbols().importsAny(BUNDLED.openingFunctions);
    }

    /** Whether the file may open libraries that no row names. */
    public static boolean opensUnknownLibraries(Node file) {
        return file.elf().filter(OpensTable::opensLibraries).isPresent()
                && !Glob.anyMatches(BUNDLED.closedFiles, stemOf(file));
    }

    /** Whether everything that the file opens or starts, and that could lead to GPU code, is known. */
    public static boolean isFullyKnown(Node file) {
        ElfFacts elf = file.elf().filter(ElfFacts::isLoadable).orElse(null);
        if (elf == null) {
            return false;
        }
        String stem = stemOf(file);
        if (Glob.anyMatches(BUNDLED.closedFiles, stem) || Glob.anyMatches(BUNDLED.noGpuFiles, stem)) {
            return true;
        }
        // A static program imports nothing, and Go makes its own system calls.
        boolean importsAreHidden = (elf.kind() == ElfKind.PROGRAM && elf.interpreter() == null)
                || elf.mentions().contains(ElfFacts.GO_BUILD);
        return !importsAreHidden
                && !opensLibraries(elf)
                && !elf.linkage().symbols().importsAny(BUNDLED.startingFunctions);
    }

    /** The name that rows match. A library's is taken from its SONAME, as its file may have any name. */
    static String stemOf(Node file) {
        ElfFacts elf = file.facts().elf();
        String soname = elf == null ? null : elf.linkage().soname();
        return LibraryRole.stem(soname == null ? file.name() : soname);
    }

    /**
     * Whether the binary compiles kernels at run time: it imports hipRTC's or comgr's functions, or opens one of those
     * libraries. comgr also disassembles, so a binary that opens comgr must name the compiling call too.
     */
    public static boolean compilesKernels(ElfFacts elf) {
        Symbols symbols = elf.linkage().symbols();
        boolean namesComgrCall = elf.mentions().contains(ElfFacts.COMGR_CALL);
        boolean namesCompiler = !elf.opens().isEmpty()
                && (!elf.namesFor(HIPRTC).isEmpty()
                        || (namesComgrCall
                                && !elf.namesFor(RuntimePart.COMGR.library()).isEmpty()));
        // If the symbols were not read, as on MIPS, linking the compiler is the only sign.
        boolean linksCompiler = symbols.equals(Symbols.NONE)
                && elf.linkage().needed().stream().anyMatch(LibraryRole.COMPILER::includes);
        boolean isComgr = namesComgrCall
                && LibraryRole.is(
                        RuntimePart.COMGR, String.valueOf(elf.linkage().soname()));
        return isComgr
                || symbols.importsAny(COMPILING_FUNCTIONS)
                || (namesCompiler && opensLibraries(elf))
                || linksCompiler;
    }
}
