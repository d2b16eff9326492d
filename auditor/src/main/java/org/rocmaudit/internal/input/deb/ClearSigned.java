package org.rocmaudit.internal.input.deb;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import org.rocmaudit.internal.support.BadInputException;

/** An OpenPGP cleartext message, split into exactly the text that is signed and its signature. */
public record ClearSigned(String text, String signature) {
    private static final String BEGIN = "-----BEGIN PGP SIGNED MESSAGE-----";
    private static final String SIGNATURE = "-----BEGIN PGP SIGNATURE-----";

    /** Empty for a message that is not signed. */
    public static Optional<ClearSigned> parse(String message) throws BadInputException {
        // Blanks at the end of a line are not signed. The look-behind keeps the match linear on a long run of them.
        List<String> lines = message.stripLeading()
                .lines()
                .map(line -> line.replaceFirst("(?<![ \t])[ \t]++$", ""))
                .toList();
        if (lines.isEmpty() || !lines.get(0).equals(BEGIN)) {
            return Optional.empty();
        }
        // An empty line ends the armour headers, such as "Hash: SHA512".
        int start = lines.indexOf("") + 1;
        int end = lines.indexOf(SIGNATURE);
        if (start == 0 || end < start) {
            throw new BadInputException("truncated: the signed message has no signature");
        }
        // The signer escapes a line that starts with a dash by putting "- " before it.
        String text = lines.subList(start, end).stream()
                .map(line -> line.startsWith("- ") ? line.substring(2) : line)
                .collect(joining("\n"));
        return Optional.of(new ClearSigned(text, String.join("\n", lines.subList(end, lines.size())) + "\n"));
    }
}
