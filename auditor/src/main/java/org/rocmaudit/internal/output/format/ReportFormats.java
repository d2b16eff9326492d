package org.rocmaudit.internal.output.format;

import java.util.List;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.output.Format;
import org.rocmaudit.internal.output.html.Html;
import org.rocmaudit.internal.output.text.CheckText;

/** The formats of {@code check}. The commands {@code archive} and {@code merge} have them too. */
public final class ReportFormats {
    public static final Format.Document<Report> TEXT = new Format.Document<>(
            "text", (report, view) -> CheckText.render(report, view), opening -> CheckText.wrote(opening));

    /** Release 0.1.0 had no "revision". */
    public static final Format.Document<Report> JSON = Format.json("revision", "subjects");

    public static final Format.Document<Report> HTML = new Format.Document<>(
            "html",
            (report, view) -> Html.render(report),
            Format.beginsWith("<!DOCTYPE html>\n(.*\n){0,8}.*<title>rocm-audit: "));

    /** The first is the default. */
    public static final List<Format<Report>> ALL = List.of(TEXT, JSON, JunitXml.FORMAT, Sarif.FORMAT, HTML, Csv.MATRIX);

    private ReportFormats() {}
}
