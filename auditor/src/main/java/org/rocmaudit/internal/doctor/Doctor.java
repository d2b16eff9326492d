package org.rocmaudit.internal.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.Pipeline;
import org.rocmaudit.internal.audit.report.ApplicationReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.input.machine.LocalGpus;
import org.rocmaudit.internal.judge.EntryPoints;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.application.Platform;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.judge.load.loader.Link;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.subject.Device;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.target.TargetTable;

/** Judges the software of one machine for its GPUs, and tells the user the result. */
public final class Doctor {
    private static final Pattern OTHER_DECIDING_VARIABLES = Pattern.compile(
            "LD_LIBRARY_PATH|LD_PRELOAD|(ROCBLAS|HIPBLASLT|ROCSPARSELT|HIPSPARSELT)_TENSILE_LIBPATH|GGML_BACKEND_PATH|HSA_TOOLS_LIB|ROCM_PATH");

    private final Pipeline pipeline;
    private final Host host;
    private final Privacy privacy;
    private final TargetTable table;

    public Doctor(Pipeline pipeline, Host host, Privacy privacy) {
        this.pipeline = pipeline;
        this.host = host;
        this.privacy = privacy;
        table = pipeline.policy().table();
    }

    static boolean changesTheAnswer(String variable) {
        return GpuEnvironment.knows(variable)
                || OTHER_DECIDING_VARIABLES.matcher(variable).matches();
    }

    static boolean isIntegrated(GpuTarget gpu, TargetTable table) {
        return table.families().getOrDefault("igpu-all", List.of()).contains(gpu.processor());
    }

    /** {@code paths} are programs and environments on the host. Without any, it is the active environment or the system's ROCm. */
    public DoctorReport examine(List<String> paths) throws IOException {
        Subject system = host.with(host.variables(), pipeline.systemAt(host.root()));
        Software software = Software.of(paths, system.surroundings(), host.workingDirectory());
        EntryPoints narrowing = new EntryPoints(software.programs(), "", pipeline.policy());
        List<EntryPoint> entries = entriesOf(software, system, narrowing);
        Trials trials = new Trials(system, narrowing, host, entries);
        Trials.Trial now = entries.isEmpty() ? null : trials.under(host.variables());
        DeviceAccess devices = DeviceAccess.of(host, file -> Files.isReadable(file) && Files.isWritable(file));
        List<String> unread = now == null
                ? List.of()
                : Pipeline.unproved(List.of(now.judge().audit()), Pipeline.Proof.ALL_BINARIES_CHECKED).stream()
                        // The user did not name the system as an input, so a path stands alone.
                        .map(line -> line.replace(system.name() + " > ", ""))
                        .toList();
        Diagnosis diagnosis = Diagnosis.of(
                new Diagnosis.Evidence(host, devices, software, system.tree(), trials, now, unread, table));
        DoctorReport.Problem problem = diagnosis.problem();
        return new DoctorReport(
                Report.SCHEMA,
                diagnosis.answer(),
                privacy.of(software.description()),
                problem == null ? null : published(problem),
                gpusOf(now),
                new DoctorReport.Devices(devices.state(), devices.description()),
                now == null ? List.of() : frameworksOf(now.judge()),
                now == null ? List.of() : hipsOf(now.judge()),
                variables(),
                unread.stream().map(privacy::of).toList());
    }

    private List<EntryPoint> entriesOf(Software software, Subject system, EntryPoints narrowing) throws IOException {
        FileTree tree = system.tree();
        EnvironmentFiles files = new EnvironmentFiles(software.environments(), system.surroundings());
        // The rest of the machine is not the user's question, and may be huge.
        tree.searchOnly(() -> Stream.concat(files.all().stream(), librariesAround(software, tree))
                .distinct()
                .toList());
        List<EntryPoint> entries = new ArrayList<>(narrowing.locateIn(system));
        entries.addAll(files.deciding(
                system.surroundings(),
                host,
                pipeline.environment().tools().cache(),
                some -> narrowing.judge(system, some)));
        if (software.isSystemsRocm()) {
            entries.addAll(
                    EnvironmentFiles.entriesFor(tree.readAhead(Software.systemsRocm(system.surroundings())).stream()
                            .filter(EntryPoint::canBe)));
        }
        return entries;
    }

