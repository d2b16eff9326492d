package org.rocmaudit.internal.recognise;

import java.io.IOException;
import java.util.List;
import org.rocmaudit.internal.facts.Entry;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.image.ImageChoice;
import org.rocmaudit.internal.read.image.ImageFolder;
import org.rocmaudit.internal.read.image.ImageStore;

/** A folder that its prefix says is an image, at its top or below. */
final class NamedImageKind extends InputKind<Source.Folder> {
    NamedImageKind() {
        super(Source.Folder.class);
    }

    @Override
    boolean recognises(Source.Folder folder, Opening opening) {
        return opening.name().prefix().isImage();
    }

    @Override
    List<Content> read(Source.Folder folder, Opening opening) throws IOException {
        ImageStore store = folder.members().store();
        List<ImageFolder> found = ImageFolder.among(folder.entries(), store);
        ImageFolder image = found.size() == 1 ? found.get(0) : ImageFolder.atTop(store, folder.entries());
        ImageChoice choice =
                new ImageChoice(opening.name().reference(), opening.wanted().platform());
        Content whole =
                new Content.Layered(opening.name().shown(), image.read(opening.tools(), choice, opening.again()));
        List<Entry> beside = folder.entries().stream()
                .filter(entry -> (entry.isAuditable() || entry.whyUnopened().isPresent()) && !image.owns(entry))
                .toList();
        return beside.isEmpty()
                ? List.of(whole)
                : List.of(
                        whole,
                        new Content.Loose(
                                opening.name().shown() + "/", SubjectKind.TREE, beside, true, opening.again()));
    }
}
