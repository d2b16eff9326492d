package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.cache.Blob;
import org.rocmaudit.internal.input.deb.DebPackage;
import org.rocmaudit.internal.input.deb.DebReader;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.scan.ArchiveFormats;
import org.rocmaudit.internal.input.scan.DirectoryRereader;
import org.rocmaudit.internal.input.scan.DiskDirectory;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.files.HostFiles;

/** Reads a directory of the command line: whole, or on demand if the question needs only some of its files. */
final class DirectoryReader {
    private static final List<String> PREFIX_DIRECTORIES = List.of("lib", "lib64", "usr");

    private final ReadRequest request;
    private final Path top;
    private final LongConsumer progress;

    DirectoryReader(ReadRequest request) {
        this.request = request;
        top = request.path();
        progress = request.tools().progress()::advance;
    }

    List<Content> read() throws IOException {
        if (request.hasNoPrefix() && Files.isRegularFile(top.resolve("DEBIAN/control"))) {
            return List.of(readStagedPackage());
        }
        // A system has to be known before the scan, so that what is mounted on its /proc or /run is never read.
        List<String> markers =
                FolderRecogniser.SYSTEM_MARKERS.stream().filter(this::has).toList();
        SubjectKind kind = request.name().kindOr(markers.isEmpty() ? SubjectKind.TREE : SubjectKind.ROOTFS);
        DiskDirectory directory =
                open(kind == SubjectKind.ROOTFS ? DiskDirectory.mountedAtRunTime(top) : path -> false);
        Rereader rereader = new DirectoryRereader(top, progress);
        if (isReadOnDemand(kind, markers, directory)) {
            HostFiles.noteReadBelow(top);
            List<String> paths = kind == SubjectKind.TREE ? request.pathsOnDisk() : List.of();
            return List.of(new Content.OnDemand(request.name().shown(), kind, directory, paths, rereader));
        }
        DiskDirectory.Scan scan = directory.scan();
        Map<String, Path> places = scan.places();
        Function<String, Optional<Blob>> files = path -> {
            Path file = places.getOrDefault(path, Names.below(top, path));
            return Files.exists(file) ? Optional.of(Blob.of(file, progress)) : Optional.empty();
        };
        return request.withRereader(rereader)
                .open(new Source.Folder(Source.Form.DIRECTORY, scan.entries(), Members.of(files, request.tools())));
    }

    /** Only what is plainly a system or a tree is. Any other directory may be an image, or a collection of packages. */
    private boolean isReadOnDemand(SubjectKind kind, List<String> markers, DiskDirectory directory) {
        Wanted wanted = request.reader().wanted();
        Set<String> names = directory.top().listing().keySet();
        if (wanted instanceof Wanted.Everything || names.isEmpty()) {
            return false;
        }
        if (!request.hasNoPrefix()) {
            return !request.name().prefix().isImage() && (kind == SubjectKind.ROOTFS || kind == SubjectKind.TREE);
        }
        if (!markers.isEmpty()) {
            return markers.stream().anyMatch(FolderRecogniser::marksADirectoryAsASystem);
        }
        if (wanted instanceof Wanted.Entries entries) {
            return entries.paths().stream().allMatch(path -> !path.equals("/") && has(path));
        }
        return PREFIX_DIRECTORIES.stream().anyMatch(names::contains)
                && names.stream().noneMatch(name -> ArchiveFormats.byName(name).isPresent());
    }

    private boolean has(String path) {
        return Files.exists(Names.below(top, path), LinkOption.NOFOLLOW_LINKS);
    }

    /** A directory such as debian/libfoo1, once dh_gencontrol has run. */
    private Content readStagedPackage() throws IOException {
        Stanza control = DebReader.parseControl(HostFiles.readAllBytes(top.resolve("DEBIAN/control")));
        Path script = top.resolve("DEBIAN/postinst");
        String postinst = Files.isRegularFile(script) ? Names.decode(HostFiles.readAllBytes(script)) : "";
        DebPackage deb =
                new DebPackage(control, postinst, open("/DEBIAN"::equals).scan().entries());
        return new Content.Packaged(deb, new DirectoryRereader(top, progress));
    }

    private DiskDirectory open(Predicate<String> foreign) throws IOException {
        ReadScope scope = request.scope();
        DiskDirectory.Bounds bounds = new DiskDirectory.Bounds(foreign, scope::excludes, scope.oneFileSystem());
        return new DiskDirectory(
                top, bounds, request.tools().disk(), request.tools().workers());
    }
}