    /** An environment takes only ROCm and the usual libraries from the system. A program's plug-ins can be anywhere near. */
    private static Stream<Node> librariesAround(Software software, FileTree tree) {
        if (software.programs().isEmpty()) {
            return Software.libraryDirectories(tree)
                    .flatMap(directory -> directory.children().stream())
                    .filter(file -> LibraryRole.isKnown(file.name()));
        }
        Stream<Node> besidePrograms = software.programs().stream()
                .flatMap(path -> tree.find(path).stream())
                .flatMap(program ->
                        Stream.concat(Stream.of(program.parent()), program.parent().parent().child("lib").stream()));
        return Stream.concat(
                besidePrograms.flatMap(directory -> directory.children().stream()),
                Software.libraryDirectories(tree).flatMap(directory -> directory.descendants().stream()));
    }

    private DoctorReport.Problem published(DoctorReport.Problem problem) {
        DoctorReport.Fix fix = problem.fix();
        return new DoctorReport.Problem(
                problem.cause(),
                privacy.of(problem.reason()),
                new DoctorReport.Fix(
                        privacy.of(fix.advice()),
                        Optional.ofNullable(fix.command())
                                .flatMap(privacy::ofCommand)
                                .orElse(null),
                        fix.suffices()),
                problem.messages().stream().map(privacy::of).toList());
    }

    private List<DoctorReport.Gpu> gpusOf(Trials.@Nullable Trial now) {
        List<Device> visible = new GpuEnvironment(host.variables(), table).visibleAmong(host.devices());
        List<DoctorReport.Gpu> gpus = new ArrayList<>();
        for (LocalGpus.Card card : host.reachableGpus()) {
            GpuTarget target = card.device().target();
            Answer answer = Stream.ofNullable(now)
                    .flatMap(trial -> trial.result().gpus().stream())
                    .filter(on -> on.gpu().equals(target))
                    .map(on -> on.verdict().answer())
                    .reduce(Answer::orWorse)
                    .orElse(Answer.NO);
            gpus.add(new DoctorReport.Gpu(
                    gpus.size(),
                    host.productOf(card, table),
                    target.id(),
                    visible.contains(card.device()) ? answer : null));
        }
        return gpus;
    }

    private List<ApplicationReport.Framework> frameworksOf(Judge judge) {
        return judge.audit().application().frameworks().stream()
                .map(each -> new ApplicationReport.Framework(
                        each.name(),
                        each.version(),
                        each.vendor(),
                        privacy.of(each.file().path())))
                .toList();
    }

    /** Those that the user's own software loads. Only where there is none do ROCm's own libraries count. */
    private List<DoctorReport.Hip> hipsOf(Judge judge) {
        List<Loading> loadings = judge.audit().closures().loadings();
        Platform platform = new Platform(judge.system().owners(), judge.system().frameworks());
        List<Node> hips = hipsLoadedBy(loadings.stream().filter(loading -> !platform.includes(loading.binary())));
        if (hips.isEmpty()) {
            hips = hipsLoadedBy(loadings.stream());
        }
        return hips.stream()
                .map(hip -> new DoctorReport.Hip(
                        privacy.of(hip.path()),
                        judge.audit().runtimes().version(RuntimePart.HIP, hip).orElse("")))
                .toList();
    }

    private static List<Node> hipsLoadedBy(Stream<Loading> loadings) {
        return loadings.flatMap(loading -> Stream.concat(
                        loading.gpu().runtimes().stream().map(Link::file).filter(Objects::nonNull),
                        Stream.of(loading.binary())))
                .filter(file -> LibraryRole.is(RuntimePart.HIP, file.name()))
                .distinct()
                .toList();
    }

    private Map<String, String> variables() {
        Map<String, String> shown = new TreeMap<>();
        host.variables().forEach((name, value) -> {
            if (changesTheAnswer(name) || name.equals("PYTHONPATH") || name.equals("GPU_DEVICE_ORDINAL")) {
                shown.put(name, privacy.of(value));
            }
        });
        return shown;
    }
}
