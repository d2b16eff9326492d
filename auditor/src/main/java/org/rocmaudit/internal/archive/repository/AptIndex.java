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
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.files.HostFiles;
import org.rocmaudit.internal.support.http.Http;

/** One Packages index, as "apt-get indextargets" describes it. */
record AptIndex(Stanza fields) {
    /** The address of the repository's top, to which the packages' file names are relative. */
    String repository() {
        return fields.text("repo-uri");
    }

    /** The suite as sources.list spells it; for a flat repository, a directory such as "./". */
    String suite() {
        return fields.text("release");
    }

    /** Names the repository and suite, without a login. All indexes below one Release file share this name. */
    String source() {
        return Http.withoutCredentials(repository()) + " " + suite();
    }

    boolean isOfSuite(String name) {
        return Stream.of("release", "suite", "codename")
                .anyMatch(field -> fields.text(field).equals(name));
    }

    boolean isOfADistribution() {
        return List.of("Debian", "Ubuntu").contains(fields.text("label"));
    }

    /** The path of apt's local copy. */
    String file() {
        return fields.text("filename");
    }

    /** The name in the Release file, such as main/binary-amd64/Packages. */
    String name() {
        return fields.text("metakey");
    }

    /** The entry of apt's sources that gave this index, for another suite. It keeps its options, such as Signed-By. */
    String entryFor(String otherSuite) throws IOException {
        // The place is FILE:N, where N counts the paragraphs of a .sources file, and the lines of any other.
        String place = fields.text("sourcesentry");
        int colon = place.lastIndexOf(':');
        int number = Integer.parseInt(place.substring(colon + 1));
        String text = Names.decodeTextFile(HostFiles.readAllBytes(Path.of(place.substring(0, colon))))
                .replace("\r", "");
        String suite = otherSuite.replace(" ", "%20");
        String component = Release.isFlat(suite) ? "" : "main";
        if (!isFromParagraph()) {
            String line = text.lines().toList().get(number - 1);
            return line.replaceFirst("^(\\s*deb\\s*(\\[.*?]\\s*)?(\"[^\"]*\"|\\[.*?]|\\S)+).*", "$1 ") + suite + " "
                    + component;
        }
        String paragraph = text.replaceAll("(?m)^#.*\n?", "").strip().split("\n\n+", -1)[number - 1] + "\n";
        return paragraph.replaceAll("(?im)^(Suites|Components)\\s*:.*\n([ \t].*\n)*", "") + "Suites: " + suite
                + "\nComponents: " + component + "\n";
    }

    boolean isFromParagraph() {
        return fields.text("sourcesentry").matches(".*\\.sources:[0-9]+");
    }

    /** apt's copy of ..._sid_InRelease lies beside ..._sid_main_binary-amd64_Packages. */
    private Path localCopyOf(String releaseFile) {
        int endOfPrefix = Math.max(0, file().lastIndexOf(name().replace('/', '_')));
        return Path.of(file().substring(0, endOfPrefix) + releaseFile);
    }

    /** apt keeps no signature that it could not verify. */
    boolean isSigned() {
        return Files.exists(localCopyOf("InRelease")) || Files.exists(localCopyOf("Release.gpg"));
    }

    /** The Release file that apt has accepted. It is verified again only against keys that the user named. */
    Optional<Release> release(Trust trust, ReadTools tools) throws IOException {
        boolean skipSignature = trust.keyrings().isEmpty() || trust.allowUnsigned();
        Mirror localCopies = name -> Blob.of(localCopyOf(name), any -> {});
        try {
            return Release.load(localCopies, "", new Trust(trust.keyrings(), skipSignature, true), tools);

        } catch (IOException e) {
            throw Failures.within(source(), e);
        }
    }
}
