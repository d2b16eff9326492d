package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.text.Words;

/**
 * Reads the inputs of the command line, in parallel. One that fails does not stop the others.
 *
 * @param onDemand whether the question needs only some files, so that a directory may be read in part
 */
public record InputReader(
        ReadTools tools, ReadScope scope, boolean onDemand, Path workingDirectory, InputStream standardInput) {
    /** What was read for one name on the command line. A .changes file, for one, gives several contents. */
    public record Input(String name, boolean isDirectory, List<Content> contents) {
        /**
         * The contents, with a failure where a pass would prove nothing: every file was excluded, or there is nothing
         * to audit but Windows binaries or closed archives. Archives in /usr/share/doc are only examples, and do not count.
         */
        public List<Content> contentsOrFailure() {
            if (contents.get(0) instanceof Content.OnDemand || entries().anyMatch(Entry::isAuditable)) {
                return contents;
            }
            if (isAllLeftOut()) {
                return List.of(
                        new Content.Failed(name, SubjectKind.TREE, null, name + ": every file in it was left out"));
            }
            List<String> forWindows = contents.stream()
                    .flatMap(Input::windowsSoftwareIn)
                    .map(Entry::path)
                    .toList();
            if (!forWindows.isEmpty()) {
                String failure = name + ": its only binaries are for Windows, and are not checked: "
                        + Words.firstFew(forWindows);
                return List.of(new Content.Failed(name, SubjectKind.TREE, null, failure));
            }
            List<String> closed = entries()
                    .filter(entry ->
                            entry.whyUnopened().filter(Unopened::hidesContent).isPresent())
                    .map(Entry::path)
                    .filter(path -> !path.startsWith("/usr/share/doc/"))
                    .toList();
            if (closed.isEmpty()) {
                return contents;
            }
            String failure = name + ": nothing in it could be audited, and " + Words.firstFew(closed)
                    + " was not opened; unpack that and audit it, or leave it out with --exclude";
            List<Content> withFailure = new ArrayList<>(contents);
            withFailure.add(new Content.Failed(name, SubjectKind.FILE, null, failure));
            return withFailure;
        }

        /** A Debian package is for Linux whatever it ships, and Python's tools bring .exe launchers to every system. */
        private static Stream<Entry> windowsSoftwareIn(Content content) {
            if (!(content instanceof Content.Unpackaged files)) {
                return Stream.empty();
            }
            boolean mayHaveLaunchers = mayHaveLaunchers(files);
            return files.entries().stream()
                    .filter(entry -> entry.isForWindows()
                            && !(mayHaveLaunchers && entry.path().endsWith(".exe")));
        }

        private static boolean mayHaveLaunchers(Content.Unpackaged files) {
            if (files instanceof Content.Wheel wheel) {
                return wheel.platformTags().stream().noneMatch(tag -> tag.startsWith("win"));
            }
            return files instanceof Content.Conda
                    || !files.kind().isMovable()
                    || !files.environmentPrefixes().isEmpty()
                    || files.entries().stream().anyMatch(entry -> entry.path().contains(Owners.DIST_INFO + "/"));
        }

        private boolean isAllLeftOut() {
            return contents.stream().allMatch(Content.Loose.class::isInstance)
                    && entries().findAny().isPresent()
                    && entries().allMatch(entry -> entry.type() == EntryType.DIRECTORY || ReadScope.isLeftOut(entry));
        }

        private Stream<Entry> entries() {
            return contents.stream().flatMap(content -> content.entries().stream());
        }
    }

    public List<Input> readAll(List<String> names) throws IOException {
        List<ReadRequest> requests = names.stream()
                .map(name -> new ReadRequest(InputName.parse(name, workingDirectory), 0, this, Rereader.IMPOSSIBLE))
                .toList();
        requests.forEach(request -> tools.progress().expect(size(request)));
        return tools.workers().map(requests, InputReader::size, this::read);
    }

    private static long size(ReadRequest request) {
        return Files.isRegularFile(request.path()) ? request.path().toFile().length() : 0;
    }

    private Input read(ReadRequest request) {
        InputName name = request.name();
        List<Content> contents = request.orFailure(() -> NameRecogniser.read(request));
        if (contents.isEmpty()) {
            contents = List.of(new Content.Loose(name.shown(), SubjectKind.TREE, List.of()));
        }
        return new Input(
                name.shown(),
                request.isDirectory(),
                contents.stream()
                        .map(content -> content.map(scope::markExcluded))
                        .toList());
    }
}
