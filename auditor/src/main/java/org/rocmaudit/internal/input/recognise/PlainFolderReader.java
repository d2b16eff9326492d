package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.image.ImageChoice;
import org.rocmaudit.internal.input.image.ImageFolder;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.facts.Unopened;

/**
 * Reads a directory, zip or tarball that is no system, wheel or conda package. Each image and archive in it becomes a
 * subject, and the remaining files become one more.
 *
 * <p>A folder without binaries of its own is taken for a collection of build results, so a result that is missing or
 * cannot be read is a failure. In a folder with binaries, such things are only data that came along.
 */
final class PlainFolderReader {
    private final Source.Folder folder;
    private final ReadRequest request;
    private final List<Entry> remaining;
    private final boolean hasOwnCode;

    private PlainFolderReader(Source.Folder folder, ReadRequest request, boolean isKnownToHaveCode) {
        this.folder = folder;
        this.request = request;
        this.remaining = new ArrayList<>(request.scope().markExcluded(folder.entries()));
        this.hasOwnCode = isKnownToHaveCode || remaining.stream().anyMatch(Entry::isAuditable);
    }

    static List<Content> read(Source.Folder folder, ReadRequest request) throws IOException {
        if (folder.form() == Source.Form.TAR && folder.entries().isEmpty()) {
            // A file that was overwritten with zeros looks like this.
            throw ReadRequest.emptyInput();
        }
        return new PlainFolderReader(folder, request, /* isKnownToHaveCode= */ false).readAll();
    }

    /** Only the images and archives of a directory that has binaries too. */
    static List<Content> readArchivesBesideCode(Source.Folder folder, ReadRequest request) throws IOException {
        PlainFolderReader reader = new PlainFolderReader(folder, request, /* isKnownToHaveCode= */ true);
        List<Content> found = reader.readImages();
        found.addAll(reader.readArchives());
        return found;
    }

    private List<Content> readAll() throws IOException {
        List<Content> found = readImages();
        if (!hasOwnCode) {
            found.addAll(ChangesReader.incompleteUploads(remaining, request));
        }
        found.addAll(readArchives());
        boolean worthReporting = hasOwnCode
                || remaining.stream().anyMatch(entry -> entry.whyUnopened().isPresent() || entry.isForWindows());
        if (found.isEmpty()) {
            // An inner archive without binaries, such as a jar, gets no subject.
            return worthReporting || request.depth() == 0 ? request.loose(SubjectKind.TREE, remaining) : List.of();
        }
        if (worthReporting) {
            found.add(
                    0,
                    new Content.Loose(
                            request.name().shown(),
                            SubjectKind.TREE,
                            remaining,
                            true,
                            request.pathsOnDisk(),
                            request.rereader()));
        }
        return found;
    }

    private List<Content> readImages() {
        List<Content> images = new ArrayList<>();
        List<Entry> included =
                remaining.stream().filter(entry -> !ReadScope.isLeftOut(entry)).toList();
        for (ImageFolder image : ImageFolder.findAll(included, folder.members().store())) {
            if (image.hasDocuments() || !hasOwnCode) {
                images.add(readImage(image));
                remaining.removeIf(image::owns);
            }
        }
        return images;
    }

    private Content readImage(ImageFolder image) {
        InputName name =
                image.directory().isEmpty() ? request.name() : request.name().member(image.directory());
        ImageChoice choice = new ImageChoice("", request.scope().platform());
        try {
            return new Content.Layered(name.shown(), image.read(request.tools(), choice, request.rereader()));
        } catch (IOException e) {
            return Content.Failed.of(name.shown(), SubjectKind.IMAGE, e);
        }
    }

    private List<Content> readArchives() throws IOException {
        OutsideLinks links = folder.form() == Source.Form.DIRECTORY
                ? new OutsideLinks(request.path().toRealPath())
                : null;
        Map<String, Entry> archives = new TreeMap<>();
        for (Entry entry : remaining) {
            if (isArchiveToOpen(entry) || (links != null && links.leadsToArchive(entry, hasOwnCode))) {
                archives.put(entry.path(), entry);
            }
        }
        if (links != null && !hasOwnCode) {
            remaining.replaceAll(links::markIfToDirectory);
        }
        // An archive that gets a subject of its own must not be listed as "not opened" too.
        remaining.replaceAll(entry -> archives.containsKey(entry.path()) && entry.type() == EntryType.FILE
                ? Entry.file(entry.path(), entry.size(), FileFacts.NONE).withMetadataOf(entry)
                : entry);
        return readInParallel(List.copyOf(archives.values()));
    }

    /** Opening a format that is not supported, such as RPM, gives the failure that says how to unpack it. */
    private boolean isArchiveToOpen(Entry entry) {
        Unopened why = entry.type() == EntryType.FILE ? entry.whyUnopened().orElse(null) : null;
        return why != null && (why.canBeOpened() || (why.hidesContent() && !hasOwnCode));
    }

    private List<Content> readInParallel(List<Entry> archives) throws IOException {
        ReadTools tools = request.tools();
        if (request.depth() == 0) {
            tools.progress().expect(archives.stream().mapToLong(Entry::size).sum());
        }
        List<List<Content>> contents = tools.workers().map(archives, Entry::size, archive -> {
            ReadRequest inner = request.member(archive.path());
            return inner.orFailure(() -> folder.members().open(archive.path(), inner));
        });
        return contents.stream().flatMap(List::stream).toList();
    }
}
