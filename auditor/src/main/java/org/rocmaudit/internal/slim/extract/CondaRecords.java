package org.rocmaudit.internal.slim.extract;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.rocmaudit.internal.support.JsonText;

/** Corrects conda's lists of files: an environment's conda-meta/*.json, and a package's info/paths.json. */
final class CondaRecords {
    private CondaRecords() {}

    /** The paths in the record count from {@code top}. */
    static String corrected(String json, String top, ListedFiles files) throws IOException {
        JsonText text = new JsonText(json);
        JsonText.Value root = text.root();
        text.removeItems(root.get("files"), file -> files.isLeftOut(top + "/" + file.text()));
        for (JsonText.Value paths :
                List.of(root.get("paths"), root.get("paths_data").get("paths"))) {
            Function<JsonText.Value, String> pathOf =
                    item -> top + "/" + item.get("_path").text();
            text.removeItems(paths, item -> files.isLeftOut(pathOf.apply(item)));
            for (JsonText.Value item : paths.items()) {
                files.newSums(pathOf.apply(item)).ifPresent(sums -> correct(item, sums, text));
            }
        }
        return text.edited();
    }

    private static void correct(JsonText.Value item, ListedFiles.Sums sums, JsonText text) {
        JsonText.Value packaged = item.get("sha256");
        JsonText.Value installed = item.get("sha256_in_prefix");
        String quoted = "\"" + sums.sha256() + "\"";
        // Where conda wrote its prefix into the file, sha256 is that of the package's copy, which is not here.
        if (installed.text().isEmpty() || installed.text().equals(packaged.text())) {
            text.replace(packaged, quoted);
        }
        text.replace(installed, quoted);
        text.replace(item.get("size_in_bytes"), Long.toString(sums.size()));
    }
}
