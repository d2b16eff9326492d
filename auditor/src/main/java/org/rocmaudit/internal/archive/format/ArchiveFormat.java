package org.rocmaudit.internal.archive.format;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.archive.bugs.BugDrafts;
import org.rocmaudit.internal.archive.site.SiteFormat;
import org.rocmaudit.internal.archive.transition.PlanText;
import org.rocmaudit.internal.archive.view.ArchivePage;
import org.rocmaudit.internal.archive.view.ArchiveText;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.output.Format;
import org.rocmaudit.internal.output.format.ReportFormats;

/** A format of {@code archive} and {@code merge}, with what it requires of the run. */
public record ArchiveFormat(Format<Report> format, List<Requirement> requirements) {
    private static final ArchiveFormat TEXT = new ArchiveFormat(new Format.Document<>(
            "text", (report, view) -> ArchiveText.render(report, archiveOf(report), view), ArchiveText::wrote));

    private static final ArchiveFormat HTML = new ArchiveFormat(new Format.Document<>(
            "html", (report, view) -> ArchivePage.render(report), ReportFormats.HTML.recogniser()));

    private static final ArchiveFormat NMU = new ArchiveFormat(
            new Format.Document<>(
                    "nmu",
                    (report, view) -> PlanText.nmu(archiveOf(report)),
                    Format.beginsWith(
                            "nmu .* -m \"Rebuild for ",
                            "# (Blocker: \\S+ on |Blockers are not known, as)",
                            "# (Nothing needs a rebuild|No target is expected|First upload these from|From the index alone|The binNMUs help)",
                            "# (No Sources index|The plan leaves out the architectures|needs a source upload)",
                            "# \\S+: it (is in a cycle|has no kernels of its own)")),
            Requirement.NO_PRETEND);

    private static final ArchiveFormat BEN = new ArchiveFormat(
            new Format.Document<>(
                    "ben",
                    (report, view) -> PlanText.ben(archiveOf(report)),
                    Format.beginsWith("title = \"ROCm from \\S+\";\nis_affected = ")),
            Requirement.NO_PRETEND,
            Requirement.OVERLAY);

    private static final ArchiveFormat CI = new ArchiveFormat(
            new Format.Document<>(
                    "ci",
                    (report, view) -> CiLists.ofPackages(report, archiveOf(report)),
                    Format.beginsWith("package,architecture,gpu,through")),
            Requirement.NO_PRETEND,
            Requirement.NO_OVERLAY);

    private static final ArchiveFormat CI_SOURCES = new ArchiveFormat(
            new Format.Document<>(
                    "ci-sources",
                    (report, view) -> CiLists.ofSources(report, archiveOf(report)),
                    Format.beginsWith("source,version,suite,architecture,expected,reason")),
            Requirement.NO_PRETEND,
            Requirement.NO_OVERLAY);

    private static final ArchiveFormat BUGS = new ArchiveFormat(
            new Format.Document<>(
                    "bugs",
                    (report, view) -> BugDrafts.render(report, archiveOf(report)),
                    Format.beginsWith("From rocm-audit ")),
            Requirement.NO_PRETEND,
            Requirement.NO_OVERLAY);

    private static final ArchiveFormat SITE =
            new ArchiveFormat(new SiteFormat(), Requirement.WHOLE_RUN, Requirement.NO_PRETEND);

    /** One that is named like a format of {@code check} takes the place of that format. The rest follow in this order. */
    private static final List<ArchiveFormat> OWN = List.of(TEXT, HTML, NMU, BEN, CI, CI_SOURCES, BUGS, SITE);

    /** What a format can require of a run. */
    enum Requirement {
        /** Plans, test lists and mails are sent to other people, so they must not rest on invented targets. */
        NO_PRETEND,
        NO_OVERLAY,
        OVERLAY,
        WHOLE_RUN
    }

    /**
     * The options of a run that make some formats unfit.
     *
     * @param partial whether --index-only, --shard, --package or --pretend keeps it from showing the whole suite as it is
     */
    public record RunKind(boolean pretend, boolean overlay, boolean partial) {
        /** The report that {@code merge} made of all shards. */
        public static RunKind ofMerged(Report report) {
            ArchiveReport archive = archiveOf(report);
            return new RunKind(archive.pretended() != null, archive.overlay() != null, false);
        }
    }

    private ArchiveFormat(Format<Report> format, Requirement... requirements) {
        this(format, List.of(requirements));
    }

    /** The formats of {@code check}, and then the archive's own. */
    public static List<Format<Report>> all() {
        Map<String, Format<Report>> byName = new LinkedHashMap<>();
        ReportFormats.ALL.forEach(format -> byName.put(format.name(), format));
        OWN.forEach(own -> byName.put(own.format().name(), own.format()));
        return List.copyOf(byName.values());
    }

    public static boolean draftsBugs(List<Format<Report>> chosen) {
        return chosen.contains(BUGS.format());
    }

    /** Throws a UsageException if one of the chosen formats is not for such a run. */
    public static void requireFit(List<Format<Report>> chosen, RunKind run) {
        for (Format<Report> format : chosen) {
            for (ArchiveFormat own : OWN) {
                if (own.format().equals(format)) {
                    own.requirements().forEach(requirement -> require(requirement, format.name(), run));
                }
            }
        }
    }

    private static void require(Requirement requirement, String name, RunKind run) {
        String notReal = "the format " + name + " is for the unchanged suite, so it needs a run of 'archive' without ";
        String mistake =
                switch (requirement) {
                    case NO_PRETEND -> run.pretend() ? notReal + "--pretend" : null;
                    case NO_OVERLAY -> run.overlay() ? notReal + "--overlay" : null;
                    case OVERLAY ->
                        run.overlay()
                                ? null
                                : "the format " + name + " describes the libraries that change, so it needs --overlay";
                    case WHOLE_RUN ->
                        run.partial()
                                ? "a " + name
                                        + " keeps the history of full audits, so it cannot be written with --index-only, --shard, --package or --pretend"
                                : null;
                };
        if (mistake != null) {
            throw new UsageException(mistake);
        }
    }

    private static ArchiveReport archiveOf(Report report) {
        return requireNonNull(report.archive());
    }
}
