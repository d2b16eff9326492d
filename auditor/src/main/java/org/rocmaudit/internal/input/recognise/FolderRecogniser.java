package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.image.ImageChoice;
import org.rocmaudit.internal.input.image.ImageFolder;
import org.rocmaudit.internal.input.image.ImageStore;
import org.rocmaudit.internal.input.image.LayerStack;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.SubjectKind;

/** What the files of a directory or an archive can amount to. */
final class FolderRecogniser {
    static final Set<String> SYSTEM_MARKERS =
            Set.of("/var/lib/dpkg/status", "/var/lib/dpkg/status.d", "/etc/os-release", "/etc/ld.so.cache");

    private FolderRecogniser() {}

    static List<Content> read(Source.Folder folder, ReadRequest request) throws IOException {
        if (request.name().prefix().isImage()) {
            return namedImage(folder, request);
        }
        SubjectKind guess = guess(folder);
        // The archives in a system, or in whatever a prefix names, stay closed.
        if (!request.hasNoPrefix() || guess != SubjectKind.TREE) {
            return request.loose(request.name().kindOr(guess), folder.entries());
        }
        if (WheelReader.recognises(folder, request)) {
            return WheelReader.read(folder, request);
        }
        return CondaReader.recognises(folder, request)
                ? CondaReader.read(folder, request)
                : PlainFolderReader.read(folder, request);
    }

    /** Tells a root file system, or a layer of one, from a tree. */
    private static SubjectKind guess(Source.Folder folder) {
        boolean tar = folder.form() == Source.Form.TAR;
        if (tar && folder.entries().stream().anyMatch(LayerStack::isWhiteout)) {
            return SubjectKind.LAYER;
        }
        if (folder.form() == Source.Form.ZIP || !folder.has(SYSTEM_MARKERS::contains)) {
            return SubjectKind.TREE;
        }
        // An upper layer may hold dpkg's status too, and an extract its status.d, but neither a C library.
        boolean onlyStatusFiles = !folder.has(path -> SYSTEM_MARKERS.contains(path) && !path.endsWith("/status.d"));
        return (!tar && !onlyStatusFiles)
                        || folder.has(path -> path.endsWith("/libc.so.6") || path.endsWith("/os-release"))
                ? SubjectKind.ROOTFS
                : SubjectKind.LAYER;
    }

    /** Its prefix says that it is an image, at its top or below. */
    private static List<Content> namedImage(Source.Folder folder, ReadRequest request) throws IOException {
        ImageStore store = folder.members().store();
        List<ImageFolder> found = ImageFolder.among(folder.entries(), store);
        ImageFolder image = found.size() == 1 ? found.get(0) : ImageFolder.atTop(store, folder.entries());
        ImageChoice choice =
                new ImageChoice(request.name().reference(), request.scope().platform());
        Content whole =
                new Content.Layered(request.name().shown(), image.read(request.tools(), choice, request.rereader()));
        List<Entry> beside = folder.entries().stream()
                .filter(entry -> (entry.isAuditable() || entry.whyUnopened().isPresent()) && !image.owns(entry))
                .toList();
        return beside.isEmpty()
                ? List.of(whole)
                : List.of(
                        whole,
                        new Content.Loose(
                                request.name().shown() + "/", SubjectKind.TREE, beside, true, request.rereader()));
    }
}
