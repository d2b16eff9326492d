package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.model.text.Words;

/** Recognises each input by its content and reads it. One that fails does not stop the others. */
public record InputReader(ReadTools tools, ReadScope scope, Path workingDirectory, InputStream standardInput) {
    /** What one name on the command line stands for. */
    public record Input(String name, boolean isDirectory, List<Content> contents) {
        /**
         * Its contents, and a failure if they are only archives that stayed closed. Examples among a package's
         * documentation are not what anybody runs.
         */
        public List<Content> accountedFor() {
            Supplier<Stream<Entry>> entries = () -> contents.stream().flatMap(content -> content.entries().stream());
            if (entries.get().anyMatch(Entry::isAuditable)) {
                return contents;
            }
            boolean allLeftOut = contents.stream().allMatch(Content.Loose.class::isInstance)
                    && entries.get().findAny().isPresent()
                    && entries.get()
                            .allMatch(entry -> entry.type() == EntryType.DIRECTORY
                                    || entry.whyUnopened()
                                            .filter(why -> !why.isArchive())
                                            .isPresent());
            if (allLeftOut) {
                return List.of(
                        new Content.Failed(name, SubjectKind.TREE, null, name + ": every file in it was left out"));
            }
            List<String> closed = entries.get()
                    .filter(entry ->
                            entry.whyUnopened().filter(Unopened::isArchive).isPresent())
                    .map(Entry::path)
                    .filter(path -> !path.startsWith("/usr/share/doc/"))
                    .toList();
            String failure = name + ": nothing in it could be audited, and " + Words.firstFew(closed)
                    + " stayed closed; unpack that and audit it, or accept it with --exclude";
            return closed.isEmpty()
                    ? contents
                    : Stream.concat(
                                    contents.stream(),
                                    Stream.of(new Content.Failed(name, SubjectKind.FILE, null, failure)))
                            .toList();
        }
    }

    public List<Input> readAll(List<String> inputs) throws IOException {
        List<ReadRequest> requests = inputs.stream()
                .map(text -> new ReadRequest(
                        InputName.parse(text, workingDirectory),
                        0,
                        tools,
                        scope,
                        workingDirectory,
                        standardInput,
                        Rereader.IMPOSSIBLE))
                .toList();
        requests.forEach(request -> tools.progress().expect(size(request)));
        return tools.workers().map(requests, InputReader::size, this::read);
    }

    private static long size(ReadRequest request) {
        return Files.isRegularFile(request.path()) ? request.path().toFile().length() : 0;
    }

    private Input read(ReadRequest request) {
        List<Content> contents = request.orFailure(() -> NameRecogniser.read(request.name(), request));
        if (contents.isEmpty()) {
            contents = List.of(new Content.Loose(request.name().shown(), SubjectKind.TREE, List.of()));
        }
        return new Input(
                request.name().shown(),
                request.name().isPath() && Files.isDirectory(request.path()),
                contents.stream().map(content -> content.map(scope::apply)).toList());
    }
}
