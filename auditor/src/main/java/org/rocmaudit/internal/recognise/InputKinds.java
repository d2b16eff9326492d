package org.rocmaudit.internal.recognise;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.deb.ChangesFile;

/** Every kind of input. The first that recognises a source reads it. */
final class InputKinds {
    private static final List<InputKind<?>> ALL = List.of(
            new RegistryKind(),
            new StagedPackageKind(),
            new DirectoryKind(),
            new FileOrPipeKind(),
            new PackageKind(),
            new CompressedKind(),
            new TarKind(),
            new ZipKind(),
            new ForeignArchiveKind(),
            new LoneFileKind(),
            new ChangesKind(),
            new NamedImageKind(),
            new SystemKind(),
            new WheelKind(),
            new CondaKind(),
            new HolderKind());

    private InputKinds() {}

    static List<Content> read(Source source, Opening opening) throws IOException {
        for (InputKind<?> kind : ALL) {
            Optional<List<Content>> contents = kind.tryToRead(source, opening);
            if (contents.isPresent()) {
                return contents.get();
            }
        }
        if (source instanceof Source.Data data && data.content().atEnd()) {
            throw new BadInputException("the input is empty");
        }
        if (ChangesFile.isPackageName(opening.name().place())) {
            throw new BadInputException("truncated, or not a Debian package");
        }
        throw new BadInputException(
                opening.isGuessing()
                        ? "not a package, .changes file, archive, image, ELF file or GPU code"
                        : "expected a directory or a tar archive");
    }
}
