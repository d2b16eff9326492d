package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Samples;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.finding.Identity;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;

/** What must hold of any pass, on random products in every wrapping. */
class ProofPropertiesTest extends CliTest {
    private static final int PRODUCTS = Integer.getInteger("products", 70);
    private static final List<RandomProduct.Wrapping> WRAPPINGS = List.of(RandomProduct.Wrapping.values());
    private static final List<String> EXPECT_ALL = List.of("--expect", Words.spaced(RandomProduct.GPUS));

    /** The property says whether its case came up, as one that never does proves nothing. */
    private void forSeeds(IntPredicate property) {
        int met = 0;
        for (int seed = 0; seed < PRODUCTS; seed++) {
            try {
                met += property.test(seed) ? 1 : 0;
            } catch (AssertionError e) {
                throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
            }
        }
        assertTrue(met >= PRODUCTS / 5, "only " + met + " seeds had the case");
    }

    private static RandomProduct.Wrapping wrapping(int seed) {
        return WRAPPINGS.get(seed % WRAPPINGS.size());
    }

    private static String gpu(int seed) {
        return RandomProduct.GPUS.get(seed % RandomProduct.GPUS.size());
    }

    private static Set<Identity> identities(Cli.Run run) {
        return run.report().subjects().stream()
                .flatMap(subject -> subject.findings().stream()
                        .flatMap(FindingReport::byPlace)
                        .flatMap(each -> each.splitByTarget().stream())
                        .map(one -> one.identity(subject.identity())))
                .collect(Collectors.toSet());
    }

    @Test
    void theWrappingDoesNotChangeTheAnswerAndCheckAgreesWithSupports() {
        forSeeds(seed -> {
            RandomProduct product = new RandomProduct("a", seed);
            int exit = product.runsOn(gpu(seed)) ? 0 : 2;
            for (RandomProduct.Wrapping wrapping : List.of(wrapping(seed), wrapping(seed + 1 + seed / 7 % 6))) {
                String input = cli.word(product.as(wrapping));
                cli.run("supports", gpu(seed), input).exits(exit);
                cli.check(input, "--expect", gpu(seed), "--only", "expected-target-missing")
                        .exits(exit);
                assertTrue(cli.check(input, "--expect", gpu(seed)).exit() >= exit);
            }
            return exit == 0;
        });
    }

    @Test
    void inputsThatEachFailFailTogether() {
        List<Object> withoutKernels = List.of(
                new Deb("cpu").library(Elf.library("libdemo.so.1")),
                new Deb("demo-dev"),
                new Deb("nv").file("usr/lib/k.fatbin", Samples.of("nvidia.fatbin")),
                new Deb("lost").library(Elf.library("libdemo.so.1").needs("libamdhip64.so.7")),
                new Deb("wrap").library(Elf.library("libdemo.so.1").needs("librocrand.so.1")),
                new Tree().file("app", Elf.program()));
        forSeeds(seed -> {
            Random random = new Random(seed);
            List<String> failing = Stream.of(
                            new RandomProduct("a", seed).as(wrapping(seed)),
                            new RandomProduct("b", -seed).as(wrapping(seed / 7)),
                            withoutKernels.get(random.nextInt(6)),
                            withoutKernels.get(random.nextInt(6)))
                    .filter(any -> random.nextInt(4) > 0)
                    .map(cli::word)
                    .filter(input -> cli.run("supports", gpu(seed), input).exit() != 0)
                    .toList();
            if (failing.size() > 1) {
                assertNotEquals(
                        0,
                        cli.check(failing, "--expect", gpu(seed), "--only", "expected-target-missing")
                                .exit());
                assertNotEquals(0, cli.run("supports", gpu(seed), failing).exit());
            }
            return failing.size() > 1;
        });
    }

    @Test
    void mendingAFaultNeverMakesANewFinding() {
        forSeeds(seed -> {
            RandomProduct product = new RandomProduct("a", seed);
            List<String> expect = seed % 2 == 0 ? EXPECT_ALL : List.of();
            // Without a field or a list, nothing asks for a GPU, and adding one is no mending.
            RandomProduct.Wrapping wrapping = expect.isEmpty() ? WRAPPINGS.get(5 + seed / 2 % 2) : wrapping(seed);
            List<RandomProduct.Fault> faults = product.faults();
            cli.check(product.as(wrapping), expect, "--output", "json=before.json")
                    .exits(faults.isEmpty() ? 0 : 2);
            for (RandomProduct.Fault fault : faults) {
                Cli.Run run = cli.check(
                        product.mend(fault).as(wrapping),
                        expect,
                        "--baseline",
                        "before.json",
                        "--output",
                        "json=before.json");
                assertEquals(
                        List.of(),
                        run.findings().stream()
                                .filter(each -> !(fault.gpu().isEmpty() && each.startsWith("dependency-lacks")))
                                .toList(),
                        fault::toString);
            }
            return faults.size() > 1;
        });
    }

    @Test
    void anOverrideTouchesOnlyItsRule() {
        forSeeds(seed -> {
            String input = cli.word(new RandomProduct("a", seed).as(wrapping(seed)));
            List<String> expect = List.of("--expect", gpu(seed));
            Set<Identity> all = identities(cli.check(input, expect));
            Set<String> rules = all.stream().map(Identity::rule).collect(Collectors.toSet());
            for (String rule : rules) {
                Set<Identity> left = identities(cli.check(input, expect, "--overrides", cli.write("o", rule + " *")));
                assertEquals(
                        all.stream().filter(each -> !each.rule().equals(rule)).collect(Collectors.toSet()), left, rule);
            }
            return rules.size() > 1;
        });
    }

    @Test
    void renamingAFileNeverTurnsNoIntoYes() {
        forSeeds(seed -> {
            RandomProduct product = new RandomProduct("a", seed);
            if (product.runsOn(gpu(seed))) {
                return false;
            }
            for (String path : product.files().keySet()) {
                Map<String, byte[]> files = product.files();
                String renamed =
                        PosixPath.parent("/" + path).substring(1) + "/libk_" + gpu(seed + path.length()) + ".so";
                files.put(renamed, files.remove(path));
                assertNotEquals(
                        0,
                        cli.run("supports", gpu(seed), product.wrap(files, wrapping(seed)))
                                .exit(),
                        path);
            }
            return true;
        });
    }
}
