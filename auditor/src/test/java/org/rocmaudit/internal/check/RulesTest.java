package org.rocmaudit.internal.check;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Samples;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.cli.manual.GeneratedPages;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;

class RulesTest extends CliTest {
    static List<RuleCases.Case> cases() {
        return RuleCases.all();
    }

    private Cli.Run audit(List<?> arguments) {
        if (arguments.get(0) instanceof RuleCases.WorkingDirectory around) {
            around.files().writeTo(work);
            return audit(arguments.subList(1, arguments.size()));
        }
        return arguments.get(0).equals("archive") ? cli.run(arguments, "--format", "json") : cli.check(arguments);
    }

    @ParameterizedTest
    @MethodSource("cases")
    void hitGivesExactlyItsFinding(RuleCases.Case example) {
        Cli.Run run = audit(example.hit());
        assertEquals(example.findings(), run.findings());
        boolean error = Rules.named(example.rule()).severity() == Severity.ERROR;
        run.exits(RuleIds.meansUnproved(example.rule()) ? 1 : error ? 2 : 0);
    }

    @ParameterizedTest
    @MethodSource("cases")
    void nearMissIsQuiet(RuleCases.Case example) {
        assertEquals(List.of(), audit(example.nearMiss()).exits(0).findings());
    }

    /** The patterns are in the words of release 0.2.0. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            built-target-undeclared | ships code for gfx1100, which the field omits
            declared-target-indirect | declares gfx1100 gfx1101, served only through gfx11-generic
            dependency-lacks-target | loads librocblas.so.4, which cannot serve gfx942
            embedded-code-only | its only GPU code is 1 object embedded in plain data
            expected-target-missing | /usr/lib/*/libdemo.so.1: cannot serve the expected gfx1101 gfx1102
            expected-target-missing | *serve*
            gfx-override-unserved | HSA_OVERRIDE_GFX_VERSION=10.3.0 maps GPUs onto gfx1030, which this cannot serve
            target-incomplete | 1 of 2 bundles with kernels cannot serve gfx1100 (#2)
            tensile-library-missing | its Tensile directory cannot serve gfx1100
            """)
    void anOverrideMayMatchAFindingsFormerWords(String rule, String pattern) {
        List<Object> arguments = new ArrayList<>(cases().stream()
                .filter(example -> example.rule().equals(rule))
                .findFirst()
                .orElseThrow()
                .hit());
        arguments.addAll(List.of("--overrides", cli.write("overrides", rule + " " + pattern)));
        assertEquals(List.of(), audit(arguments).exits(0).findings());
    }

    @Test
    void theGeneratedPagesAreUpToDate() throws IOException {
        for (Map.Entry<String, String> page : GeneratedPages.byName().entrySet()) {
            assertEquals(
                    page.getValue(),
                    Files.readString(TOP.resolve("docs").resolve(page.getKey())),
                    "make it anew; see docs/development.md");
        }
    }

    @Test
    void everyRuleHasACaseAndAPage() {
        assertEquals(
                Rules.all().stream().map(Rule::id).sorted().toList(),
                cases().stream().map(RuleCases.Case::rule).sorted().toList());
        for (Rule rule : Rules.all()) {
            String severity = Words.label(rule.severity());
            cli.run("explain", rule.id())
                    .exits(0)
                    .says(rule.id(), "Severity: " + severity, "What breaks:", "Remedy:", "Source:");
        }
    }

    @Test
    void mergedTensileIndexNeedsACodeObjectForEachTarget() {
        Tree tree = new Tree()
                .file("lib/librocblas.so.0", Elf.library("librocblas.so.0").bundles(Gpu.bundle("gfx90a", "gfx1100")))
                .file("lib/rocblas/2.47/library/TensileLibrary.dat", Gpu.tensileIndex())
                .file("lib/rocblas/2.47/library/a.co", Gpu.code("gfx90a"));
        assertEquals(List.of("tensile-library-missing"), cli.check(tree).rules());
        assertEquals(
                List.of(),
                cli.check(tree.file("lib/rocblas/2.47/library/b.co", Gpu.code("gfx1100")))
                        .rules());
    }

    @Test
    void splitLibraryGetsTheTargetsOfItsArchivesAndMissesAnExpectedOne() {
        Tree tree = new Tree()
                .file("lib/libdemo.so.1", Elf.hip("gfx803").split(1))
                .file(".kpack/demo_gfx90a.kpack", Gpu.kpack("gfx90a", true, "demo#0"));
        assertEquals(List.of("gfx90a"), cli.check(tree).exits(0).subject().built());
        cli.check(tree, "--expect", "gfx90a,gfx1100").exits(2).says("no kpack archive at /.kpack/demo_gfx1100.kpack");
        assertEquals(
                List.of("kpack-missing"),
                cli.check(tree.without(".kpack/demo_gfx90a.kpack")).rules());
    }

    @Test
    void wrapperIsHeldAgainstTheLibraryThatItWraps() {
        Deb wrapper = new Deb("libwrap")
                .declares("gfx90a gfx942")
                .field("Depends", "libdemo1")
                .file(
                        "usr/lib/libwrap.so",
                        Elf.library("libwrap.so").needs("libdemo.so.1").bytes());
        Cli.Run run = cli.check(wrapper, Deb.clean()).exits(0).says("loads libdemo.so.1, which cannot run on gfx942");
        assertEquals(List.of("dependency-lacks-target", "field-inherited"), run.rules());
    }

    @Test
    void expectationsSpareSiblingsWithoutGpuCodeButNotAPackageAlone() {
        Deb data = new Deb("demo-data").file("usr/share/x", new byte[1]);
        cli.check(Deb.clean(), data, "--expect", "gfx90a").exits(0);
        cli.check(data, "--expect", "gfx90a").exits(2);
        cli.check(Deb.clean(), "--dist", "experimental").exits(2).says("gfx942", "gfx1201");
    }

    @Test
    void xnackIsJudgedByEachProcessorsOwnDefault() {
        assertEquals(List.of(), cli.check(Elf.hip("gfx90c:xnack+")).rules());
        cli.check(Elf.hip("gfx90c:xnack-"), "--expect", "Renoir").exits(2).says("gfx90c has only xnack- code");
        Function<String, byte[]> unsaid = gpu -> Gpu.bundle(Map.of(Gpu.ID + gpu, Gpu.code(gpu + ":xnack+")));
        assertEquals(
                List.of(),
                cli.check(unsaid.apply("gfx1250"), "--expect", "gfx1250").rules());
        cli.check(unsaid.apply("gfx942")).exits(2).says("bundle-label-mismatch");
    }

    @Test
    void otherVendorsCountOnlyAgainstAnotherField() {
        Deb deb = Deb.clean()
                .field("X-Offload-Arch", "gfx90a gfx1100 sm_90")
                .file("usr/lib/k.fatbin", Samples.of("nvidia.fatbin"));
        assertEquals(List.of(), cli.check(deb).findings());
        assertEquals(
                List.of("built-target-undeclared ships code for compute_90, which its control file does not declare"),
                cli.check(deb, "--field", "X-Offload-Arch").findings());
    }
}
