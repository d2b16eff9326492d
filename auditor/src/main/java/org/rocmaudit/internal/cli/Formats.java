package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.rocmaudit.internal.archive.format.ArchiveFormat;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.output.Format;
import org.rocmaudit.internal.output.OwnOutput;
import org.rocmaudit.internal.output.format.ReportFormats;
import org.rocmaudit.internal.slim.size.SizeFormats;

/** Questions about the formats of several commands. */
final class Formats {
    private Formats() {}

    /** Whether rocm-audit wrote this file, with any command that has --output. */
    static boolean isOwnOutput(Path file) throws IOException {
        return OwnOutput.isIn(file, ReportFormats.ALL)
                || OwnOutput.isIn(file, ArchiveFormat.all())
                || OwnOutput.isIn(file, SizeFormats.ALL);
    }

    /** Looks a name up among a command's formats. A user of {@code check} who names an archive's format is told so. */
    static <R> Optional<Format<R>> find(String name, List<Format<R>> formats) {
        for (Format<R> format : formats) {
            if (format.name().equalsIgnoreCase(name)) {
                return Optional.of(format);
            }
        }
        if (formats.equals(ReportFormats.ALL)) {
            List<String> ofArchive = new ArrayList<>(names(ArchiveFormat.all()));
            ofArchive.removeAll(names(formats));
            if (ofArchive.contains(name.toLowerCase(Locale.ROOT))) {
                throw new UsageException(
                        "the formats " + enumerate(ofArchive, "and") + " belong to the command 'archive'");
            }
        }
        return Optional.empty();
    }

    static List<String> names(List<? extends Format<?>> formats) {
        return formats.stream().map(Format::name).toList();
    }

    /** Two or more names as a phrase, such as "text, json or html". */
    static String enumerate(List<String> names, String conjunction) {
        int last = names.size() - 1;
        return String.join(", ", names.subList(0, last)) + " " + conjunction + " " + names.get(last);
    }
}
