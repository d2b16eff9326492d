package org.rocmaudit.internal.doctor;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.judge.EntryPoints;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Result;
import org.rocmaudit.internal.model.subject.Device;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.subject.Machine;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;

/** Judges the same software under the user's variables, and under others that might mend it. */
final class Trials {
    private final Subject system;
    private final EntryPoints narrowing;
    private final Host host;
    private final List<Device> gpus;
    private final List<EntryPoint> entries;
    private final Map<Map<String, String>, Judge> judges = new HashMap<>();

    /** The judgement under some variables. */
    record Trial(Map<String, String> variables, Judge judge, Result result) {
        Answer answer() {
            return result.gpus().stream().map(on -> on.verdict().answer()).reduce(Answer.YES, Answer::orWorse);
        }

        /** In the order in which a program would meet them. What is known to fail comes before any doubt. */
        List<Failure> failures() {
            List<Failure> failures = new ArrayList<>();
            for (Result.OnGpu on : result.gpus()) {
                on.verdict()
                        .verdicts()
                        .forEach(verdict ->
                                verdict.obstacles().forEach(obstacle -> failures.add(new Failure(on, obstacle))));
            }
            failures.sort(
                    Comparator.comparing((Failure failure) -> failure.cause().scope())
                            .thenComparing(Failure::cause));
            return failures;
        }
    }

    record Failure(Result.OnGpu on, Obstacle obstacle) {
        Cause cause() {
            return obstacle.cause();
        }
    }

    Trials(Subject system, EntryPoints narrowing, Host host, List<EntryPoint> entries) {
        this.system = system;
        this.narrowing = narrowing;
        this.host = host;
        // Where the GPU is not known, as under WSL, what would stop any GPU can still be told.
        gpus = host.gpus().isEmpty() ? List.of(Device.named(GpuTarget.of("gfxN"))) : host.devices();
        this.entries = entries;
    }

    List<Device> gpus() {
        return gpus;
    }

    /** The variables that only choose a GPU need no new look at the files. */
    Trial under(Map<String, String> variables) {
        Map<String, String> ofFiles = new HashMap<>(variables);
        ofFiles.keySet().removeIf(GpuEnvironment::knows);
        Judge judge = judges.computeIfAbsent(ofFiles, key -> narrowing.judge(host.with(key, system), entries));
        return new Trial(variables, judge, judge.on(new Machine(gpus, variables, Map.of())));
    }
}
