package org.rocmaudit.internal.archive.repository;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.deb.ClearSigned;
import org.rocmaudit.internal.input.deb.ControlParser;
import org.rocmaudit.internal.input.deb.ListedFile;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Names;

/** A repository's Release file, once its signature and date have been accepted. */
record Release(Stanza fields, Map<String, ListedFile> files) {
    /** The checksums that are strong enough to verify a file, the usual one first. */
    static final List<String> DIGESTS = List.of("sha256", "sha512");

    /**
     * Where a suite's Release file is, below the top of the repository: "dists/sid/" for sid. As in sources.list, the
     * suite of a flat repository is that directory itself, such as "./" or "sub/".
     */
    static String directoryOf(String suite) {
        return isFlat(suite) ? suite.replaceFirst("^\\.?/", "") : "dists/" + suite + "/";
    }

    static boolean isFlat(String suite) {
        return suite.isEmpty() || suite.endsWith("/");
    }

    /** Empty if there is no Release file and {@code trust} allows unsigned repositories. */
    static Optional<Release> load(Mirror mirror, String directory, Trust trust, ReadTools tools) throws IOException {
        Optional<byte[]> inRelease = mirror.read(directory + "InRelease", tools.limits());
        String name = directory + (inRelease.isPresent() ? "InRelease" : "Release");
        Optional<byte[]> content = inRelease.isPresent() ? inRelease : mirror.read(name, tools.limits());
        if (content.isEmpty() && trust.allowUnsigned()) {
            return Optional.empty();
        }
        if (content.isEmpty() && !directory.isEmpty()) {
            throw new BadInputException(
                    "it has neither " + directory + "InRelease nor Release, or denies access to them; check --suite");
        }
        try {
            byte[] text = content.orElseThrow(Release::notSigned);
            Optional<byte[]> signature =
                    inRelease.isPresent() ? Optional.empty() : mirror.read(name + ".gpg", tools.limits());
            if (signature.isEmpty()) {
                // Even a file named Release may be clear-signed: apt keeps an InRelease that it could not verify under
                // that name.
                ClearSigned signed =
                        ClearSigned.parse(new String(text, ISO_8859_1)).orElse(null);
                if (signed != null) {
                    text = signed.text().getBytes(ISO_8859_1);
                    signature = Optional.of(signed.signature().getBytes(ISO_8859_1));
                }
            }
            if (!trust.allowUnsigned()) {
                SignatureCheck.verify(
                        text,
                        signature.orElseThrow(Release::notSigned),
                        trust,
                        tools.http().environment());
            }
            return Optional.of(parse(Names.decode(text), trust));
        } catch (IOException e) {
            throw Failures.within(name, e);
        }
    }

    private static BadInputException notSigned() {
        return new BadInputException("the repository is not signed; pass --allow-unsigned to read it anyway");
    }

    List<String> architectures() {
        return Words.split(fields.text("architectures"));
    }

    boolean listsFileStartingWith(String prefix) {
        return files.keySet().stream().anyMatch(name -> name.startsWith(prefix));
    }

    /** Whether a component's Architecture: all packages have an index of their own, which a client has to read. */
    boolean hasSeparateIndexForAll(String component) {
        return fields.get("No-Support-for-Architecture-all").isEmpty()
                && architectures().contains("all")
                && listsFileStartingWith(component + "/binary-all/");
    }

    /** A security suite calls its components updates/main and so on, but keeps them where any suite does. */
    List<String> components() {
        return Words.split(fields.text("components")).stream()
                .map(name -> name.replaceFirst("^updates/", ""))
                .toList();
    }

    /** The Date field as ISO 8601, or null if it cannot be parsed. That is no error, as no check depends on it. */
    @Nullable
    String date() {
        try {
            return parseDate("Date", fields.text("Date")).toString();
        } catch (BadInputException unreadable) {
            return null;
        }
    }

    static boolean isExpired(Stanza fields) throws BadInputException {
        String validUntil = fields.text("Valid-Until");
        return !validUntil.isEmpty() && parseDate("Valid-Until", validUntil).isBefore(Instant.now());
    }

    private static Release parse(String text, Trust trust) throws BadInputException {
        Stanza fields = ControlParser.first(text);
        if (!trust.allowExpired() && isExpired(fields)) {
            throw new BadInputException(
                    "expired on " + fields.text("Valid-Until") + "; pass --allow-expired to read it anyway");
        }
        Map<String, ListedFile> files = new HashMap<>();
        for (String algorithm : DIGESTS) {
            ListedFile.parse(fields.text(algorithm), algorithm).forEach(file -> files.putIfAbsent(file.name(), file));
        }
        return new Release(fields, files);
    }

    /** Accepts RFC 1123 dates, and also "UTC", an hour of one digit, extra spaces and any day of the week. */
    private static Instant parseDate(String field, String text) throws BadInputException {
        try {
            String date = Words.spaced(Words.split(text.substring(text.indexOf(',') + 1)))
                    .replaceFirst(" ([0-9]:)", " 0$1")
                    .replace("UTC", "GMT");
            return ZonedDateTime.parse(date, DateTimeFormatter.RFC_1123_DATE_TIME)
                    .toInstant();
        } catch (DateTimeParseException e) {
            throw new BadInputException(field + " is '" + text + "', which is not a date");
        }
    }
}
