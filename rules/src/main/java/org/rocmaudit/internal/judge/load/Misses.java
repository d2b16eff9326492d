package org.rocmaudit.internal.judge.load;

import java.util.Optional;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.subject.Assumptions;

/** What to make of a library that ld.so does not find. */
record Misses(Loader loader, Assumptions assumptions, Architectures architectures) {
    Assumptions.Absence absence(Need miss) {
        if (miss.endsIn(Attempt.Outcome::isFatal)) {
            return Assumptions.Absence.FAULT;
        }
        return unreadableFor(miss).isPresent()
                ? Assumptions.Absence.NOT_SUPPLIED
                : absence(
                        miss.name(),
                        miss.requester().node(),
                        miss.requester().elf().abi());
    }

    Assumptions.Absence absence(String name, Node requester, Abi abi) {
        return assumptions.ofLibrary(
                name,
                requester,
                architectures.hasLibc(abi),
                assumptions.sharesPrefixWithContext()
                        ? !loader.librariesNamed(name, abi).isEmpty()
                        : loader.ships(name, abi));
    }

    Optional<Node> unreadableFor(Need miss) {
        return loader.unreadableFor(miss);
    }
}
