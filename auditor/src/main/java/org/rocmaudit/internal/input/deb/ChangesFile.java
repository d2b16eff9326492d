package org.rocmaudit.internal.input.deb;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Names;

/** Parses the .changes file of an upload. Its signature is not checked. */
public final class ChangesFile {
    private ChangesFile() {}

    public static boolean recognises(ByteBuffer head) throws IOException {
        String text = Names.decodeTextFile(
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
        List<ListedFile> inFilesField = ListedFile.parse(changes.text("Files"), "md5");
        // The stronger checksum of a file replaces the weaker.
        inFilesField.forEach(file -> files.put(file.name(), file));
        for (String algorithm : List.of("sha1", "sha256")) {
            ListedFile.parse(changes.text("Checksums-" + algorithm), algorithm)
                    .forEach(file -> files.put(file.name(), file));
        }
        // Files is the last field, so it is the first to suffer from truncation.
        if (inFilesField.size() < files.size()) {
            throw new BadInputException("truncated: its Files field is absent or lacks files that its checksums list");
        }
        if (files.keySet().stream().noneMatch(ChangesFile::isPackageName)) {
            throw new BadInputException("it lists no binary package");
        }
        return List.copyOf(files.values());
    }
}
