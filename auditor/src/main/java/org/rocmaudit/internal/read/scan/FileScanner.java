package org.rocmaudit.internal.read.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.CachedLibrary;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.facts.Entry;
import org.rocmaudit.internal.facts.FileFacts;
import org.rocmaudit.internal.facts.Packing;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Binary;
import org.rocmaudit.internal.io.Cursor;
import org.rocmaudit.internal.io.Failures;
import org.rocmaudit.internal.io.Limit;
import org.rocmaudit.internal.io.Names;
import org.rocmaudit.internal.io.compress.Compression;
import org.rocmaudit.internal.read.elf.ElfLayout;
import org.rocmaudit.internal.read.elf.LoaderCacheReader;
import org.rocmaudit.internal.read.gpu.AotritonReader;
import org.rocmaudit.internal.read.gpu.CodeObjectReader;
import org.rocmaudit.internal.read.gpu.KernelDatabaseReader;
import org.rocmaudit.internal.read.gpu.KpackReader;
import org.rocmaudit.internal.read.gpu.NvidiaReader;
import org.rocmaudit.internal.read.gpu.PackedCode;
import org.rocmaudit.internal.read.gpu.ReadContext;
import org.rocmaudit.internal.read.gpu.TensileIndexReader;

/** Turns the content of one file into facts. Formats are told by content; only configuration files and indexes go by path. */
public final class FileScanner {
    private static final int HEAD = 512;

    private final ReadContext context;

    public FileScanner(ReadContext context) {
        this.context = context;
    }

    public ReadContext context() {
        return context;
    }

    /** The scanner for content that a checksum covers. */
    public FileScanner checksummed() {
        return new FileScanner(new ReadContext(context.table(), context.limits(), context.decompressor(), true));
    }

    /** The scanner for what this source decompresses to. */
    public FileScanner within(Cursor source) throws IOException {
        return Compression.hasChecksum(source.peek(16)) ? checksummed() : this;
    }

    /** Reads all of the content. A fault in the file becomes a fact; a fault in its source is thrown. */
    public Entry scan(String path, Cursor content) throws IOException {
        FileFacts facts;
        try {
            facts = read(path, content, 0);
        } catch (BadInputException e) {
            facts = FileFacts.unreadable(Failures.describe(e));
        }
        content.finish();
        return Entry.file(path, content.length(), facts);
    }

    /** Whether this is a file that can be audited on its own. */
    public static boolean recognises(ByteBuffer head) {
        return PackedCode.kindOf(head).isPresent()
                || Stream.of(
                                ElfLayout.MAGIC,
                                ArReader.MAGIC,
                                KpackReader.MAGIC,
                                AotritonReader.MAGIC,
                                KernelDatabaseReader.MAGIC)
                        .anyMatch(magic -> Binary.has(head, 0, magic));
    }

    private FileFacts read(String path, Cursor content, int depth) throws IOException {
        ByteBuffer head = content.peek(HEAD);
        if (isRemnantOfBinary(path, head)) {
            throw new BadInputException(head.hasRemaining() ? "truncated in the ELF header" : "the file is empty");
        }
        if (Binary.has(head, 0, ElfLayout.MAGIC)) {
            return readElf(head, content);
        }
        if (PackedCode.kindOf(head).isPresent()) {
            return FileFacts.ofCode(PackedCode.joinOffloadBinaries(PackedCode.readAll(content, context)));
        }
        if (Binary.has(head, 0, ArReader.MAGIC)) {
            // A package inside a package is cargo, not installed code.
            return ArReader.isPackage(head) ? FileFacts.NONE : readArchive(content, depth);
        }
        if (Binary.has(head, 0, KpackReader.MAGIC) && (head.limit() < 8 || head.get(7) == 0)) {
            return FileFacts.ofCode(KpackReader.read(content, context));
        }
        if (Binary.has(head, 0, AotritonReader.MAGIC) && (path.endsWith(".aks2") || Binary.has(head, 16, "\3757zXZ"))) {
            return FileFacts.ofCode(AotritonReader.read(content, context));
        }
        if (AotritonReader.isZipOfPacks(head, path)) {
            return FileFacts.ofCode(AotritonReader.readZip(content, context));
        }
        if (Binary.has(head, 0, KernelDatabaseReader.MAGIC)) {
            return FileFacts.ofCode(KernelDatabaseReader.read(content, path, context));
        }
        if (path.endsWith("/etc/ld.so.cache")
                && (Binary.has(head, 0, LoaderCacheReader.MAGIC) || Binary.has(head, 0, LoaderCacheReader.OLD_MAGIC))) {
            List<CachedLibrary> libraries =
                    LoaderCacheReader.read(context.limits().readAll(content, "ld.so.cache"), context.limits());
            return FileFacts.ofLoaderCache(libraries);
        }
        if (TensileIndexReader.recognises(path)) {
            return FileFacts.ofTensileIndex(TensileIndexReader.read(content, path, context));
        }
        return isConfiguration(path)
                ? FileFacts.ofText(Names.ofTextFile(context.limits().readAll(content, "the file")))
                : FileFacts.NONE;
    }

    private static boolean isRemnantOfBinary(String path, ByteBuffer head) {
        return head.limit() < ElfLayout.MAGIC.length()
                && ElfLayout.MAGIC.startsWith(Binary.text(head, 0, head.limit()))
                && PosixPath.name(path).matches("[^.].*\\.(so(\\.[0-9]+)*|hsaco|co|kpack|aks2)");
    }

    private FileFacts readElf(ByteBuffer head, Cursor content) throws IOException {
        if (CodeObjectReader.isAmdgpu(head)) {
            return CodeObjectReader.isHsa(head) ? loose(CodeObjectReader.read(content, context)) : FileFacts.NONE;
        }
        DeviceCode cubin = NvidiaReader.cubin(head, content.length()).orElse(null);
        return cubin != null ? loose(cubin) : HostElfScanner.scan(content, context);
    }

    private static FileFacts loose(DeviceCode code) {
        return FileFacts.ofCode(List.of(new CodeGroup(Packing.CODE_OBJECT, List.of(code))));
    }

    private FileFacts readArchive(Cursor content, int depth) throws IOException {
        context.limits().check(Limit.NESTING, depth + 1L, "the depth of archives in archives");
        List<CodeGroup> groups = new ArrayList<>();
        ArReader.read(content, context.limits(), (name, member) -> {
            for (CodeGroup group : read("", member, depth + 1).code()) {
                groups.add(new CodeGroup(group.packing(), name, group.entries(), group.layout()));
            }
            context.limits().check(Limit.CODE_OBJECTS, groups.size(), "the number of bundles");
        });
        return FileFacts.ofCode(groups);
    }

    private static boolean isConfiguration(String path) {
        if (path.startsWith("/var/lib/dpkg/")) {
            String rest = path.substring("/var/lib/dpkg/".length());
            return rest.equals("status")
                    || rest.equals("diversions")
                    || rest.startsWith("status.d/")
                    || (rest.startsWith("info/") && rest.endsWith(".list"));
        }
        return (path.startsWith("/etc/")
                        && (path.contains("ld.so.conf") || (path.contains("/ld") && path.endsWith(".conf"))))
                || path.endsWith("/.info/version")
                || path.startsWith(FileFacts.SHIPPED_OVERRIDES);
    }
}
