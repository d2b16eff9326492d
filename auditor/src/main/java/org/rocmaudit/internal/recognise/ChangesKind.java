package org.rocmaudit.internal.recognise;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.DigestingStream;
import org.rocmaudit.internal.io.Failures;
import org.rocmaudit.internal.io.Names;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.cache.Blob;
import org.rocmaudit.internal.read.deb.ChangesFile;
import org.rocmaudit.internal.read.deb.DebReader;
import org.rocmaudit.internal.read.deb.ListedFile;
import org.rocmaudit.internal.read.run.ReadTools;

/** An upload's .changes file, which stands for the packages beside it. */
final class ChangesKind extends InputKind<Source.Data> {
    ChangesKind() {
        super(Source.Data.class);
    }

    @Override
    boolean recognises(Source.Data source, Opening opening) throws IOException {
        return opening.isGuessing() && ChangesFile.recognises(source.head());
    }

    @Override
    List<Content> read(Source.Data source, Opening opening) throws IOException {
        Path changes = source.file();
        if (changes == null) {
            throw new BadInputException("a .changes file cannot be read from a pipe, since its packages lie beside it");
        }
        ReadTools tools = opening.tools();
        List<ListedFile> files =
                ChangesFile.files(Names.ofTextFile(tools.limits().readAll(source.content(), "the file")));
        tools.progress().expect(files.stream().mapToLong(ListedFile::size).sum());
        return tools.workers().map(files, ListedFile::size, file -> read(file, changes, opening)).stream()
                .flatMap(List::stream)
                .toList();
    }

    private static List<Content> read(ListedFile file, Path changes, Opening opening) {
        boolean isPackage = ChangesFile.isPackageName(file.name());
        try (InputStream in = Blob.of(
                        changes.resolveSibling(file.name()), opening.tools().progress()::advance)
                .open()) {
            return DigestingStream.verified(
                    in,
                    file.digest(),
                    file.size(),
                    content -> isPackage
                            ? List.<Content>of(new Content.Packaged(DebReader.read(content, opening.files())))
                            : List.<Content>of());
        } catch (IOException e) {
            String failure = Failures.describe(opening.name().shown(), Failures.within(file.name(), e));
            return List.of(
                    new Content.Failed(file.name(), isPackage ? SubjectKind.PACKAGE : SubjectKind.FILE, null, failure));
        }
    }
}
