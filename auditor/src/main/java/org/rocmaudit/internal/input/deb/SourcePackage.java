package org.rocmaudit.internal.input.deb;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.files.FileTrees;
import org.rocmaudit.internal.support.files.HostFiles;

/**
 * An unpacked source package. Its name, version and suite come from the top entry of its changelog.
 *
 * @param top the directory that holds debian/
 * @param version with its epoch; that of a binNMU ends in +bN
 */
public record SourcePackage(Path top, String name, String version, String suite) {
    /** The package that tells a Debian build which targets to compile for. */
    public static final String TARGET_SOURCE = "pkg-rocm-tools";

    /** Where that package installs its lists of targets: one file for each distribution, named after it. */
    public static final String TARGET_LISTS = "/usr/share/pkg-rocm-tools/data/build-targets/";

    /** As in "rocblas (6.4.4-4) unstable; urgency=medium". */
    private static final Pattern CHANGELOG_HEAD = Pattern.compile("(\\S+) \\(([^)]+)\\)\\h*([^\\s;]*)");

    /** The top directory of the source package in which a directory lies. */
    public static Optional<Path> around(Path directory) {
        return Stream.iterate(directory, Objects::nonNull, Path::getParent)
                .filter(top -> Files.isRegularFile(top.resolve("debian/changelog")))
                .findFirst();
    }

    /** Empty where debian/changelog does not begin with an entry. */
    public static Optional<SourcePackage> at(Path top) throws IOException {
        Matcher head = CHANGELOG_HEAD.matcher(text(top, "debian/changelog").stripLeading());
        return head.lookingAt()
                ? Optional.of(new SourcePackage(top, head.group(1), head.group(2), head.group(3)))
                : Optional.empty();
    }

    String text(String file) throws IOException {
        return text(top, file);
    }

    private static String text(Path top, String file) throws IOException {
        try {
            return Names.decodeTextFile(HostFiles.readAllBytes(top.resolve(file)));
        } catch (IOException e) {
            throw Failures.within(file, e);
        }
    }

    /** Whether a binary package was built from this source version. CI systems add a suffix such as +salsaci. */
    public boolean made(Stanza binary) {
        String withoutBinNmu = version.replaceFirst("\\+b[0-9]+$", "");
        return binary.sourceName().equals(name)
                && binary.sourceVersion().matches(Pattern.quote(withoutBinNmu) + "([+~].*)?");
    }

    /** Whether a package comes from the build that lies in this tree, and not from an earlier one or a chroot. */
    boolean holdsBuildOf(Stanza binary) throws IOException {
        for (Path directory : FileTrees.children(top.resolve("debian"))) {
            String control = "debian/" + directory.getFileName() + "/DEBIAN/control";
            if (Files.isRegularFile(top.resolve(control))
                    && ControlParser.parse(text(control)).contains(binary)) {
                return true;
            }
        }
        return false;
    }

    /** The stanzas of debian/control: the source's, and then one for each binary package. */
    public List<Stanza> control() throws IOException {
        String text = text(top, "debian/control");
        try {
            List<Stanza> stanzas = ControlParser.parse(text);
            if (stanzas.isEmpty()) {
                throw new BadInputException("it holds no control data");
            }
            return stanzas;
        } catch (BadInputException e) {
            throw e.within("debian/control");
        }
    }

    public List<String> binaryNames() throws IOException {
        return control().stream().skip(1).map(Stanza::packageName).toList();
    }

    /** The lines of debian/rules and of the makefiles beside it, without comments and with continued ones joined. */
    List<String> rules() throws IOException {
        StringBuilder rules = new StringBuilder(text(top, "debian/rules"));
        for (Path file : FileTrees.children(top.resolve("debian"))) {
            if (file.toString().endsWith(".mk") && Files.isRegularFile(file)) {
                rules.append('\n').append(text(top, "debian/" + file.getFileName()));
            }
        }
        return rules.toString()
                .replaceAll("\\\\\\R", " ")
                .lines()
                .map(line -> line.replaceFirst("(^|\\s)#.*", ""))
                .toList();
    }

    /** The newest binary .changes of this version, in the places where lintian looks. */
    public Path lastBuild() {
        String prefix = name + "_" + version.replaceFirst("^[0-9]+:", "") + "_";
        File changes = Stream.of("..", "../build-area", "/var/cache/pbuilder/result")
                .map(place -> top.resolve(place).normalize().toFile().listFiles())
                .filter(Objects::nonNull)
                .flatMap(Stream::of)
                .filter(file -> file.getName().startsWith(prefix)
                        && file.getName().endsWith(".changes")
                        && !file.getName().endsWith("_source.changes"))
                .max(Comparator.comparingLong(File::lastModified))
                .orElseThrow(() -> new UsageException(
                        "no " + prefix + "*.changes beside this source package; build it, or name an input"));
        if (mayHaveBeenBuiltSince(changes.lastModified())) {
            throw new UsageException(
                    "debian/ has changed since " + changes.getName()
                            + " was built, by an edit, a clean or a build that failed; build again, or name that file to check it anyway");
        }
        return changes.toPath();
    }

    /**
     * A build first removes the last one's files from debian/, then makes its own, and writes its .changes last. One
     * that lacks a build dependency touches nothing, so an edit of the packaging counts too.
     */
    private boolean mayHaveBeenBuiltSince(long time) {
        File debian = top.resolve("debian").toFile();
        if (Stream.of(
                        "control",
                        "rules",
                        "files",
                        ".debhelper",
                        ".debhelper/generated",
                        ".debhelper/rocm-audit-started")
                .anyMatch(name -> new File(debian, name).lastModified() > time)) {
            return true;
        }
        // Without the add-on, an early failure leaves only the removal.
        // A new override or option file changes debian/ too, and needs no build.
        boolean hasNewSettings = Stream.ofNullable(debian.listFiles())
                .flatMap(Stream::of)
                .anyMatch(file -> file.getName().contains("rocm-audit") && file.lastModified() > time);
        return debian.lastModified() > time && !new File(debian, "files").exists() && !hasNewSettings;
    }
}
