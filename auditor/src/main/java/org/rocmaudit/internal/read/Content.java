package org.rocmaudit.internal.read;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.Entry;
import org.rocmaudit.internal.facts.Stanza;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.io.Failures;
import org.rocmaudit.internal.read.deb.DebPackage;
import org.rocmaudit.internal.read.image.Image;

/** What one input holds, before it is put together with the others. */
public sealed interface Content {
    /** A binary package. */
    record Packaged(DebPackage deb) implements Content {}

    /** A tree, file, layer or root file system. */
    record Loose(String name, SubjectKind kind, List<Entry> entries) implements Content {}

    /** A container image. */
    record Layered(String name, Image image) implements Content {}

    /** An input that could not be read; the failure names the nesting and the cause. */
    record Failed(String name, SubjectKind kind, @Nullable Stanza control, String failure) implements Content {
        public static Failed of(String input, SubjectKind kind, IOException cause) {
            return new Failed(input, kind, null, Failures.describe(input, cause));
        }
    }
}
