package org.rocmaudit.internal.judge;

import java.util.List;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.text.Words;

/** One reason why a process does not start. Processes that share the cause share the instance. */
public sealed interface LoadFault {
    /** The file that has the fault, or that makes the request. */
    Node file();

    String describe();

    /** ld.so finds no library of this name. */
    record LibraryMissing(Node file, String name) implements LoadFault {
        @Override
        public String describe() {
            return name + " not found";
        }
    }

    /** The library that it finds lacks symbol versions. */
    record VersionsMissing(Node file, Node library, List<String> versions) implements LoadFault {
        @Override
        public String describe() {
            return "needs " + Words.spaced(versions) + ", which " + library + " lacks";
        }
    }
}
