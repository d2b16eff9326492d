package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.image.ImageChoice;
import org.rocmaudit.internal.input.image.ImageFolder;
import org.rocmaudit.internal.input.image.ImageStore;
import org.rocmaudit.internal.input.image.LayerStack;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.SubjectKind;

/** Tells from the files of a directory or archive what it is: an image, a system, a layer, a wheel, and so on. */
final class FolderRecogniser {
    /** Where distroless images, and the systems that {@code extract} writes, list their packages. */
    private static final String STATUS_DIRECTORY = "/var/lib/dpkg/status.d";

    /** Any of these paths marks a root file system, or a layer of one. */
    static final Set<String> SYSTEM_MARKERS =
            Set.of("/var/lib/dpkg/status", STATUS_DIRECTORY, "/etc/os-release", FileFacts.LOADER_CACHE);

    private FolderRecogniser() {}

    static List<Content> read(Source.Folder folder, ReadRequest request) throws IOException {
        if (request.name().prefix().isImage()) {
            return readAsImage(folder, request);
        }
        SubjectKind guess = guessKind(folder);
        // The archives in a system, or in whatever a prefix names, stay closed.
        if (!request.hasNoPrefix() || guess != SubjectKind.TREE) {
            return request.loose(request.name().kindOr(guess), folder.entries());
        }
        if (WheelReader.recognises(folder, request)) {
            return WheelReader.read(folder, request);
        }
        if (CondaReader.recognises(folder, request)) {
            return CondaReader.read(folder, request);
        }
        return PlainFolderReader.read(folder, request);
    }

    /** Tells a root file system, or a layer of one, from a tree. */
    private static SubjectKind guessKind(Source.Folder folder) {
        if (folder.form() == Source.Form.TAR && folder.entries().stream().anyMatch(LayerStack::isWhiteout)) {
            return SubjectKind.LAYER;
        }
        if (folder.form() == Source.Form.ZIP || !folder.has(SYSTEM_MARKERS::contains)) {
            return SubjectKind.TREE;
        }
        if (folder.form() == Source.Form.DIRECTORY
                && kindOfDirectory(path -> folder.has(path::equals)) == SubjectKind.ROOTFS) {
            return SubjectKind.ROOTFS;
        }
        // An image's upper layer may hold dpkg's status too, and an extract may hold status.d. Neither has a C library.
        boolean hasBaseSystem = folder.has(path -> path.endsWith("/libc.so.6") || path.endsWith("/os-release"));
        return hasBaseSystem ? SubjectKind.ROOTFS : SubjectKind.LAYER;
    }

    /** As far as the markers tell. What looks like a layer may yet prove to be a system, by its C library. */
    static SubjectKind kindOfDirectory(Predicate<String> has) {
        if (SYSTEM_MARKERS.stream().anyMatch(marker -> !marker.equals(STATUS_DIRECTORY) && has.test(marker))) {
            return SubjectKind.ROOTFS;
        }
        return has.test(STATUS_DIRECTORY) ? SubjectKind.LAYER : SubjectKind.TREE;
    }

    /** For a prefix such as "oci:". Binaries and archives that are no part of the image become a second subject. */
    private static List<Content> readAsImage(Source.Folder folder, ReadRequest request) throws IOException {
        ImageStore store = folder.members().store();
        List<ImageFolder> found = ImageFolder.findAll(folder.entries(), store);
        ImageFolder image = found.size() == 1 ? found.get(0) : ImageFolder.atTop(store, folder.entries());
        ImageChoice choice =
                new ImageChoice(request.name().reference(), request.scope().platform());
        String name = request.name().shown();
        Content layered = new Content.Layered(name, image.read(request.tools(), choice, request.rereader()));
        List<Entry> others = folder.entries().stream()
                .filter(entry -> (entry.isAuditable() || entry.whyUnopened().isPresent()) && !image.owns(entry))
                .toList();
        return others.isEmpty()
                ? List.of(layered)
                : List.of(
                        layered,
                        new Content.Loose(name + "/", SubjectKind.TREE, others, true, List.of(), request.rereader()));
    }
}
