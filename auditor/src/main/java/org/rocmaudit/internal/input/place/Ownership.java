package org.rocmaudit.internal.input.place;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.rocmaudit.internal.input.deb.DpkgDatabase;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Stanza;
import org.rocmaudit.internal.model.subject.Subject;

/** Which package each file of a subject belongs to. */
public final class Ownership {
    private final Map<Node, Stanza> owners = new HashMap<>();

    /** A database that does not parse has been reported as unread input, and tells nothing here. */
    public Ownership(Subject subject) {
        Stanza control = subject.control();
        if (control != null) {
            subject.files().forEach(file -> owners.put(file, control));
            return;
        }
        DpkgDatabase database = new DpkgDatabase(subject.tree());
        for (Stanza installed : Assembler.installedIn(subject.tree())) {
            database.filesOf(installed).orElse(List.of()).forEach(file -> owners.putIfAbsent(file, installed));
        }
    }

    public Optional<Stanza> of(Node file) {
        return Optional.ofNullable(owners.get(file));
    }
}
