package org.rocmaudit.internal.archive.site;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.view.OverlayView;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.RunsCell;
import org.rocmaudit.internal.model.result.Sign;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.Processor;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.html.Link;
import org.rocmaudit.internal.output.html.SubjectSection;
import org.rocmaudit.internal.output.html.Templates;

/** A site's page of one GPU: the packages that use a GPU, grouped by whether they run on this one, the problems first. */
record GpuPage(String gpu, String products, String suite, List<OverlayEffect> overlayEffects, List<Group> groups) {
    private static final List<Sign> ORDER =
            List.of(Sign.BROKEN, Sign.PARTLY, Sign.LIBRARY, Sign.OWN, Sign.UNKNOWN, Sign.RUNS);

    record OverlayEffect(String verb, List<String> packages) {}

    record Group(String answer, String packageCount, List<Row> rows) {}

    record Row(Link link, String why, String codeSize) {}

    static String render(Site site, Processor gpu) {
        Map<Sign, List<Row>> rowsByAnswer = new TreeMap<>(Comparator.comparingInt(ORDER::indexOf));
        for (SubjectReport subject : site.report.subjects()) {
            RunsCell cell = RunsCell.of(subject, gpu.name());
            if (cell.kind() != Sign.NONE && RunsCell.mayUseGpu(subject)) {
                Row row = new Row(site.linkTo(subject, Site.UP), cell.why(), codeSize(subject, gpu));
                rowsByAnswer
                        .computeIfAbsent(cell.kind(), key -> new ArrayList<>())
                        .add(row);
            }
        }
        List<Group> groups = new ArrayList<>();
        rowsByAnswer.forEach(
                (kind, rows) -> groups.add(new Group(kind.meaning(), Words.count(rows.size(), "package"), rows)));
        List<OverlayEffect> effects = effectsOn(gpu, site.archive().overlay());
        return Templates.render(
                "archive/gpu.ftlh", new GpuPage(gpu.name(), gpu.products(), site.suite(), effects, groups));
    }

    private static List<OverlayEffect> effectsOn(Processor gpu, @Nullable OverlayReport overlay) {
        if (overlay == null) {
            return List.of();
        }
        List<OverlayReport.Loss> losses = OverlayView.lossesOf(overlay).stream()
                .filter(loss -> loss.gpus().contains(gpu.name()))
                .toList();
        Stream<String> lasting = losses.stream().filter(loss -> !loss.mended()).map(OverlayReport.Loss::name);
        Stream<String> passing =
                losses.stream().filter(OverlayReport.Loss::mended).map(OverlayReport.Loss::name);
        Stream<String> gained = overlay.changes().stream()
                .filter(change -> change.gained().contains(gpu.name()))
                .map(ArchiveReport.Change::name);
        return Stream.of(
                        new OverlayEffect("loses", lasting.distinct().toList()),
                        new OverlayEffect(
                                "loses until rebuilt", passing.distinct().toList()),
                        new OverlayEffect("gains", gained.distinct().toList()))
                .filter(effect -> !effect.packages().isEmpty())
                .toList();
    }

    /** The size of the code for this processor and for its generic target. */
    private static String codeSize(SubjectReport subject, Processor gpu) {
        return SubjectSection.totalSize(subject.usage().stream()
                .filter(usage -> GpuTarget.processorOf(usage.target()).equals(gpu.name())
                        || usage.target().equals(gpu.generic())));
    }
}
