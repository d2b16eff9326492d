package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.files.HostFiles;
import org.rocmaudit.internal.support.files.Libc;

/** Reads chosen files of a directory a second time. */
public final class DirectoryRereader implements Rereader {
    /** This label follows from the policy of the machine that holds the directory, and means nothing elsewhere. */
    private static final String SELINUX_LABEL = "security.selinux";

    private final Path top;
    private final LongConsumer progress;
    private @Nullable Libc libc;

    public DirectoryRereader(Path top, LongConsumer progress) {
        this.top = top;
        this.progress = progress;
    }

    @Override
    public void read(Set<Member> wanted, Visitor visitor) throws IOException {
        for (Member member :
                wanted.stream().sorted(Comparator.comparing(Member::path)).toList()) {
            try (FileChannel channel = HostFiles.open(Names.below(top, member.path()))) {
                visitor.file(member, Cursor.over(Bytes.of(channel, progress)));
            } catch (FileSystemException e) {
                throw Failures.within(member.path(), e);
            }
        }
    }

    @Override
    public Entry completed(Entry entry) throws IOException {
        if (libc == null) {
            libc = new Libc();
        }
        Path file = Names.below(top, entry.path());
        Map<String, String> attributes = libc.attributes(file);
        attributes.remove(SELINUX_LABEL);
        return entry.with(entry.metadata().with(attributes, entry.size() > 0 && libc.hasHoles(file, entry.size())));
    }
}
