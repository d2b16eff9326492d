package org.rocmaudit.internal.archive.site;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.model.target.Processor;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.output.html.Anchors;
import org.rocmaudit.internal.output.html.Link;
import org.rocmaudit.internal.support.Json;

/** A static dashboard of an archive run and its history: an index, and a page for each package, maintainer and GPU. */
public final class Site {
    public static final String HISTORY = "history.json";
    public static final String REPORT = "report.json";
    public static final String INDEX = "index.html";
    public static final List<String> FOLDERS = List.of("package", "maintainer", "gpu");

    /** Begins a link on every page but the index, as those pages lie in a folder. */
    static final String UP = "../";

    final Report report;
    final History history;
    final Anchors anchors;
    final Predicate<String> supported;
    final SortedMap<String, Maintainer> maintainersById = new TreeMap<>();
    final List<Processor> gpus = TargetTable.bundled().processors().stream()
            .filter(processor -> !processor.isGeneric())
            .toList();

    /** A maintainer or uploader, by the first spelling of the name that the report has. */
    record Maintainer(String name, List<SubjectReport> packages) {}

    private Site(Report report, History history) {
        this.report = report;
        this.history = history;
        this.anchors = new Anchors(report);
        this.supported = Matrix.supported(report);
        for (SubjectReport subject : report.subjects()) {
            Set<String> added = new HashSet<>();
            for (String person : subject.maintainers()) {
                String id = maintainerId(person);
                if (added.add(id)) {
                    maintainersById
                            .computeIfAbsent(id, key -> new Maintainer(person, new ArrayList<>()))
                            .packages()
                            .add(subject);
                }
            }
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
        for (Maintainer maintainer : site.maintainersById.values()) {
            files.put(maintainerPath(maintainer.name()), GroupPage.render(site, maintainer));
        }
        for (Processor gpu : site.gpus) {
            files.put(gpuPath(gpu), GpuPage.render(site, gpu));
        }
        return files;
    }

    /** The paths of a report's package and maintainer pages, so that a later run can delete those that it lacks. */
    public static List<String> pagesOf(Report report) {
        Site site = new Site(report, History.EMPTY);
        List<String> paths = new ArrayList<>();
        report.subjects().forEach(subject -> paths.add(site.packagePath(subject)));
        site.maintainersById.values().forEach(maintainer -> paths.add(maintainerPath(maintainer.name())));
        return paths;
    }

    /** Two teams can share a mailing list, so the id is made of the name and the address together. */
    private static String maintainerId(String person) {
        return Anchors.slug(person.toLowerCase(Locale.ROOT));
    }

    static String maintainerPath(String person) {
        return "maintainer/" + maintainerId(person) + ".html";
    }

    static String gpuPath(Processor gpu) {
        return "gpu/" + gpu.name() + ".html";
    }

    private String packagePath(SubjectReport subject) {
        return "package/" + anchors.of(subject) + ".html";
    }

    /** A link to a package's page. The prefix is "" on the index, and {@link #UP} elsewhere. */
    Link linkTo(SubjectReport subject, String prefix) {
        return new Link(prefix + packagePath(subject), anchors.label(subject));
    }

    ArchiveReport archive() {
        return requireNonNull(report.archive());
    }

    String suite() {
        return requireNonNullElse(archive().title(), "the repository");
    }
}
