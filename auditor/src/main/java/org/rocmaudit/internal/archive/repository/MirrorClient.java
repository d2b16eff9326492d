package org.rocmaudit.internal.archive.repository;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.deb.ChangesFile;
import org.rocmaudit.internal.input.deb.DebReader;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.http.Http;

/** Our own client, which reads the mirror, directory or Packages file that the user named. */
record MirrorClient(String source, ArchiveRequest request, ReadTools tools, Path workingDirectory)
        implements RepositoryClient {
    /** Marks a stanza that was read from a .deb in a pool, and so has no checksum. No real field has this name. */
    static final String FROM_POOL = ":pool";

    @Override
    public Repository load() throws IOException {
        try {
            return read(Mirror.at(source, workingDirectory, tools));
        } catch (IOException e) {
            throw Failures.within(Http.withoutCredentials(Mirror.withoutFileScheme(source)), e);
        }
    }

    /** Without a suite, the source is a Packages file, a directory of .deb files (a pool), or a flat repository. */
    private Repository read(Mirror mirror) throws IOException {
        if (request.suite() == null && Http.parse(source).isEmpty() && !source.startsWith("mirror+")) {
            Path path =
                    workingDirectory.resolve(Mirror.withoutFileScheme(source)).normalize();
            if (!Files.isDirectory(path)) {
                return IndexLoader.nonEmpty(ofPackagesFile(path));
            }
            if (!Indexes.hasPackagesFile(path)) {
                if (Files.isDirectory(path.resolve("dists"))) {
                    throw new BadInputException("this mirror has suites; name one with --suite");
                }
                return IndexLoader.nonEmpty(ofPool(path, mirror));
            }
        }
        return new IndexLoader(request, suite -> Indexes.load(mirror, suite, request.trust(), tools))
                .load(requireNonNullElse(request.suite(), "./"));
    }

    private Repository ofPackagesFile(Path file) throws IOException {
        List<Stanza> packages =
                request.ofWantedArchitectures(tools.readFile(file, index -> Indexes.parsePackages(index, tools)));
        Mirror mirror = Mirror.local(findTop(requireNonNull(file.getParent()), packages), tools.progress());
        return new Repository(any -> mirror, null, packages, List.of(), List.of(), Publication.NONE);
    }

    /** Goes up from the index to the first directory in which the packages' relative file names exist. */
    private static Path findTop(Path indexDirectory, List<Stanza> packages) {
        for (Path top = indexDirectory; top != null; top = top.getParent()) {
            File directory = top.toFile();
            if (packages.stream().limit(16).anyMatch(listed -> new File(directory, listed.text("filename")).isFile())) {
                return top;
            }
        }
        return indexDirectory;
    }

    private Repository ofPool(Path top, Mirror mirror) throws IOException {
        List<Path> files;
        try (Stream<Path> walk = Files.walk(top.toRealPath())) {
            files = walk.filter(file -> ChangesFile.isPackageName(file.toString()) && Files.isRegularFile(file))
                    .sorted()
                    .toList();
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
        List<Stanza> packages = new ArrayList<>();
        List<Content.Failed> failures = new ArrayList<>();
        for (Path file : files) {
            String name = top.toRealPath().relativize(file).toString();
            try {
                Map<String, String> fields =
                        new HashMap<>(tools.readFile(file, deb -> DebReader.readControl(deb, tools.files()))
                                .fields());
                fields.putAll(Map.of("filename", name, "size", Long.toString(Files.size(file)), FROM_POOL, ""));
                packages.add(new Stanza(fields));
            } catch (IOException e) {
                failures.add(Content.Failed.of(name, SubjectKind.PACKAGE, e));
            }
        }
        return new Repository(
                any -> mirror, null, request.ofWantedArchitectures(packages), List.of(), failures, Publication.NONE);
    }
}
