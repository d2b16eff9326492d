package org.rocmaudit.internal.input.deb;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Names;

/** An upload's .changes file. Its signature is not checked; its checksums are. */
public final class ChangesFile {

    private ChangesFile() {}

    public static boolean recognises(ByteBuffer head) throws IOException {
        String text = Names.ofTextFile(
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
        // The strongest checksum of each file wins.
        for (List<String> field : List.of(
                List.of("Files", "md5"), List.of("Checksums-Sha1", "sha1"), List.of("Checksums-Sha256", "sha256"))) {
            ListedFile.parse(changes.text(field.get(0)), field.get(1)).forEach(file -> files.put(file.name(), file));
        }
        // Files comes last, so it is what a cut takes away.
        if (ListedFile.parse(changes.text("Files"), "md5").size() < files.size()) {
            throw new BadInputException("truncated: its Files field is absent or lacks files that its checksums list");
        }
        if (files.keySet().stream().noneMatch(ChangesFile::isPackageName)) {
            throw new BadInputException("it lists no binary package");
        }
        return List.copyOf(files.values());
    }
}
