package org.rocmaudit.internal.judge.load;

import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Node;

/**
 * A file that has to load and run: one that --entry or an image's command names, or that such a file opens.
 *
 * @param path as given, since a library takes its $ORIGIN from the path by which it is opened
 * @param named false where only its directory, or a program that loads or opens it, was named
 */
public record EntryPoint(Node file, String path, boolean named) {
    /** Whether the file can be an entry point: an audited binary, GPU code, .icd file or unreadable file. */
    public static boolean canBe(Node file) {
        ElfFacts elf = file.facts().elf();
        boolean isBinary = elf != null && elf.isBinary();
        return file.origin().judged()
                && (isBinary
                        || !file.facts().code().isEmpty()
                        || FileFacts.isIcdFile(file.path())
                        || file.isUnreadable());
    }
}
