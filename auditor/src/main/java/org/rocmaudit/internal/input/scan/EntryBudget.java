package org.rocmaudit.internal.input.scan;

import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;

/** Checks the number, names and sizes of the entries of one archive or directory against the limits. */
final class EntryBudget {
    private final Limits limits;
    private long entries;
    private long nameBytes;

    EntryBudget(Limits limits) {
        this.limits = limits;
    }

    void admit(Entry entry) throws BadInputException {
        int linkLength = entry.link() == null ? 0 : entry.link().length();
        nameBytes += entry.path().length() + linkLength;
        limits.check(Limit.ENTRIES, ++entries, "the number of entries");
        limits.check(Limit.NAME_LENGTH, Math.max(entry.path().length(), linkLength), "the length of a name");
        limits.check(Limit.NAMES_SIZE, nameBytes, "the size of all names");
        limits.check(Limit.FILE_SIZE, entry.size(), "the size of a file");
    }
}
