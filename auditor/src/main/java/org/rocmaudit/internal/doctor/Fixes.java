package org.rocmaudit.internal.doctor;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.place.Ownership;
import org.rocmaudit.internal.judge.application.Frameworks;
import org.rocmaudit.internal.judge.kernels.DeviceWheels;
import org.rocmaudit.internal.judge.load.LoadFault;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.verdict.ProcessDetails;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.FrameworkBuild;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.subject.VariableEffect;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Detail;
import org.rocmaudit.internal.model.text.Words;

/** Finds the one thing that a user should do about a failure. A change of variables is offered only once it was tried. */
record Fixes(Trials trials, Trials.Trial now, Trials.Failure failure, Software software, TargetTable table) {
    private static final String LIBRARY_PATH = "LD_LIBRARY_PATH";

    /** {@code value} is null to unset the variables. */
    private record Change(List<String> names, @Nullable String value, String advice) {
        Map<String, String> appliedTo(Map<String, String> variables) {
            Map<String, String> changed = new HashMap<>(variables);
            names.forEach(name -> changed.compute(name, (key, old) -> value));
            return changed;
        }

        String command() {
            return value == null ? "unset " + Words.spaced(names) : "export " + names.get(0) + "=" + escaped(value);
        }
    }

    DoctorReport.Fix best() {
        List<Change> harmless = Stream.of(unsetting(), droppingALibraryDirectory(), addingALibraryDirectory())
                .flatMap(each -> each)
                .toList();
        Stream<Change> choices =
                Stream.of("HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES").flatMap(this::choosingGpus);
        return first(Stream.concat(harmless.stream(), choices), this::givesYes)
                .or(() -> failure.obstacle().detail() instanceof VariableEffect
                        ? first(overriding(), this::givesYes)
                        : Optional.empty())
                .or(() -> first(harmless.stream(), this::removesTheCause))
                .or(this::installing)
                .or(() -> first(overriding(), this::givesYes))
                .orElseGet(() -> DoctorReport.Fix.of(generalAdvice()));
    }

    private Optional<DoctorReport.Fix> first(Stream<Change> changes, Predicate<Trials.Trial> works) {
        return changes.filter(change -> isAllowed(change) && works.test(after(change)))
                .findFirst()
                .map(change -> new DoctorReport.Fix(change.advice(), change.command(), givesYes(after(change))));
    }

    /** Slurm tells a job its GPUs in these variables. The others belong to other jobs. */
    private boolean isAllowed(Change change) {
        return !now.variables().containsKey("SLURM_JOB_ID")
                || change.names().stream()
                        .noneMatch(name -> name.endsWith("_VISIBLE_DEVICES")
                                && now.variables().containsKey(name));
    }

    private Trials.Trial after(Change change) {
        return trials.under(change.appliedTo(now.variables()));
    }

    private boolean givesYes(Trials.Trial trial) {
        return trial.answer() == Answer.YES;
    }

    /** A cause that only hides behind a new and earlier one is not gone. */
    private boolean removesTheCause(Trials.Trial trial) {
        Set<Cause> before = now.failures().stream().map(Trials.Failure::cause).collect(Collectors.toSet());
        // Software that no longer reaches any GPU code has no failures either.
        boolean losesItsGpuCode = trial.failures().isEmpty() && !failure.cause().stopsLoading();
        return !losesItsGpuCode
                && trial.failures().stream()
                        .map(Trials.Failure::cause)
                        .allMatch(cause -> cause != failure.cause()
                                && (before.contains(cause)
                                        || cause.scope()
                                                        .compareTo(
                                                                failure.cause().scope())
                                                > 0));
    }

    /** Each variable alone, and then all that choose a GPU together. */
    private Stream<Change> unsetting() {
        List<String> set = now.variables().keySet().stream()
                .filter(name -> Doctor.changesTheAnswer(name) && !name.equals(LIBRARY_PATH))
                .sorted()
                .toList();
        List<String> ofGpus = set.stream().filter(GpuEnvironment::knows).toList();
        return Stream.concat(set.stream().map(List::of), Stream.of(ofGpus).filter(names -> names.size() > 1))
                .map(names -> new Change(
                        names,
                        null,
                        "stop setting " + String.join(" and ", names) + ", also in your shell's start-up files"));
    }

    private List<String> libraryPath() {
        String value = now.variables().getOrDefault(LIBRARY_PATH, "");
        return value.isEmpty() ? List.of() : Words.fields(value, ':');
    }

    /** Each entry alone, and then all. */
    private Stream<Change> droppingALibraryDirectory() {
        List<String> path = libraryPath();
        Stream<Change> single = path.stream().distinct().map(dropped -> {
            String rest = path.stream().filter(entry -> !entry.equals(dropped)).collect(joining(":"));
            return new Change(
                    List.of(LIBRARY_PATH), rest.isEmpty() ? null : rest, "drop " + dropped + " from " + LIBRARY_PATH);
        });
        return Stream.concat(
                single,
                Stream.of(new Change(List.of(LIBRARY_PATH), null, "stop setting " + LIBRARY_PATH))
                        .filter(all -> path.size() > 1));
    }

