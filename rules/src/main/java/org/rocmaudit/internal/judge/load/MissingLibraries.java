package org.rocmaudit.internal.judge.load;

import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.subject.Assumptions;

/** Decides whether a library that ld.so does not find is an error, is left to the system, or was not supplied. */
record MissingLibraries(Loader loader, Assumptions assumptions, Architectures architectures) {
    Assumptions.Absence absence(Need miss) {
        if (miss.endsIn(Attempt.Outcome::isFatal)) {
            return Assumptions.Absence.FAULT;
        }
        if (unreadableFor(miss).isPresent()) {
            return Assumptions.Absence.NOT_SUPPLIED;
        }
        LoadedObject requester = miss.requester();
        return absence(miss.name(), requester.node(), requester.elf().abi());
    }

    Assumptions.Absence absence(String name, Node requester, Abi abi) {
        BooleanSupplier isShipped = () -> assumptions.sharesPrefixWithContext()
                ? !loader.librariesNamed(name, abi).isEmpty()
                : loader.ships(name, abi);
        return assumptions.ofLibrary(name, requester, architectures.hasLibc(abi), isShipped);
    }

    Optional<Node> unreadableFor(Need miss) {
        return loader.unreadableFor(miss);
    }
}
