package org.rocmaudit.internal.archive.site;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.model.target.Processor;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.output.html.Anchors;
import org.rocmaudit.internal.output.html.Link;
import org.rocmaudit.internal.support.Json;

/** A static dashboard of an archive run and its history: an index, and a page for each package, source, maintainer and GPU. */
public final class Site {
    public static final String HISTORY = "history.json";
    public static final String REPORT = "report.json";
    public static final String INDEX = "index.html";
    public static final List<String> FOLDERS = List.of("package", "source", "maintainer", "gpu");

    static final String HTML = ".html";
    static final String JSON = ".json";

    /** Begins a link on every page but the index, as those pages lie in a folder. */
    static final String UP = "../";

    final Report report;
    final History history;
    final Anchors anchors;
    final Predicate<String> supported;
    final SortedMap<String, Group> maintainersByPath = new TreeMap<>();
    final SortedMap<String, Group> sourcesByPath = new TreeMap<>();
    final List<Processor> gpus = TargetTable.bundled().processors().stream()
            .filter(processor -> !processor.isGeneric())
            .toList();

    private final List<Owner> owners;

    /**
     * The packages of a source, maintainer or uploader.
     *
     * @param name the first spelling that the report has
     * @param packages those in the report
     * @param owned also those that have left it, if they ever had a finding
     */
    record Group(String name, List<SubjectReport> packages, List<Owner> owned) {
        boolean owns(History.Seen finding) {
            return owned.stream().anyMatch(owner -> owner.owns(finding));
        }
    }

    private Site(Report report, History history) {
        this.report = report;
        this.history = history;
        this.anchors = new Anchors(report);
        this.supported = Matrix.supported(report);
        this.owners = Owner.latest(Owner.allIn(report), history.owners());
        for (Owner owner : owners) {
            add(owner, sourcesByPath, sourcePath(owner.source(), HTML), owner.source());
            owner.maintainers().forEach(person -> add(owner, maintainersByPath, maintainerPath(person), person));
        }
        // To a tracker, the absence of a source's files says that it is not audited.
        sourcesByPath.values().removeIf(source -> source.packages().isEmpty());
    }

    private void add(Owner owner, Map<String, Group> groups, String path, String name) {
        Group group = groups.computeIfAbsent(path, key -> new Group(name, new ArrayList<>(), new ArrayList<>()));
        if (!group.owned().contains(owner)) {
            group.owned().add(owner);
            report.subjects().stream().filter(owner::isOf).forEach(group.packages()::add);
        }
    }

    /** The content of each file, by its path in the site. */
    public static Map<String, String> render(Report report, History history) {
        Site site = new Site(report, history);
        Map<String, String> files = new TreeMap<>();
        files.put(REPORT, Json.pretty(report));
        files.put(HISTORY, Json.pretty(history));
        files.put(INDEX, IndexPage.render(site));
        for (SubjectReport subject : report.subjects()) {
            files.put(site.packagePath(subject), PackagePage.render(site, subject));
        }
        site.maintainersByPath.forEach((path, maintainer) -> files.put(path, GroupPage.ofMaintainer(site, maintainer)));
        site.sourcesByPath.forEach((path, source) -> {
            files.put(path, GroupPage.ofSource(site, source));
            files.put(sourcePath(source.name(), JSON), Json.pretty(SourceSummary.of(site, source)));
        });
        for (Processor gpu : site.gpus) {
            files.put(gpuPath(gpu), GpuPage.render(site, gpu));
        }
        return files;
    }

    /** The paths of a run's packages, sources and maintainers, so that a later run can delete those that it lacks. */
    static List<String> pagesOf(Report report, History history) {
        Site site = new Site(report, history);
        List<String> paths = new ArrayList<>();
        report.subjects().forEach(subject -> paths.add(site.packagePath(subject)));
        paths.addAll(site.maintainersByPath.keySet());
        paths.addAll(site.sourcesByPath.keySet());
        site.sourcesByPath.values().forEach(source -> paths.add(sourcePath(source.name(), JSON)));
        return paths;
    }

    /** Two teams can share a mailing list, so the path is made of the name and the address together. */
    static String maintainerPath(String person) {
        return "maintainer/" + Anchors.slug(person.toLowerCase(Locale.ROOT)) + HTML;
    }

    /** Trackers compute this path. A name that Debian's policy allows is its own slug, with any "+" and ".". */
    static String sourcePath(String source, String ending) {
        return "source/" + Anchors.slug(source) + ending;
    }

    static List<Link> linksToMaintainers(List<SubjectReport> packages) {
        return packages.stream()
                .flatMap(subject -> subject.maintainers().stream())
                .distinct()
                .map(person -> new Link(UP + maintainerPath(person), person))
                .toList();
    }

    static String gpuPath(Processor gpu) {
        return "gpu/" + gpu.name() + HTML;
    }

    private String packagePath(SubjectReport subject) {
        return "package/" + anchors.of(subject) + HTML;
    }

    /** A link to a package's page. The prefix is "" on the index, and {@link #UP} elsewhere. */
    Link linkTo(SubjectReport subject, String prefix) {
        return new Link(prefix + packagePath(subject), anchors.label(subject));
    }

    /** The address of a finding on its package's page, from the top of the site. */
    String addressOf(SubjectReport subject, FindingReport finding) {
        return packagePath(subject) + "#" + anchors.of(subject, finding);
    }

    /** The day on which the oldest part of a finding was first seen. Null for an info, which the history does not keep. */
    @Nullable
    String firstDay(SubjectReport subject, FindingReport finding) {
        return history.firstSeen(subject, finding).keySet().stream().findFirst().orElse(null);
    }

    Optional<Owner> ownerOf(History.Seen finding) {
        return owners.stream().filter(owner -> owner.owns(finding)).findFirst();
    }

    ArchiveReport archive() {
        return requireNonNull(report.archive());
    }

    String suite() {
        return requireNonNullElse(archive().title(), "the repository");
    }
}
