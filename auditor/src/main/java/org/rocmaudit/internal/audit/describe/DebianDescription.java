package org.rocmaudit.internal.audit.describe;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.subject.Subject;

/** Fills in a report's {@code debian} section from a package's control fields. */
final class DebianDescription {
    private DebianDescription() {}

    static SubjectReport.@Nullable Debian of(Subject subject, SubjectDescription.Setting setting) {
        Stanza control = Stanza.ofSubject(subject);
        if (control == null) {
            return null;
        }
        return new SubjectReport.Debian(
                control.architecture(),
                control.sourceName(),
                control.sourceVersion(),
                control.text("Maintainer"),
                List.copyOf(setting.sourcesNeeded()),
                control.text("Multi-Arch"),
                setting.build(),
                subject.surroundings().dependencies().listing().droppedBy());
    }
}
