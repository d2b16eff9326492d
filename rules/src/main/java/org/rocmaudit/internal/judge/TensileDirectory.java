package org.rocmaudit.internal.judge;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.FileTree;
import org.rocmaudit.internal.facts.LibraryRole;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.TargetTable;

/** The kernels that rocBLAS, hipBLASLt or hipSPARSELt load from a directory beside the library. */
public record TensileDirectory(
        String path, Set<String> indexed, boolean merged, List<Node> files, List<DeviceCode> code) {
    private static final Pattern INDEX =
            Pattern.compile("TensileLibrary(?:_lazy)?(?:_(gfx[0-9a-z-]+?)(?:-xnack[+-])?)?\\.(?:dat|yaml)(?:\\.zlib)?");

    /** The directory of a library, such as rocblas/library for librocblas.so.4, if it holds any Tensile file. */
    public static Optional<TensileDirectory> of(Node library, FileTree tree) {
        if (!library.name().startsWith("lib")) {
            return Optional.empty();
        }
        String path = pathFor(library);
        List<Node> files = new ArrayList<>();
        Set<String> indexed = new TreeSet<>();
        boolean merged = false;
        boolean tensile = false;
        for (Node node : below(path, tree)) {
            Node file = tree.find(node.path()).filter(Node::isFile).orElse(null);
            if (file == null) {
                continue;
            }
            files.add(file);
            tensile |= node.name().startsWith(ElfFacts.TENSILE_INDEX)
                    || node.name().startsWith("Kernels.so-");
            Matcher index = INDEX.matcher(node.name());
            if (index.matches() && index.group(1) == null) {
                merged = true;
            } else if (index.matches()) {
                indexed.add(index.group(1));
            }
        }
        List<DeviceCode> code =
                GpuFile.distinct(GpuFile.entries(files.stream().flatMap(file -> file.facts().code().stream())));
        return tensile ? Optional.of(new TensileDirectory(path, indexed, merged, files, code)) : Optional.empty();
    }

    static String pathFor(Node library) {
        return PosixPath.join(
                library.parent().path(), LibraryRole.stem(library.name()).substring("lib".length()));
    }

    private static List<Node> below(String path, FileTree tree) {
        List<Node> nodes = new ArrayList<>();
        for (Node node : tree.find(path).map(Node::descendants).orElse(List.of())) {
            nodes.add(node);
            if (node.isSymlink()) {
                tree.find(node.path()).ifPresent(target -> nodes.addAll(target.descendants()));
            }
        }
        return nodes;
    }

    public boolean serves(GpuTarget wanted, TargetTable table) {
        if (wanted.isGeneric()
                && table.members(wanted.processor()).stream()
                        .anyMatch(name -> serves(wanted.withProcessor(name), table))) {
            return true;
        }
        boolean hasIndex = indexed.stream()
                .anyMatch(name -> name.equals(wanted.processor()) || table.isMember(wanted.processor(), name));
        if (!hasIndex && !merged) {
            return false;
        }
        return Selection.choose(code, wanted, table).isPresent();
    }
}
