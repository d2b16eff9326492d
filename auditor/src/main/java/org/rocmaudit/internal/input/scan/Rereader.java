package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.rocmaudit.internal.input.gpu.ReadContext;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Spool;
import org.rocmaudit.internal.support.files.HostFiles;

/**
 * Reads chosen files of an input a second time, as extract must after the audit. The first reading builds one, with a
 * step for each wrapping that it takes off: {@code ofFile(path).decompressed(context).asTar(limits)} for a .tar.gz. A
 * rereader yields either one stream of bytes, {@link Member#WHOLE}, or the files of a folder.
 */
@FunctionalInterface
public interface Rereader {
    Rereader IMPOSSIBLE = (wanted, visitor) -> {
        throw new BadInputException("it can be read only once; save it to a file, and name that");
    };

    /** A regular file, by the path of its entry. The layer is 0 for anything but an image. */
    record Member(int layer, String path) {
        /** The one member of a rereader that yields a stream of bytes. */
        public static final Member WHOLE = new Member(0, "");
    }

    /** Receives the content of one file. */
    @FunctionalInterface
    interface Visitor {
        void file(Member member, Cursor content) throws IOException;
    }

    /** Visits the wanted files in the input's own order. A path that an archive holds twice is visited twice. */
    void read(Set<Member> wanted, Visitor visitor) throws IOException;

    /** Adds to an entry of the first reading the metadata that only a copy needs. An archive's entries have it already. */
    default Entry completed(Entry entry) throws IOException {
        return entry;
    }

    /** The bytes of a local file. Reading fails if its size or time has changed since this call. */
    static Rereader ofFile(Path file, LongConsumer progress) throws IOException {
        Object before = sizeAndTime(file);
        return (wanted, visitor) -> {
            try (FileChannel channel = HostFiles.open(file)) {
                visitor.file(Member.WHOLE, Cursor.over(Bytes.of(channel, progress)));
            }
            if (!sizeAndTime(file).equals(before)) {
                throw new BadInputException("it changed while it was read");
            }
        };
    }

    private static Object sizeAndTime(Path file) throws IOException {
        return List.of(Files.size(file), Files.getLastModifiedTime(file));
    }

    /** The bytes of one file of this folder. */
    default Rereader member(String path) {
        return (wanted, visitor) ->
                read(Set.of(new Member(0, path)), (member, content) -> visitor.file(Member.WHOLE, content));
    }

    /** These bytes as a folder with one file. */
    default Rereader named(String path) {
        return (wanted, visitor) -> read(
                Set.of(Member.WHOLE),
                (whole, content) -> Spool.withRandomAccess(content, Limits.STANDARD, bytes -> {
                    visitor.file(new Member(0, path), Cursor.over(bytes));
                    return bytes;
                }));
    }

    default Rereader decompressed(ReadContext context) {
        return (wanted, visitor) -> read(
                Set.of(Member.WHOLE),
                (whole, packed) -> context.decompressor().read(packed, content -> {
                    visitor.file(whole, content);
                    return content;
                }));
    }

    default Rereader asTar(Limits limits) {
        return (wanted, visitor) -> read(
                Set.of(Member.WHOLE),
                (whole, tar) -> TarReader.read(tar, limits, (entry, content) -> {
                    if (entry.type() == EntryType.FILE && wanted.contains(new Member(0, entry.path()))) {
                        visitor.file(new Member(0, entry.path()), content);
                    }
                }));
    }

    default Rereader asZip(Limits limits) {
        return (wanted, visitor) -> read(
                Set.of(Member.WHOLE),
                (whole, content) -> Spool.withRandomAccess(content, limits, bytes -> {
                    try (ZipReader zip = new ZipReader(bytes)) {
                        zip.reread(wanted, visitor);
                    }
                    return bytes;
                }));
    }

    default Rereader asPackage(ReadContext context) {
        Rereader data = (wanted, visitor) -> read(
                Set.of(Member.WHOLE),
                (whole, deb) -> ArReader.read(deb, context.limits(), (name, content) -> {
                    if (name.startsWith("data.tar")) {
                        visitor.file(whole, content);
                    }
                }));
        return data.decompressed(context).asTar(context.limits());
    }

    /** This folder with its {@code paths} renamed, to match entries that were renamed after the first reading. */
    default Rereader renaming(List<String> paths, UnaryOperator<String> rename) {
        return (wanted, visitor) -> read(
                paths.stream()
                        .filter(path -> wanted.contains(new Member(0, rename.apply(path))))
                        .map(path -> new Member(0, path))
                        .collect(Collectors.toSet()),
                (member, content) -> visitor.file(new Member(0, rename.apply(member.path())), content));
    }
}
