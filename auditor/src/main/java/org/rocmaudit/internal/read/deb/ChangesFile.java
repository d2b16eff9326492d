package org.rocmaudit.internal.read.deb;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.Stanza;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Names;
import org.rocmaudit.internal.text.UsageException;

/** An upload's .changes file. Its signature is not checked; its checksums are. */
public final class ChangesFile {
    private static final Pattern CHANGELOG_HEAD = Pattern.compile("(\\S+) \\((?:[0-9]+:)?([^)]+)\\)");

    private ChangesFile() {}

    public static boolean recognises(ByteBuffer head) {
        String text = Names.ofTextFile(
                Arrays.copyOfRange(head.array(), head.arrayOffset(), head.arrayOffset() + head.limit()));
        return text.stripLeading().startsWith("-----BEGIN PGP SIGNED MESSAGE")
                || text.lines().anyMatch(line -> line.startsWith("Format:"));
    }

    public static boolean isPackageName(String fileName) {
        return fileName.endsWith(".deb") || fileName.endsWith(".ddeb") || fileName.endsWith(".udeb");
    }

    public static List<ListedFile> files(String content) throws BadInputException {
        Stanza changes = ControlParser.first(
                ClearSigned.parse(content).map(ClearSigned::text).orElse(content));
        Map<String, ListedFile> files = new LinkedHashMap<>();
        // The strongest checksum of each file wins.
        for (List<String> field : List.of(
                List.of("Files", "md5"), List.of("Checksums-Sha1", "sha1"), List.of("Checksums-Sha256", "sha256"))) {
            ListedFile.parse(changes.text(field.get(0)), field.get(1)).forEach(file -> files.put(file.name(), file));
        }
        // Files comes last, so it is what a cut takes away.
        if (ListedFile.parse(changes.text("Files"), "md5").size() < files.size()) {
            throw new BadInputException("truncated: its Files field is absent or lacks files that its checksums list");
        }
        if (files.keySet().stream().noneMatch(ChangesFile::isPackageName)) {
            throw new BadInputException("it lists no binary package");
        }
        return List.copyOf(files.values());
    }

    /** The top of the source package that holds a directory. */
    public static Optional<Path> sourcePackage(Path directory) {
        return Stream.iterate(directory, Objects::nonNull, Path::getParent)
                .filter(top -> Files.isRegularFile(top.resolve("debian/changelog")))
                .findFirst();
    }

    /** The newest binary .changes for the version at the top of the changelog, in the places where lintian looks. */
    public static Path ofLastBuild(Path source) throws IOException {
        Matcher head = CHANGELOG_HEAD.matcher(Names.ofTextFile(Files.readAllBytes(source.resolve("debian/changelog")))
                .stripLeading());
        if (!head.lookingAt()) {
            throw new UsageException("debian/changelog does not begin with 'NAME (VERSION)'");
        }
        String prefix = head.group(1) + "_" + head.group(2) + "_";
        return Stream.of("..", "../build-area", "/var/cache/pbuilder/result")
                .map(place -> source.resolve(place).normalize().toFile().listFiles())
                .filter(Objects::nonNull)
                .flatMap(Stream::of)
                .filter(file -> file.getName().startsWith(prefix)
                        && file.getName().endsWith(".changes")
                        && !file.getName().endsWith("_source.changes"))
                .max(Comparator.comparingLong(File::lastModified))
                .orElseThrow(() -> new UsageException(
                        "no " + prefix + "*.changes beside this source package; build it, or name an input"))
                .toPath();
    }
}
