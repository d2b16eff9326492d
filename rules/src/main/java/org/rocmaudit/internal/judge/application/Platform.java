package org.rocmaudit.internal.judge.application;

import java.util.List;
import java.util.Locale;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.Resources;

/** Tells the files of ROCm itself, wherever they lie. platform.txt has their names. */
public final class Platform {
    private static final List<DataLine> ROWS = DataLine.parse(Resources.text("platform.txt"));

    private final Owners owners;
    private final Frameworks frameworks;

    public Platform(Owners owners, Frameworks frameworks) {
        this.owners = owners;
        this.frameworks = frameworks;
    }

    /** {@code place} is a file, or a directory of kernel files. */
    public boolean includes(Node place) {
        if (frameworks.includes(place)) {
            return false;
        }
        if (LibraryRole.isRocm(place.name()) || matches("file", place.name())) {
            return true;
        }
        PackageInfo owner = owners.of(place).orElse(null);
        if (owner != null) {
            return matches("package", owner.name().replace('_', '-').toLowerCase(Locale.ROOT));
        }
        // An environment inside ROCm's prefix is not thereby part of ROCm.
        Node environment = owners.environmentOf(place).orElse(null);
        for (Node at = place; !at.equals(environment); at = at.parent()) {
            boolean isListed = matches("directory", at.name())
                    || matches("directory", at.parent().name() + "/" + at.name());
            if (at.isDirectory() && (isListed || isPrefix(at))) {
                return true;
            }
            if (at.isRoot()) {
                break;
            }
        }
        return false;
    }

    private static boolean isPrefix(Node directory) {
        return directory.child(".info").filter(info -> info.hasChild("version")).isPresent();
    }

    private static boolean matches(String kind, String name) {
        return ROWS.stream()
                .filter(row -> row.first().equals(kind))
                .flatMap(row -> row.from(1).stream())
                .anyMatch(pattern -> new Glob(pattern).matches(name));
    }
}
