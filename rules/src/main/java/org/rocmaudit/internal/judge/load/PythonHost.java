package org.rocmaudit.internal.judge.load;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Once;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.text.Words;

/** What a Python interpreter brings to the extension modules that it imports. */
final class PythonHost {
    /** CPython exports nothing else, whether it is linked statically or against libpython. */
    private static final List<String> SYMBOL_PREFIXES = List.of("Py", "_Py", "PY_");

    /** How the names in libpthread, librt, libutil, libz and libexpat begin, all of which an interpreter may have loaded. */
    private static final List<String> SYSTEM_PREFIXES = Words.split(
            "_ pthread_ sem_ thrd_ mtx_ cnd_ tss_ call_once clock_ timer_ shm_ aio_ lio_ mq_ login_ inflate deflate compress crc32 adler32 get_crc gz z XML_");

    /** torch opens this library with RTLD_GLOBAL, so that its modules find the symbols of MKL and OpenMP. */
    private static final String TORCH_GLOBALS = "libtorch_global_deps.so";

    private final Loader loader;
    private final Owners owners;
    private final Supplier<List<Node>> inEveryPython = new Once<>(this::librariesOfEveryPython);
    private final Supplier<Map<Optional<PackageInfo>, List<Node>>> librariesByOwner;

    PythonHost(FileTree tree, Loader loader, Owners owners) {
        librariesByOwner = new Once<>(() -> tree.nodes().stream()
                .filter(file -> file.name().contains(".so"))
                .collect(Collectors.groupingBy(owners::of)));
        this.owners = owners;
        this.loader = loader;
    }

    /** A program that embeds Python may lend its own symbols to its modules, but those have no ABI tag in their names. */
    static boolean isModule(Node file) {
        ElfFacts elf = file.elf().orElseThrow();
        return (file.name().contains(".cpython-") || file.name().contains(".abi3."))
                && elf.kind() == ElfKind.LIBRARY
                && elf.canHostPlugins(file.name());
    }

    static boolean isOwnSymbol(String name) {
        return SYMBOL_PREFIXES.stream().anyMatch(name::startsWith);
    }

    /**
     * Whether a symbol without a version may belong to the system's libraries, where those are not in the input. A file that
     * was linked against glibc takes versions for all that it finds in libc, but may have left out libm, libpthread or libz.
     */
    static boolean mayBeOfTheSystem(String symbol, Node user) {
        if (symbol.startsWith("_Z")) {
            // The C++ library's own names begin with St, or with two underscores.
            return !symbol.matches("_Z(N[KV]*)?[0-9]+(?![0-9]|__).*");
        }
        boolean isLinkedAgainstGlibc =
                user.elf().orElseThrow().linkage().versionsNeeded().containsKey("libc.so.6");
        boolean isLikeAMathsFunction = symbol.matches("[a-z0-9]+(_r|_mag|_num|_mag_num)?[a-z0-9]{0,4}");
        return !isLinkedAgainstGlibc
                || isLikeAMathsFunction
                || SYSTEM_PREFIXES.stream().anyMatch(symbol::startsWith);
    }

    /** The libraries whose symbols a module may find without linking them, as it does those of the interpreter's libm. */
    Stream<Node> lendersTo(Node module) {
        // A package can open its own libraries with RTLD_GLOBAL before it imports its modules.
        Stream<Node> ofItsPackage = owners.of(module).stream()
                .flatMap(owner -> librariesByOwner.get().getOrDefault(Optional.of(owner), List.of()).stream())
                .filter(library -> library.isLoadable() && !isModule(library));
        return Stream.concat(inEveryPython.get().stream(), ofItsPackage);
    }

    private List<Node> librariesOfEveryPython() {
        Stream<Node> ofTorch = loader.binariesNamed(TORCH_GLOBALS::equals).stream()
                .flatMap(binary -> loader.closure(binary).objects().stream())
                .map(LoadedObject::node);
        return Stream.concat(loader.binariesNamed(LibraryRole.SYSTEM::includes).stream(), ofTorch)
                .toList();
    }
}
