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
    /** Those that are strong enough, the usual one first. */
    static final List<String> DIGESTS = List.of("sha256", "sha512");

    /** Empty for an unsigned repository that has none, where that is allowed. */
    static Optional<Release> load(Mirror mirror, String directory, Trust trust, ReadTools reader) throws IOException {
        Optional<byte[]> inline = mirror.read(directory + "InRelease", reader.limits());
        String name = directory + (inline.isPresent() ? "InRelease" : "Release");
        byte[] data = inline.isPresent()
                ? inline.get()
                : mirror.read(name, reader.limits()).orElse(null);
        if (data == null && !directory.isEmpty() && !trust.allowUnsigned()) {
            throw new BadInputException(
                    "it has neither " + directory + "InRelease nor Release, or denies access to them; check --suite");
        }
        try {
            Optional<byte[]> signature =
                    inline.isPresent() || data == null ? Optional.empty() : mirror.read(name + ".gpg", reader.limits());
            // apt keeps an InRelease that it could not verify under the name Release.
            ClearSigned signed = data == null || signature.isPresent()
                    ? null
                    : ClearSigned.parse(new String(data, ISO_8859_1)).orElse(null);
            if (signed != null) {
                data = signed.text().getBytes(ISO_8859_1);
                signature = Optional.of(signed.signature().getBytes(ISO_8859_1));
            }
            if (!trust.allowUnsigned()) {
                if (data == null || signature.isEmpty()) {
                    throw new BadInputException(
                            "the repository is not signed; pass --allow-unsigned to read it anyway");
                }
                SignatureCheck.verify(
                        data, signature.get(), trust, reader.http().environment());
            }
            return data == null ? Optional.empty() : Optional.of(parse(Names.decode(data), trust));
        } catch (IOException e) {
            throw Failures.within(name, e);
        }
    }

    /** A security suite calls its components updates/main and so on, but keeps them where any suite does. */
    List<String> components() {
        return Words.split(fields.text("components")).stream()
                .map(name -> name.replaceFirst("^updates/", ""))
                .toList();
    }

    /** As ISO 8601, or null where it has none that can be read. Nothing is trusted by it. */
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

    private static Instant parseDate(String field, String text) throws BadInputException {
        try {
            String date = Words.spaced(Words.split(text.substring(text.indexOf(',') + 1)))
                    .replaceFirst(" ([0-9]:)", " 0$1")
                    .replace("UTC", "GMT");
            return ZonedDateTime.parse(date, DateTimeFormatter.RFC_1123_DATE_TIME)
                    .toInstant();
        } catch (DateTimeParseException e) {
            throw new BadInputException(field + " is '" + text + "', which is no date");
        }
    }
}