    private Stream<Change> addingALibraryDirectory() {
        Loader loader = now.judge().system().loader();
        return missingLibrary().map(LibraryRole::stem).stream()
                .flatMap(stem ->
                        loader.binariesNamed(name -> LibraryRole.stem(name).equals(stem)).stream())
                .map(library -> library.parent().path())
                .distinct()
                .map(directory -> new Change(
                        List.of(LIBRARY_PATH),
                        Stream.concat(libraryPath().stream(), Stream.of(directory))
                                .collect(joining(":")),
                        "add " + directory + " to " + LIBRARY_PATH));
    }

    private Optional<String> missingLibrary() {
        return Symptoms.loadFaultOf(failure.obstacle())
                .filter(LoadFault.LibraryMissing.class::isInstance)
                .map(fault -> ((LoadFault.LibraryMissing) fault).name());
    }

    /** Nobody wants to give up a card for the processor's own graphics. */
    private Stream<Change> choosingGpus(String variable) {
        Map<String, GpuTarget> served = new LinkedHashMap<>();
        for (int number = 0; number < trials.gpus().size(); number++) {
            Trials.Trial alone = after(new Change(List.of(variable), String.valueOf(number), ""));
            if (givesYes(alone)) {
                served.put(String.valueOf(number), alone.result().gpus().get(0).gpu());
            }
        }
        String kept =
                served.values().stream().map(GpuTarget::processor).distinct().collect(joining(" and "));
        return served.values().stream().allMatch(gpu -> Doctor.isIntegrated(gpu, table))
                ? Stream.empty()
                : Stream.of(new Change(
                        List.of(variable), String.join(",", served.keySet()), "let programs see only the " + kept));
    }

    private Stream<Change> overriding() {
        return Stream.ofNullable(failure.on().workingOverride())
                .map(override -> new Change(
                        List.of(override.name()),
                        override.value(),
                        "have ROCm treat the " + processor() + " as a " + override.target()
                                + "; that is unofficial, and AMD does not support it"));
    }

    private String processor() {
        return failure.on().gpu().processor();
    }

    private Optional<DoctorReport.Fix> installing() {
        if (failure.obstacle().detail() instanceof FrameworkBuild framework) {
            return replacing(framework);
        }
        return DeviceWheels.remedy(failure.obstacle(), List.of(failure.on().gpu()))
                .map(advice -> DoctorReport.Fix.of(advice + ", from the index that the package came from"));
    }

    private Optional<DoctorReport.Fix> replacing(FrameworkBuild framework) {
        Node place =
                now.judge().system().owners().environmentOf(framework.file()).orElse(null);
        Node environment = software.environments().stream()
                .filter(each -> each.hasChild("bin"))
                .findFirst()
                .orElse(null);
        if (place == null || environment == null) {
            return Optional.empty();
        }
        if (!(place.path() + "/").startsWith(environment.path() + "/")
                && environment.child("lib").filter(Node::isDirectory).isPresent()) {
            return Optional.of(DoctorReport.Fix.of("Python takes " + framework.name() + " from " + place
                    + ", outside the environment; remove it there, or replace it with AMD's build"));
        }
        String advice =
                (place.hasChild(Owners.CONDA_META) ? "first remove " + framework.name() + " with conda; then " : "")
                        + "install AMD's build of " + framework.name()
                        + " with this command, adding any package that has to match it";
        return Frameworks.pipArguments(framework.name())
                .map(arguments -> new DoctorReport.Fix(
                        advice,
                        escaped(environment.path()) + "/bin/python -m pip install "
                                + arguments.replace("GPU", processor()),
                        null));
    }

    /** Backslashes, unlike quotes, leave a shell free to expand the ~ that will stand for the home directory. */
    private static String escaped(String word) {
        return word.replaceAll("[^\\w/:,.+=@%-]", "\\\\$0");
    }

    private String adviceToGet(String library) {
        return Ownership.packageThatLists(library, now.judge().system().tree())
                .map(owner -> "install " + owner + " again, as its " + library + " is gone")
                .orElse("install the package that has " + library
                        + (LibraryRole.isRocm(library) ? ", from the same release of ROCm as the rest" : ""));
    }

    private String generalAdvice() {
        Node file = failure.obstacle().file();
        String what = now.judge()
                .system()
                .owners()
                .of(file)
                .or(() -> new Ownership(now.judge().audit().subject(), List.of(file)).of(file))
                .map(PackageInfo::name)
                .orElse(file.name());
        Detail detail = failure.obstacle().detail();
        if (detail instanceof ProcessDetails.ComgrMissing comgr) {
            return adviceToGet(comgr.soname());
        }
        return missingLibrary()
                .map(this::adviceToGet)
                .or(() -> detail instanceof FrameworkBuild ? detail.ownRemedy() : Optional.empty())
                .orElse(failure.cause().userRemedy().replace("FILE", what).replace("TARGET", processor()));
    }
}
