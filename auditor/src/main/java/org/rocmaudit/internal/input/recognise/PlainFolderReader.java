package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.image.ImageChoice;
import org.rocmaudit.internal.input.image.ImageFolder;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.support.BadInputException;

/** Any other folder. Each image and archive in it becomes a subject, and so does the tree around them. */
final class PlainFolderReader {
    private PlainFolderReader() {}

    static List<Content> read(Source.Folder folder, ReadRequest request) throws IOException {
        if (folder.form() == Source.Form.TAR && folder.entries().isEmpty()) {
            // A file that was overwritten with zeros looks like this.
            throw new BadInputException("the input is empty: it holds no file");
        }
        List<Content> held = new ArrayList<>();
        List<Entry> rest = new ArrayList<>(request.scope().apply(folder.entries()));
        List<Entry> included = rest.stream()
                .filter(entry -> entry.whyUnopened().map(Unopened::isArchive).orElse(true))
                .toList();
        boolean hasOwnCode = rest.stream().anyMatch(Entry::isAuditable);
        for (ImageFolder image : ImageFolder.among(included, folder.members().store())) {
            if (image.hasDocuments() || !hasOwnCode) {
                held.add(read(image, request));
                rest.removeIf(image::owns);
            }
        }
        if (!hasOwnCode) {
            held.addAll(ChangesReader.incompleteUploads(rest, request));
        }
        Set<Entry> linked = new HashSet<>();
        if (folder.form() == Source.Form.DIRECTORY) {
            OutsideLinks links = new OutsideLinks(request.path().toRealPath());
            rest.stream().filter(entry -> links.isToArchive(entry, hasOwnCode)).forEach(linked::add);
            if (!hasOwnCode) {
                rest.replaceAll(links::noteIfToDirectory);
            }
        }
        Map<String, Entry> archives = new TreeMap<>();
        rest.stream()
                .filter(entry -> isToBeOpened(entry, hasOwnCode) || linked.contains(entry))
                .forEach(entry -> archives.put(entry.path(), entry));
        held.addAll(open(List.copyOf(archives.values()), folder.members(), request));
        rest.replaceAll(entry -> archives.containsKey(entry.path()) && entry.type() == EntryType.FILE
                ? Entry.file(entry.path(), entry.size(), FileFacts.NONE).withAccessOf(entry)
                : entry);

        boolean worthReporting = hasOwnCode
                || rest.stream().anyMatch(entry -> entry.whyUnopened().isPresent());
        if (held.isEmpty()) {
            // An archive of text, such as a jar, was read and has nothing to say.
            return worthReporting || request.depth() == 0 ? request.loose(SubjectKind.TREE, rest) : List.of();
        }
        if (worthReporting) {
            held.add(0, new Content.Loose(request.name().shown(), SubjectKind.TREE, rest, true, request.rereader()));
        }
        return held;
    }

    private static Content read(ImageFolder image, ReadRequest request) {
        String name = request.member(image.directory()).name().shown();
        try {
            return new Content.Layered(
                    name,
                    image.read(
                            request.tools(), new ImageChoice("", request.scope().platform()), request.rereader()));
        } catch (IOException e) {
            return Content.Failed.of(name, SubjectKind.IMAGE, e);
        }
    }

    /** An archive that cannot be read is refused, unless it is mere cargo in a tree with code of its own. */
    private static boolean isToBeOpened(Entry entry, boolean hasOwnCode) {
        return entry.type() == EntryType.FILE
                && entry.whyUnopened()
                        .filter(why -> why.canBeOpened() || (why.isArchive() && !hasOwnCode))
                        .isPresent();
    }

    private static List<Content> open(List<Entry> archives, Members members, ReadRequest request) throws IOException {
        if (request.depth() == 0) {
            request.tools()
                    .progress()
                    .expect(archives.stream().mapToLong(Entry::size).sum());
        }
        List<List<Content>> contents = request.tools().workers().map(archives, Entry::size, archive -> {
            ReadRequest inner = request.member(archive.path());
            return inner.orFailure(() -> members.open(archive.path(), inner));
        });
        return contents.stream().flatMap(List::stream).toList();
    }
}
