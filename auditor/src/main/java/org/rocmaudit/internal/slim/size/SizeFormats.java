package org.rocmaudit.internal.slim.size;

import java.util.List;
import org.rocmaudit.internal.output.Format;
import org.rocmaudit.internal.output.format.ReportFormats;

/** The formats of {@code size}. */
public final class SizeFormats {
    private static final Format<SizeReport> TEXT = new Format.Document<>(
            "text",
            (report, view) -> SizeText.render(report),
            Format.beginsWith(
                    "error size-over-budget ",
                    ".*: [0-9.]+ [kMGT]?B in [0-9]+ files?\n(.*\\.\n)*(\n|Inside binaries, )"));

    public static final Format<SizeReport> HTML =
            new Format.Document<>("html", (report, view) -> SizePage.render(report), ReportFormats.HTML.recogniser());

    /** The first is the default. */
    public static final List<Format<SizeReport>> ALL = List.of(TEXT, Format.json("name"), HTML);

    private SizeFormats() {}
}
