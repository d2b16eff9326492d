package org.rocmaudit.internal.judge.load;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Symbols;
import org.rocmaudit.internal.model.text.Words;

/** One reason why a binary does not load. Binaries that fail for the same reason share one instance. */
public sealed interface LoadFault {
    /** The file that has the fault, or that makes the request. */
    Node file();

    String describe();

    /** What to do, where shipping the right libraries would not help. */
    default Optional<String> ownRemedy() {
        return Optional.empty();
    }

    /** ld.so finds no library of this name. */
    record LibraryMissing(Node file, String name) implements LoadFault {
        @Override
        public String describe() {
            return name + " not found";
        }
    }

    /** No file in the process defines these symbols. {@code library} is the one that should, if that is known. */
    record SymbolsUndefined(
            Node file,
            List<Symbols.Reference> symbols,
            @Nullable Node library) implements LoadFault {
        @Override
        public String describe() {
            return (symbols.size() == 1 ? "needs the symbol " : "needs the symbols ") + Words.firstFew(symbols)
                    + ", which " + (library == null ? "no loaded library defines" : library + " lacks");
        }
    }

    /** The program, or its interpreter, has no execute bit. */
    record NotExecutable(Node file) implements LoadFault {
        @Override
        public String describe() {
            return file.name() + " has no execute bit";
        }

        @Override
        public Optional<String> ownRemedy() {
            return Optional.of("make " + file.name() + " executable, with chmod a+x");
        }
    }

    /** Linux or ld.so refuses the file, or crashes on it. */
    record Unloadable(Node file, String defect, String remedy) implements LoadFault {
        /** A defect in the headers, which a tool has usually caused. */
        Unloadable(Node file, String defect) {
            this(
                    file,
                    defect,
                    "patchelf and strip can damage a binary in this way; start again from the original binary, with a current release of that tool");
        }

        @Override
        public String describe() {
            return file.name() + " cannot be loaded: " + defect;
        }

        @Override
        public Optional<String> ownRemedy() {
            return Optional.of(remedy);
        }
    }

    /** The library that ld.so finds lacks symbol versions that the file needs. */
    record VersionsMissing(Node file, Node library, List<String> versions) implements LoadFault {
        @Override
        public String describe() {
            return (versions.size() == 1 ? "needs the symbol version " : "needs the symbol versions ")
                    + Words.spaced(versions) + ", which " + library + " lacks";
        }
    }
}
