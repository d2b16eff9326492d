package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;

/** Reads the GPU code of a static library: an ar archive of object files. */
final class StaticLibraryFormat {
    private StaticLibraryFormat() {}

    /** The name counts too, so that a truncated .deb does not pass as a small static library. */
    static boolean recognises(ByteBuffer head, String path) {
        return Binary.has(head, 0, ArReader.MAGIC)
                && !ArReader.isPackage(head)
                && ArchiveFormats.byName(path).isEmpty();
    }

    static FileFacts read(FileFormat.Input file) throws IOException {
        Limits limits = file.context().limits();
        limits.check(Limit.NESTING, file.depth() + 1L, "the depth of archives in archives");
        List<CodeGroup> groups = new ArrayList<>();
        List<Unopened> innerArchives = new ArrayList<>();
        ArReader.read(file.content(), limits, (name, member) -> {
            ArchiveFormats.byMagic(member.peek(FileFormats.HEAD)).ifPresent(innerArchives::add);
            FileFormat format = FileFormats.of("", member).orElse(null);
            FileFacts facts = format == null
                    ? FileFacts.NONE
                    : format.reader().read(new FileFormat.Input("", member, file.context(), file.depth() + 1));
            for (CodeGroup group : facts.code()) {
                groups.add(new CodeGroup(group.packing(), name, group.entries(), group.layout()));
            }
            limits.check(Limit.CODE_OBJECTS, groups.size(), "the number of bundles");
        });
        return groups.isEmpty() && !innerArchives.isEmpty()
                ? FileFacts.unopened(Unopened.OTHER_ARCHIVE)
                : FileFacts.ofCode(groups);
    }
}
