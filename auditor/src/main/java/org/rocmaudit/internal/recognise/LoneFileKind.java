package org.rocmaudit.internal.recognise;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.rocmaudit.internal.facts.Entry;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Binary;
import org.rocmaudit.internal.io.Cursor;
import org.rocmaudit.internal.io.Names;
import org.rocmaudit.internal.io.Spool;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.deb.ChangesFile;
import org.rocmaudit.internal.read.scan.ArReader;
import org.rocmaudit.internal.read.scan.FileFormats;

/** One binary, or one file of GPU code. */
final class LoneFileKind extends InputKind<Source.Data> {
    LoneFileKind() {
        super(Source.Data.class);
    }

    /** What is left of a cut package must not pass as a small static library. */
    @Override
    boolean recognises(Source.Data source, Opening opening) throws IOException {
        return opening.isGuessing()
                && FileFormats.standsAlone(source.head())
                && !ChangesFile.isPackageName(opening.name().place());
    }

    @Override
    List<Content> read(Source.Data source, Opening opening) throws IOException {
        if (source.head().limit() <= ArReader.MAGIC.length() && Binary.has(source.head(), 0, ArReader.MAGIC)) {
            throw new BadInputException("truncated, or not a Debian package");
        }
        Path file = source.file();
        String name = file != null
                ? Names.of(file.getFileName())
                : PosixPath.name("/" + opening.name().place());
        Entry entry = Spool.withRandomAccess(
                source.content(),
                opening.tools().limits(),
                bytes -> opening.files().scan("/" + name, Cursor.over(bytes)));
        return opening.replayedBy(opening.again().named(entry.path())).loose(SubjectKind.FILE, List.of(entry));
    }
}
