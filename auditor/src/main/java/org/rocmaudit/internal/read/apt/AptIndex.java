package org.rocmaudit.internal.read.apt;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.Stanza;
import org.rocmaudit.internal.io.net.Http;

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

    /** apt keeps the Release file beside the index, under a name that begins alike. It keeps no index that is empty. */
    Optional<Path> releaseFile() {
        String start = file().substring(
                        0, Math.max(0, file().lastIndexOf(fields.text("metakey").replace('/', '_'))));
        return Stream.of("InRelease", "Release")
                .map(name -> Path.of(start + name))
                .filter(Files::exists)
                .findFirst();
    }
}
