package org.rocmaudit.internal.input.deb;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Digest;

/** A line "CHECKSUM SIZE NAME" of a .changes or Release file. The Files field has more words before the name. */
public record ListedFile(String name, long size, Digest digest) {
    public static List<ListedFile> parse(String field, String algorithm) throws BadInputException {
        List<ListedFile> files = new ArrayList<>();
        for (String line : field.lines().toList()) {
            List<String> words = Words.split(line);
            if (words.size() < 3) {
                throw new BadInputException("'" + line + "' is not 'CHECKSUM SIZE NAME'");
            }
            files.add(of(words.get(words.size() - 1), words.get(1), algorithm, words.get(0)));
        }
        return files;
    }

    public static ListedFile of(String name, String size, String algorithm, String hex) throws BadInputException {
        boolean leavesDirectory =
                name.startsWith("/") || PosixPath.components(name).contains("..");
        if (name.isEmpty() || name.indexOf('\0') >= 0 || leavesDirectory) {
            throw new BadInputException("the file name '" + name + "' leaves its directory");
        }
        // Up to 18 digits always fit in a long.
        if (size.isEmpty() || size.length() > 18 || !size.chars().allMatch(c -> c >= '0' && c <= '9')) {
            throw new BadInputException("the size of " + name + " is '" + size + "'");
        }
        return new ListedFile(name, Long.parseLong(size), Digest.parse(algorithm + ":" + hex.toLowerCase(Locale.ROOT)));
    }
}
