package org.rocmaudit.internal.input.place;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.rocmaudit.internal.input.deb.DpkgDatabase;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.subject.Subject;

/** Which package each file of a subject belongs to. */
public final class Ownership {
    private final Map<Node, PackageInfo> owners = new HashMap<>();

    /** A database that does not parse has been reported as unread input, and tells nothing here. */
    public Ownership(Subject subject) {
        PackageInfo own = subject.packageInfo();
        if (own != null) {
            subject.files().forEach(file -> owners.put(file, own));
            return;
        }
        DpkgDatabase database = new DpkgDatabase(subject.tree());
        for (Stanza installed : Assembler.installedIn(subject.tree())) {
            PackageInfo owner = installed.info();
            database.filesOf(installed).orElse(List.of()).forEach(file -> owners.putIfAbsent(file, owner));
        }
    }

    public Optional<PackageInfo> of(Node file) {
        return Optional.ofNullable(owners.get(file));
    }
}
