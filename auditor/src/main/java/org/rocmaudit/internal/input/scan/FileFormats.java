package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.elf.LoaderCacheReader;
import org.rocmaudit.internal.input.gpu.AotritonReader;
import org.rocmaudit.internal.input.gpu.KernelDatabaseReader;
import org.rocmaudit.internal.input.gpu.KpackReader;
import org.rocmaudit.internal.input.gpu.PackedCode;
import org.rocmaudit.internal.input.gpu.TensileIndexReader;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;

/** The formats of files that are not archives. The first format that recognises a file reads it. */
public final class FileFormats {
    /** How many of a file's first bytes are looked at to recognise it. */
    static final int HEAD = 512;

    /** Binaries and GPU code, which are recognised by their content. */
    private static final List<FileFormat> CODE = List.of(
            new FileFormat((head, path) -> Binary.has(head, 0, ElfLayout.MAGIC), ElfFormat::read),
            new FileFormat(
                    (head, path) -> PackedCode.kindOf(head).isPresent(),
                    file -> FileFacts.ofCode(
                            PackedCode.joinOffloadBinaries(PackedCode.readAll(file.content(), file.context())))),
            new FileFormat(StaticLibraryFormat::recognises, StaticLibraryFormat::read),
            new FileFormat(
                    (head, path) -> Binary.has(head, 0, KpackReader.MAGIC) && (head.limit() < 8 || head.get(7) == 0),
                    file -> FileFacts.ofCode(KpackReader.read(file.content(), file.context()))),
            new FileFormat(
                    (head, path) -> Binary.has(head, 0, AotritonReader.MAGIC)
                            && (path.endsWith(".aks2") || Binary.has(head, 16, "\3757zXZ")),
                    file -> FileFacts.ofCode(AotritonReader.read(file.content(), file.context()))),
            new FileFormat(
                    AotritonReader::isZipOfPacks,
                    file -> FileFacts.ofCode(AotritonReader.readZip(file.content(), file.context()))),
            new FileFormat(
                    (head, path) -> Binary.has(head, 0, KernelDatabaseReader.MAGIC),
                    file -> FileFacts.ofCode(KernelDatabaseReader.read(file.content(), file.path(), file.context()))));

    /** Files that matter only under certain names, or that cannot be audited on their own. */
    private static final List<FileFormat> NAMED = List.of(
            new FileFormat(IncompleteCopy::recognises, IncompleteCopy::read),
            new FileFormat(
                    (head, path) -> path.endsWith(FileFacts.LOADER_CACHE)
                            && (Binary.has(head, 0, LoaderCacheReader.MAGIC)
                                    || Binary.has(head, 0, LoaderCacheReader.OLD_MAGIC)),
                    file -> FileFacts.ofLoaderCache(LoaderCacheReader.read(
                            file.readAll("ld.so.cache"), file.context().limits()))),
            new FileFormat(
                    (head, path) -> TensileIndexReader.recognises(path),
                    file -> FileFacts.ofTensileIndex(
                            TensileIndexReader.read(file.content(), file.path(), file.context()))),
            new FileFormat(FileListFormat::recognises, FileListFormat::read),
            new FileFormat(ConfigurationFormat::recognises, ConfigurationFormat::read),
            new FileFormat(WindowsFormat::recognises, WindowsFormat::read));

    private FileFormats() {}

    /** Whether this is a file that can be audited on its own. */
    public static boolean standsAlone(ByteBuffer head) {
        return firstMatching(CODE, head, "").isPresent();
    }

    public static boolean knows(String path, Cursor content) throws IOException {
        return of(path, content).isPresent();
    }

    static Optional<FileFormat> of(String path, Cursor content) throws IOException {
        ByteBuffer head = content.peek(HEAD);
        return firstMatching(CODE, head, path).or(() -> firstMatching(NAMED, head, path));
    }

    private static Optional<FileFormat> firstMatching(List<FileFormat> formats, ByteBuffer head, String path) {
        for (FileFormat format : formats) {
            if (format.recogniser().recognises(head, path)) {
                return Optional.of(format);
            }
        }
        return Optional.empty();
    }
}
