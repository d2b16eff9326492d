package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.cache.Blob;
import org.rocmaudit.internal.input.deb.DebPackage;
import org.rocmaudit.internal.input.deb.DebReader;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.scan.DirectoryRereader;
import org.rocmaudit.internal.input.scan.DiskDirectory;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.files.HostFiles;

/** Reads a directory of the command line: whole, or on demand if the question needs only some of its files. */
final class DirectoryReader {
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
        // A system has to be known before it is listed, so that what is mounted on its /proc or /run is never read.
        boolean mayBeASystem = FolderRecogniser.SYSTEM_MARKERS.stream()
                .anyMatch(marker -> Files.exists(Names.below(top, marker), LinkOption.NOFOLLOW_LINKS));
        SubjectKind guess = request.name().kindOr(mayBeASystem ? SubjectKind.ROOTFS : SubjectKind.TREE);
        DiskDirectory directory =
                open(guess == SubjectKind.ROOTFS ? DiskDirectory.mountedAtRunTime(top) : path -> false);
        Rereader rereader = new DirectoryRereader(top, progress);
        ReadRequest ofDirectory = request.withRereader(rereader);
        SubjectKind kind = request.name().kindOr(FolderRecogniser.kindOfDirectory(directory::has));
        // Without binaries of its own, it is an image, a collection of packages or a mistake, and all of it matters.
        if (!request.reader().onDemand()
                || request.name().prefix().isImage()
                || kind == SubjectKind.LAYER
                || !directory.hasAuditableFile()) {
            return ofDirectory.open(folderOf(directory.scan()));
        }
        HostFiles.noteReadBelow(top);
        List<Content> contents = new ArrayList<>();
        if (kind == SubjectKind.TREE && request.hasNoPrefix()) {
            contents.addAll(PlainFolderReader.readArchivesBesideCode(folderOf(directory.scanArchives()), ofDirectory));
        }
        List<String> paths = kind == SubjectKind.TREE ? request.pathsOnDisk() : List.of();
        contents.add(
                0, new Content.OnDemand(request.name().shown(), kind, directory, !contents.isEmpty(), paths, rereader));
        return contents;
    }

    private Source.Folder folderOf(DiskDirectory.Scan scan) {
        Map<String, Path> places = scan.places();
        Function<String, Optional<Blob>> files = path -> {
            Path file = places.getOrDefault(path, Names.below(top, path));
            return Files.exists(file) ? Optional.of(Blob.of(file, progress)) : Optional.empty();
        };
        return new Source.Folder(Source.Form.DIRECTORY, scan.entries(), Members.of(files, request.tools()));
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
