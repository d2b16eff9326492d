package org.rocmaudit.internal.doctor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.rocmaudit.internal.doctor.DoctorTest.GFX1031;
import static org.rocmaudit.internal.doctor.DoctorTest.GFX1100;
import static org.rocmaudit.internal.doctor.DoctorTest.HIP;
import static org.rocmaudit.internal.doctor.DoctorTest.INTEGRATED;
import static org.rocmaudit.internal.doctor.DoctorTest.system;
import static org.rocmaudit.internal.doctor.DoctorTest.topology;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Venv;

class FixesTest extends CliTest {
    /** Each fix removes its cause, and the answer is that of supports. */
    @Test
    void followingTheFixesEndsInAYesOrInSomethingToInstall() {
        Set<String> commands = new TreeSet<>();
        for (long seed = 0; seed < Integer.getInteger("seeds", 40); seed++) {
            Random random = new Random(seed * 7919);
            String root = cli.word(randomSystem(random));
            String gpus = cli.word(
                    random.nextBoolean()
                            ? topology(GFX1100)
                            : topology(random.nextBoolean() ? INTEGRATED : GFX1031, GFX1100));
            Map<String, String> variables = randomVariables(random);
            DoctorReport report = examine(root, gpus, variables);
            for (int step = 0;
                    report.problem() != null && report.problem().fix().command() != null;
                    step++) {
                DoctorReport.Problem before = report.problem();
                commands.add(apply(before.fix().command(), variables));
                report = examine(root, gpus, variables);
                assertEquals(before.fix().suffices(), report.answer() == Answer.YES, "seed " + seed);
                assertTrue(
                        report.problem() == null || !report.problem().cause().equals(before.cause()), "seed " + seed);
                assertTrue(step < 5, "seed " + seed);
            }
        }
        assertTrue(
                commands.containsAll(List.of(
                        "export HIP_VISIBLE_DEVICES", "export LD_LIBRARY_PATH", "unset HSA_OVERRIDE_GFX_VERSION")),
                commands::toString);
    }

    private static Tree randomSystem(Random random) {
        Elf backend = Elf.library("libtorch_hip.so")
                .bundles(Gpu.bundle(random.nextInt(6) == 0 ? "gfx90a" : "gfx1100"))
                .needsVersion(HIP, "hip_7.1");
        Venv venv = new Venv()
                .install(
                        "torch-2.8.0",
                        Map.of(
                                "torch/lib/libtorch_hip.so",
                                random.nextInt(4) == 0 ? backend : backend.runpath("/opt/rocm/lib")))
                .install(
                        "other-1", Map.of("other/m" + Venv.TAG, Venv.module("m").needs("libabsent.so")));
        return system(venv)
                .file("opt/rocm/lib/" + HIP, Elf.library(HIP).runpath("$ORIGIN").definesVersion("hip_7.1"))
                .file("srv/old/" + HIP, Elf.library(HIP).definesVersion("hip_7.0"));
    }

    private static Map<String, String> randomVariables(Random random) {
        Map<String, String> variables = new TreeMap<>();
        for (String setting : List.of(
                "HSA_OVERRIDE_GFX_VERSION=10.3.0",
                "HSA_OVERRIDE_GFX_VERSION=11",
                "HIP_VISIBLE_DEVICES=",
                "ROCR_VISIBLE_DEVICES=5",
                "LD_LIBRARY_PATH=/usr/lib:/srv/old",
                "LD_LIBRARY_PATH=/srv/old")) {
            if (random.nextInt(4) == 0) {
                apply("export " + setting, variables);
            }
        }
        return variables;
    }

    /** Returns the command without its value. */
    private static String apply(String command, Map<String, String> variables) {
        List<String> words = Words.split(command);
        if (words.get(0).equals("unset")) {
            words.forEach(variables::remove);
            return command;
        }
        List<String> setting = Words.fields(words.get(1), '=');
        variables.put(setting.get(0), setting.get(1));
        return "export " + setting.get(0);
    }

    private DoctorReport examine(String root, String gpus, Map<String, String> variables) {
        List<String> settings =
                variables.entrySet().stream().map(each -> "--env=" + each).toList();
        Cli.Run run = cli.run("doctor", "--format", "json", "--root", root, "--topology", gpus, settings, "/srv/venv");
        cli.run("supports", "local", "--topology", gpus, settings, "--entry", "/srv/venv", root)
                .exits(run.exit());
        return run.json(DoctorReport.class);
    }
}
