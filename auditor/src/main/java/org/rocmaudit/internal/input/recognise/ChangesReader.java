package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.cache.Blob;
import org.rocmaudit.internal.input.deb.ChangesFile;
import org.rocmaudit.internal.input.deb.DebReader;
import org.rocmaudit.internal.input.deb.ListedFile;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.DigestingStream;

/** Reads the packages that a .changes file lists, and verifies the checksum of every listed file. */
final class ChangesReader {
    private ChangesReader() {}

    static List<Content> read(Source.Data source, ReadRequest request) throws IOException {
        Path changes = source.file();
        if (changes == null) {
            throw new BadInputException("a .changes file cannot be read from a pipe, since its packages lie beside it");
        }
        ReadTools tools = request.tools();
        List<ListedFile> files =
                ChangesFile.files(Names.decodeTextFile(tools.limits().readAll(source.content(), "the file")));
        tools.progress().expect(files.stream().mapToLong(ListedFile::size).sum());
        return tools.workers().map(files, ListedFile::size, file -> readListed(file, changes, request)).stream()
                .flatMap(List::stream)
                .toList();
    }

    /**
     * A failure for each .changes file in a folder that lacks one of its packages. The packages are not read here, as
     * the folder's reader opens them anyway.
     */
    static List<Content> incompleteUploads(List<Entry> folder, ReadRequest request) {
        List<Content> failures = new ArrayList<>();
        for (Entry entry : folder) {
            String path = entry.path();
            String text = entry.facts() == null ? null : entry.facts().text();
            if (text != null && path.endsWith(".changes") && !path.endsWith("_source.changes")) {
                failures.addAll(request.member(path).orFailure(() -> requirePackages(text, entry, folder)));
            }
        }
        return failures;
    }

    /** Throws if a package is missing. The result is always empty, and is there for {@link ReadRequest#orFailure}. */
    private static List<Content> requirePackages(String text, Entry changes, List<Entry> folder)
            throws BadInputException {
        for (ListedFile file : ChangesFile.files(text)) {
            String path = PosixPath.join(PosixPath.parent(changes.path()), file.name());
            if (ChangesFile.isPackageName(path)
                    && folder.stream().noneMatch(entry -> entry.path().equals(path))) {
                throw new BadInputException("it lists " + file.name() + ", which is not there");
            }
        }
        return List.of();
    }

    /** Empty for a sound file that is no package, such as a .buildinfo. */
    private static List<Content> readListed(ListedFile file, Path changes, ReadRequest request) {
        boolean isPackage = ChangesFile.isPackageName(file.name());
        Path path = changes.resolveSibling(Names.path(file.name()));
        DigestingStream.ContentReader<List<Content>> reading = content ->
                isPackage ? List.of(new Content.Packaged(DebReader.read(content, request.files()))) : List.of();
        try (InputStream in = Blob.of(path, request.tools().progress()::advance).open()) {
            return DigestingStream.verified(in, file.digest(), file.size(), reading);
        } catch (IOException e) {
            String failure = Failures.describe(request.name().shown(), Failures.within(file.name(), e));
            return List.of(
                    new Content.Failed(file.name(), isPackage ? SubjectKind.PACKAGE : SubjectKind.FILE, null, failure));
        }
    }
}
