package org.rocmaudit.internal.check.rule;

/** A rule that concludes from what is not there, and so stays silent when some file could not be read. */
public abstract class AbsenceRule extends Rule {
    @Override
    public final boolean needsEveryFile() {
        return true;
    }
}
