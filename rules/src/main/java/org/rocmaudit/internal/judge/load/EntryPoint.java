package org.rocmaudit.internal.judge.load;

import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Node;

/**
 * A file to which the user has limited the audit.
 *
 * @param path as given, since a library keeps the $ORIGIN of the path by which it is opened
 * @param named false where only its directory, or a program that loads or opens it, was named
 */
public record EntryPoint(Node file, String path, boolean named) {
    /** Whether the file is one that an audit has something to say about. */
    public static boolean canBe(Node file) {
        return file.origin().judged()
                && (file.elf()
                                .filter(elf -> elf.isLoadable() || elf.kind() == ElfKind.PROGRAM)
                                .isPresent()
                        || !file.facts().code().isEmpty()
                        || FileFacts.isOpenClDriverList(file.path())
                        || file.isUnreadable());
    }
}
