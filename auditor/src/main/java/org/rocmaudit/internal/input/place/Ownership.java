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

/** Tells which Debian package owns a file: the subject itself if it is one, or else the one that dpkg lists. */
public final class Ownership {
    private final Map<Node, PackageInfo> owners = new HashMap<>();

    public Ownership(Subject subject) {
        PackageInfo own = subject.packageInfo();
        if (own != null) {
            subject.files().forEach(file -> owners.put(file, own));
            return;
        }
        DpkgDatabase database = new DpkgDatabase(subject.tree());
        for (Stanza installed : InstalledPackages.listedIn(subject.tree())) {
            PackageInfo owner = installed.info();
            database.filesOf(installed).orElse(List.of()).forEach(file -> owners.putIfAbsent(file, owner));
        }
    }

    public Optional<PackageInfo> of(Node file) {
        return Optional.ofNullable(owners.get(file));
    }
}
