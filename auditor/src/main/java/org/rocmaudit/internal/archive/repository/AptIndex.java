package org.rocmaudit.internal.archive.repository;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.cache.Blob;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.http.Http;

/** One Packages index, as "apt-get indextargets" describes it. */
record AptIndex(Stanza fields) {
    /** The top of its repository, from which the packages' file names count. */
    String repository() {
        return fields.text("repo-uri");
    }

    /** As the sources spell it. That of a flat repository is a directory, and ends in a slash. */
    String suite() {
        return fields.text("release");
    }

    /** The same for all indexes below one Release file. */
    String source() {
        return Http.withoutCredentials(repository()) + " " + suite();
    }

    boolean isOf(String name) {
        return Stream.of("release", "suite", "codename")
                .anyMatch(field -> fields.text(field).equals(name));
    }

    boolean isOfADistribution() {
        return List.of("Debian", "Ubuntu").contains(fields.text("label"));
    }

    String file() {
        return fields.text("filename");
    }

    String name() {
        return fields.text("metakey");
    }

    boolean isTrusted() {
        return fields.text("trusted").equals("yes");
    }

    /** Where its Release file is, below the top of its repository. */
    String directory() {
        return suite().isEmpty() || suite().endsWith("/")
                ? suite().replaceFirst("^\\.?/", "")
                : "dists/" + suite() + "/";
    }

    /** apt keeps the Release file beside the index, under a name that begins alike. */
    private Path kept(String releaseFile) {
        return Path.of(file().substring(0, Math.max(0, file().lastIndexOf(name().replace('/', '_')))) + releaseFile);
    }

    /** apt keeps no signature that it could not verify. */
    boolean isSigned() {
        return Files.exists(kept("InRelease")) || Files.exists(kept("Release.gpg"));
    }

    /** The Release file that apt has accepted. It is verified again only against keys that the user named. */
    Optional<Release> release(Trust trust, ReadTools reader) throws IOException {
        try {
            return Release.load(
                    name -> Blob.of(kept(name), any -> {}),
                    "",
                    new Trust(trust.keyrings(), trust.keyrings().isEmpty() || trust.allowUnsigned(), true),
                    reader);
        } catch (IOException e) {
            throw Failures.within(source(), e);
        }
    }
}
