package org.rocmaudit.internal.recognise;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.io.Cursor;
import org.rocmaudit.internal.io.DigestingStream;
import org.rocmaudit.internal.io.Failures;
import org.rocmaudit.internal.io.Names;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.cache.Blob;
import org.rocmaudit.internal.read.deb.ChangesFile;
import org.rocmaudit.internal.read.deb.DebPackage;
import org.rocmaudit.internal.read.deb.DebReader;
import org.rocmaudit.internal.read.deb.ListedFile;
import org.rocmaudit.internal.read.run.ReadTools;
import org.rocmaudit.internal.read.scan.DirectoryScanner;

/** Reads the packages that a directory or a .changes file stands for. */
final class PackageFiles {
    private final ReadTools reader;

    PackageFiles(ReadTools reader) {
        this.reader = reader;
    }

    static List<String> listIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> !Files.isDirectory(file))
                    .map(file -> file.getFileName().toString())
                    .filter(ChangesFile::isPackageName)
                    .sorted()
                    .toList();
        }
    }

    List<Content> readAll(String shown, Path directory, List<String> names) throws IOException {
        ToLongFunction<String> size = name -> directory.resolve(name).toFile().length();
        reader.progress().expect(names.stream().mapToLong(size).sum());
        return reader.workers().map(names, size, name -> {
            try (InputStream deb =
                    Blob.of(directory.resolve(name), reader.progress()::advance).open()) {
                return new Content.Packaged(DebReader.read(Cursor.over(deb), reader.files()));
            } catch (IOException e) {
                return Content.Failed.of(PosixPath.join(shown, name), SubjectKind.PACKAGE, e);
            }
        });
    }

    List<Content> readChanges(String shown, Path changes, String text) throws IOException {
        List<ListedFile> files = ChangesFile.files(text);
        reader.progress().expect(files.stream().mapToLong(ListedFile::size).sum());
        List<List<Content>> contents = reader.workers().map(files, ListedFile::size, file -> {
            boolean isPackage = ChangesFile.isPackageName(file.name());
            try (InputStream in = Blob.of(changes.resolveSibling(file.name()), reader.progress()::advance)
                    .open()) {
                return DigestingStream.verified(
                        in,
                        file.digest(),
                        file.size(),
                        content -> isPackage
                                ? List.<Content>of(new Content.Packaged(DebReader.read(content, reader.files())))
                                : List.<Content>of());
            } catch (IOException e) {
                String failure = Failures.describe(shown, Failures.within(file.name(), e));
                return List.of(new Content.Failed(
                        file.name(), isPackage ? SubjectKind.PACKAGE : SubjectKind.FILE, null, failure));
            }
        });
        return contents.stream().flatMap(List::stream).toList();
    }

    /** A directory such as debian/libfoo1, once dh_gencontrol has run. */
    Content staged(Path directory) throws IOException {
        Path postinst = directory.resolve("DEBIAN/postinst");
        return new Content.Packaged(new DebPackage(
                DebReader.parseControl(Files.readAllBytes(directory.resolve("DEBIAN/control"))),
                Files.isRegularFile(postinst) ? Names.decode(Files.readAllBytes(postinst)) : "",
                DirectoryScanner.scan(
                        directory, "/DEBIAN"::equals, reader.files(), reader.workers(), reader.progress()::advance)));
    }
}
