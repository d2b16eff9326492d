package org.rocmaudit.internal.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.bugs.BugDrafts;
import org.rocmaudit.internal.archive.transition.PlanText;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.Csv;
import org.rocmaudit.internal.output.JunitXml;
import org.rocmaudit.internal.output.Sarif;
import org.rocmaudit.internal.output.View;
import org.rocmaudit.internal.output.html.Html;
import org.rocmaudit.internal.output.text.CheckText;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Json;
import picocli.CommandLine.Option;

/** Where a report of findings goes, and what fails the run. */
final class OutputOptions {
    enum Format {
        TEXT,
        JSON,
        JUNIT,
        SARIF,
        HTML,
        CSV,
        NMU,
        BEN,
        CI,
        BUGS,
        SITE
    }

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description =
                    "text (the default), json, junit, sarif, html or csv; for an archive also nmu, ben, ci and bugs.")
    Format format = Format.TEXT;

    @Option(
            names = "--output",
            paramLabel = "FORMAT=FILE",
            description =
                    "Also write the report to this file. For an archive, site=DIR keeps a dashboard with history.")
    List<String> outputs = new ArrayList<>();

    @Option(
            names = "--fail-on",
            paramLabel = "SEVERITY",
            description = "error (the default), warning or info, each with all above it; or none.")
    Threshold threshold = Threshold.ERROR;

    @Option(
            names = {"-q", "--quiet"},
            description = "Print only the first line of each finding that fails the run.")
    boolean quiet;

    @Option(names = "--show-overrides", description = "Show overridden findings, with their reasons.")
    boolean showOverrides;

    @Option(
            names = {"-v", "--verbose"},
            description = "Show the findings that a text report only counts.")
    boolean verbose;

    private List<OutputFile<Format>> files = List.of();

    /** Finds mistakes before the inputs are read, which can take hours. */
    void validate(Terminal terminal, boolean archive) {
        List<Format> formats = new ArrayList<>(List.of(format));
        files = OutputFile.parse(outputs, Format.class, terminal, Format.SITE::equals);
        files.forEach(file -> formats.add(file.format()));
        if (!archive && formats.stream().anyMatch(each -> each.compareTo(Format.NMU) >= 0)) {
            throw new UsageException("the formats nmu, ben, ci, bugs and site are those of 'archive'");
        }
        if (format == Format.SITE) {
            throw new UsageException("a site is a directory; write it with --output site=DIR");
        }
        files.stream()
                .filter(file -> file.format() == Format.SITE)
                .forEach(file -> new SiteDirectory(terminal.resolve(file.name()), file.name()).validate());
    }

    /** What is made to be sent on must not rest on a pretence. Of an overlay only the plan can be sent. */
    void requireFit(boolean pretended, boolean overlay) {
        for (Format each : Stream.concat(Stream.of(format), files.stream().map(OutputFile::format))
                .toList()) {
            if ((pretended && each.compareTo(Format.NMU) >= 0)
                    || (overlay && (each == Format.CI || each == Format.BUGS))) {
                throw new UsageException("the format " + Words.label(each) + " is about the real suite, so not for "
                        + (overlay ? "--overlay" : "--pretend"));
            }
            if (each == Format.BEN && !overlay) {
                throw new UsageException("the format ben describes the libraries that change, so it needs --overlay");
            }
        }
    }

    boolean hasSite() {
        return files.stream().anyMatch(file -> file.format() == Format.SITE);
    }

    private static boolean publish(Report report, String name, Terminal terminal) {
        try {
            new SiteDirectory(terminal.resolve(name), name).publish(report, terminal);
            return true;
        } catch (IOException e) {
            terminal.say("cannot write " + Failures.describe(name, e));
        } catch (UsageException e) {
            terminal.say(String.valueOf(e.getMessage()));
        }
        return false;
    }

    /** Files come first, so that a closed pipe cannot cost them; one that fails does not cost the others. */
    int deliver(Report report, @Nullable String baseline, Terminal terminal) throws IOException {
        if (report.archive() != null) {
            requireFit(report.archive().pretended() != null, report.archive().overlay() != null);
        }
        boolean lost = false;
        for (OutputFile<Format> file : files) {
            // A baseline that is renewed from a part of the inputs would lose the findings of the rest.
            boolean isBaseline = baseline != null
                    && file.replaces(terminal)
                    && Files.isSameFile(terminal.resolve(file.name()), terminal.resolve(baseline));
            if (isBaseline
                    ? !report.subjects().stream().allMatch(SubjectReport::complete)
                    : report.auditedNothing() && file.replaces(terminal)) {
                terminal.say(file.name() + " is left as it was, since " + (isBaseline ? "not all" : "nothing")
                        + " could be audited");
                continue;
            }
            lost |= !(file.format() == Format.SITE
                    ? publish(report, file.name(), terminal)
                    : file.write(render(report, file.format(), view(false, false)), terminal));
        }
        View view = view(quiet, terminal.wantsColour());
        if (format != Format.TEXT || !terminal.outIsTerminal() || !terminal.errIsTerminal()) {
            // Whoever redirects the report must still learn why the run failed.
            Subcommand.reportUnread(report.unread(), terminal);
        }
        terminal.print(render(report, format, view));
        boolean fails = report.allFindings().anyMatch(finding -> !finding.meansUnproved() && view.fails(finding));
        // Kernels that were not supplied cannot undo a known failure.
        return Exit.of(
                lost
                        || report.allFindings()
                                .anyMatch(finding -> finding.meansUnproved()
                                        && !(fails && finding.rule().equals(RuleIds.EXPECTED_TARGET_UNPROVED))),
                fails);
    }

    private View view(boolean brief, boolean colour) {
        return new View(threshold.severity(), brief, showOverrides, verbose, colour);
    }

    private static String render(Report report, Format format, View view) {
        return switch (format) {
            case TEXT -> CheckText.render(report, view);
            case JSON -> Json.pretty(report);
            case JUNIT -> JunitXml.render(report, view);
            case SARIF -> Sarif.render(report, view, Application.version());
            case HTML -> Html.render(report);
            case CSV -> Csv.matrix(report);
            case NMU -> PlanText.nmu(requireNonNull(report.archive()));
            case BEN -> PlanText.ben(requireNonNull(report.archive()));
            case BUGS -> BugDrafts.render(report, requireNonNull(report.archive()));
            case SITE -> throw new IllegalArgumentException("a site is no single text");
            case CI -> Csv.ciPairs(requireNonNull(report.archive()));
        };
    }
}
