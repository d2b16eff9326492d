package org.rocmaudit.internal.input.deb;

import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileFacts;

/**
 * The facts of one binary package.
 *
 * @param postinst the maintainer script, which may be left empty if it makes no {@link PostinstLinks links}
 */
public record DebPackage(Stanza control, String postinst, List<Entry> entries) {
    public String name() {
        return control.packageName();
    }

    public boolean hasFile(Predicate<FileFacts> test) {
        return entries.stream().map(Entry::facts).filter(Objects::nonNull).anyMatch(test);
    }
}
