package org.rocmaudit.internal.recognise;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.rocmaudit.internal.facts.Entry;
import org.rocmaudit.internal.facts.EntryType;
import org.rocmaudit.internal.facts.FileFacts;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.facts.Unopened;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.image.ImageChoice;
import org.rocmaudit.internal.read.image.ImageFolder;
import org.rocmaudit.internal.read.scan.ArchiveFormats;

/** Any other folder. Each image and archive in it becomes a subject, and so does the tree around them. */
final class HolderKind extends InputKind<Source.Folder> {
    HolderKind() {
        super(Source.Folder.class);
    }

    @Override
    boolean recognises(Source.Folder folder, Opening opening) {
        return true;
    }

    @Override
    List<Content> read(Source.Folder folder, Opening opening) throws IOException {
        List<Content> held = new ArrayList<>();
        List<Entry> rest = new ArrayList<>(opening.wanted().apply(folder.entries()));
        List<Entry> included = rest.stream()
                .filter(entry -> entry.whyUnopened().map(Unopened::isArchive).orElse(true))
                .toList();
        for (ImageFolder image : ImageFolder.among(included, folder.members().store())) {
            held.add(read(image, opening));
            rest.removeIf(entry -> !entry.isAuditable() && image.owns(entry.path()));
        }
        boolean hasOwnCode = rest.stream().anyMatch(Entry::isAuditable);
        Set<String> paths = rest.stream().map(Entry::path).collect(Collectors.toSet());
        Map<String, Entry> archives = new TreeMap<>();
        rest.stream()
                .filter(entry -> isToBeOpened(entry, hasOwnCode) || isLinkToArchiveOutside(entry, folder, paths))
                .forEach(entry -> archives.put(entry.path(), entry));
        held.addAll(open(List.copyOf(archives.values()), folder.members(), opening));
        rest.replaceAll(entry ->
                archives.containsKey(entry.path()) ? Entry.file(entry.path(), entry.size(), FileFacts.NONE) : entry);

        boolean worthReporting = hasOwnCode
                || rest.stream().anyMatch(entry -> entry.whyUnopened().isPresent());
        if (held.isEmpty()) {
            // An archive of text, such as a jar, was read and has nothing to say.
            return worthReporting || opening.depth() == 0 ? opening.loose(SubjectKind.TREE, rest) : List.of();
        }
        if (worthReporting) {
            held.add(0, new Content.Loose(opening.name().shown(), SubjectKind.TREE, rest, true));
        }
        return held;
    }

    private static Content read(ImageFolder image, Opening opening) {
        String name = opening.member(image.directory()).name().shown();
        try {
            return new Content.Layered(
                    name,
                    image.read(
                            opening.tools(),
                            new ImageChoice("", opening.wanted().platform())));
        } catch (IOException e) {
            return Content.Failed.of(name, SubjectKind.IMAGE, e);
        }
    }

    /** An archive that cannot be read is refused, unless it is mere cargo in a tree with code of its own. */
    private static boolean isToBeOpened(Entry entry, boolean hasOwnCode) {
        return entry.whyUnopened()
                .filter(why -> why.canBeOpened() || (why.isArchive() && !hasOwnCode))
                .isPresent();
    }

    /** Build tools collect their results as links. */
    private static boolean isLinkToArchiveOutside(Entry entry, Source.Folder folder, Set<String> paths) {
        return folder.form() == Source.Form.DIRECTORY
                && entry.type() == EntryType.SYMLINK
                && ArchiveFormats.byName(entry.path()).isPresent()
                && !(entry.link() != null
                        && !entry.link().contains("..")
                        && paths.contains(PosixPath.clean(PosixPath.parent(entry.path()) + "/" + entry.link())));
    }

    private static List<Content> open(List<Entry> archives, Members members, Opening opening) throws IOException {
        if (opening.depth() == 0) {
            opening.tools()
                    .progress()
                    .expect(archives.stream().mapToLong(Entry::size).sum());
        }
        List<List<Content>> contents = opening.tools().workers().map(archives, Entry::size, archive -> {
            Opening inner = opening.member(archive.path());
            return inner.orFailure(() -> members.open(archive.path(), inner));
        });
        return contents.stream().flatMap(List::stream).toList();
    }
}
