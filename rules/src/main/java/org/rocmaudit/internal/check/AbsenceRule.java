package org.rocmaudit.internal.check;

/** A rule that concludes from what is not there, and so stays silent when some file could not be read. */
abstract class AbsenceRule extends Rule {
    @Override
    final boolean needsEveryFile() {
        return true;
    }
}
