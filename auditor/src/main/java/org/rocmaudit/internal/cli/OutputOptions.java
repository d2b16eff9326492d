package org.rocmaudit.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.rocmaudit.internal.io.AtomicFile;
import org.rocmaudit.internal.io.Failures;
import org.rocmaudit.internal.io.json.JsonWriter;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.render.ArchiveText;
import org.rocmaudit.internal.report.render.CheckText;
import org.rocmaudit.internal.report.render.Csv;
import org.rocmaudit.internal.report.render.Html;
import org.rocmaudit.internal.report.render.JunitXml;
import org.rocmaudit.internal.report.render.Sarif;
import org.rocmaudit.internal.report.render.View;
import org.rocmaudit.internal.text.Spelling;
import org.rocmaudit.internal.text.UsageException;
import org.rocmaudit.internal.text.Words;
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
        CI
    }

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text (the default), json, junit, sarif, html or csv; for an archive also nmu and ci.")
    Format format = Format.TEXT;

    @Option(names = "--output", paramLabel = "FORMAT=FILE", description = "Also write the report to this file.")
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

    private record Destination(Format format, String name) {}

    /** Finds mistakes before the inputs are read, which can take hours. */
    void validate(Terminal terminal, boolean archive) {
        List<Format> formats = new ArrayList<>(List.of(format));
        Set<Path> files = new HashSet<>();
        for (Destination destination : destinations()) {
            formats.add(destination.format());
            Path file = terminal.resolve(destination.name());
            if (!files.add(file.normalize())) {
                throw new UsageException("--output names " + destination.name() + " twice");
            }
            if (Files.isDirectory(file)
                    || !Files.isWritable(Files.exists(file) ? file : requireNonNull(file.getParent()))) {
                throw new UsageException("cannot write " + destination.name()
                        + ": it is a directory, or its directory is absent or read-only");
            }
        }
        if (!archive && (formats.contains(Format.NMU) || formats.contains(Format.CI))) {
            throw new UsageException("the formats nmu and ci are those of 'archive'");
        }
    }

    private List<Destination> destinations() {
        List<Destination> destinations = new ArrayList<>();
        for (String output : outputs) {
            int equals = output.indexOf('=');
            if (equals < 1 || equals == output.length() - 1) {
                throw new UsageException("--output needs FORMAT=FILE, found '" + output + "'");
            }
            String name = output.substring(0, equals);
            Format chosen = Stream.of(Format.values())
                    .filter(each -> each.name().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> Spelling.unknown(
                            "format",
                            name,
                            Stream.of(Format.values()).map(Words::label).toList()));
            destinations.add(new Destination(chosen, output.substring(equals + 1)));
        }
        return destinations;
    }

    /** Files come first, so that a closed pipe cannot cost them; one that fails does not cost the others. */
    int deliver(Report report, Terminal terminal) throws IOException {
        boolean lost = false;
        for (Destination destination : destinations()) {
            try {
                AtomicFile.write(
                        terminal.resolve(destination.name()),
                        render(report, destination.format(), view(false, false)).getBytes(UTF_8));
            } catch (IOException e) {
                terminal.say("cannot write " + Failures.describe(destination.name(), e));
                lost = true;
            }
        }
        View view = view(quiet, terminal.wantsColour());
        if (format != Format.TEXT || !terminal.outIsTerminal() || !terminal.errIsTerminal()) {
            // Whoever redirects the report must still learn why the run failed.
            Subcommand.reportUnread(report.unread(), terminal);
        }
        terminal.print(render(report, format, view));
        return Exit.of(lost || report.hasUnreadInput(), report.allFindings().anyMatch(view::fails));
    }

    private View view(boolean brief, boolean colour) {
        return new View(threshold.severity(), brief, showOverrides, colour);
    }

    private static String render(Report report, Format format, View view) {
        return switch (format) {
            case TEXT -> CheckText.render(report, view);
            case JSON -> JsonWriter.pretty(report);
            case JUNIT -> JunitXml.render(report, view);
            case SARIF -> Sarif.render(report, Application.version());
            case HTML -> Html.render(report);
            case CSV -> Csv.matrix(report);
            case NMU -> ArchiveText.nmuLines(requireNonNull(report.archive()));
            case CI -> Csv.ciPairs(requireNonNull(report.archive()));
        };
    }
}
