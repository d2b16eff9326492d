package org.rocmaudit.internal.archive;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Suite;

/** What a team sends on: the plan for new targets, the CI list and the dashboard. */
class ArchiveOutputsTest extends CliTest {
    private final Suite suite = Suite.ofRocm();

    private void withABackendThatFollowsTheList() {
        suite.with(new Deb("libml0-hip")
                .field("Source", "ml")
                .field("Depends", "libml0, librocblas4")
                .declares("gfx1100")
                .library(Elf.hip("gfx1100").needs("librocblas.so.4")));
    }

    @Test
    void planWaitsForBuildDependenciesAndKnowsWhatABinNmuCannotDo() {
        withABackendThatFollowsTheList();
        assertEquals(
                """
                # The binNMUs help only once the suite's pkg-rocm-tools lists these targets.
                nmu rocblas_1.0-1 . amd64 . unstable . -m "Rebuild for gfx1200"
                # needs a source upload for gfx1200: broken (it does not take its targets from pkg-rocm-tools)
                nmu ml_1.0-1 . ANY . unstable . -m "Rebuild for gfx1200"
                dw ml_1.0-1 . amd64 . unstable . -m "librocblas-dev (>> 1.0-1)"
                """,
                suite.archive(cli, "--expect", "gfx1200", "--format", "nmu").out());
        suite.archive(
                        cli,
                        "--expect",
                        "gfx1200",
                        "--format",
                        "nmu",
                        "--overrides",
                        cli.write("o", "librocblas4: expected-target-missing"))
                .says("nmu ml_")
                .omits("rocblas");
        suite.archive(cli, "--expect", "gfx1200", "--format", "nmu", "--index-only")
                .says("# From the index alone", "No Sources index has");
    }

    @Test
    void ciListHasWhatCanBeInstalledAndCanRun() {
        suite.archive(cli, "--format", "ci")
                .says("libhipblas2-tests,amd64,gfx1100,inherited,hipblas,1.0-1,unstable,unknown\n")
                .omits("broken-tests")
                .omits("gfx1103");
    }

    @Test
    void matrixAndCiListHaveEveryGpuThatSomethingRunsOnAndTheRuntimeSupports() {

        suite.with(new Deb("libamdhip64-6")
                        .field("Version", "6.4.3-5")
                        .field("Depends", "libamd-comgr3")
                        .file(
                                Deb.LIB + "libamdhip64.so.6",
                                Elf.library("libamdhip64.so.6")
                                        .needs("libamd_comgr.so.3")
                                        .calls("amd_comgr_do_action")
                                        .bytes()))
                .with(new Deb("libamd-comgr3")
                        .file(
                                Deb.LIB + "libamd_comgr.so.3",
                                Elf.library("libamd_comgr.so.3")
                                        .defines("amd_comgr_do_action")
                                        .bytes()));
        suite.archive(cli, "--format", "ci")
                .says("libamdhip64-6,amd64,gfx1031,run-time")
                .omits("gfx600")
                .omits("gfx950");
        suite.archive(cli, "--format", "html")
                .says("<span>gfx1031</span>")
                .omits(">gfx600")
                .says("sid, as of 2026-10-30");
    }

    @Test
    void runsOnViewHasWrappersAndNamesWhatLimitsThem() {
        suite.archive(cli, "--matrix")
                .says(
                        "Runs on",
                        "libhipblas2       Y Y L",
                        "broken-tests      B B B",
                        "libml0-hip         is stopped by librocblas.so.4",
                        "dangling-symlink libsmi-dev");
    }

    @Test
    void pretenceShowsWhatWouldStopAndStartRunning() {
        List<ArchiveReport.Change> changes = suite.archive(
                        cli, "--pretend", "librocblas4=-gfx1030,+gfx1103", "--format", "json")
                .report()
                .archive()
                .pretended();
        assertEquals(
                Stream.of("libhipblas2", "libhipblas2-tests", "libml0-hip", "librocblas4")
                        .map(name -> new ArchiveReport.Change(name, "amd64", List.of("gfx1030"), List.of("gfx1103")))
                        .toList(),
                changes);
        suite.archive(cli, "--pretend", "librocblas4=-gfx803").exits(1).says("has no code for gfx803");
        suite.archive(cli, "--pretend", "librocblas=-gfx803").exits(1).says("librocblas4");
        suite.archive(cli, "--pretend", "librocblas4=-gfx1030", "--format", "bugs")
                .exits(1)
                .says("'archive' without --pretend");
        suite.archive(cli, "--pretend", "librocblas4=-gfx1030", "--format", "html")
                .says("as --pretend changes it", "would stop running on gfx1030");
        suite.archive(cli, "--pretend", "librocblas4").exits(1).says("PACKAGE=-GPU,+GPU");
    }

    @Test
    void withSeveralArchitecturesOrVersionsFindingsNameTheirs() {
        Deb liar = new Deb("liar").declares("gfx90a");
        Tree pool = new Tree()
                .file("a.deb", liar.bytes())
                .file("b.deb", liar.field("Architecture", "arm64").bytes());
        Tree versions = new Tree()
                .file("a.deb", new Deb("liar").declares("gfx90a").bytes())
                .file(
                        "b.deb",
                        new Deb("liar").declares("gfx90a").field("Version", "2").bytes());
        cli.run("archive", versions, "--format", "html").says(">liar=1.0-1</a>", ">liar=2</a>");
        cli.run("archive", pool).says("field-without-gpu-code liar:amd64", "field-without-gpu-code liar:arm64");
        cli.run("supports", "gfx90a", "apt:liar", "--mirror", pool)
                .says("liar:amd64 on gfx90a", "liar:arm64 on gfx90a");
    }

    private String page(String name) throws IOException {
        return Files.readString(cli.path("site/" + name));
    }

    @Test
    void siteShowsAFindingAsNewAndThenAsFixed() throws IOException {
        suite.archive(cli, "--output", "site=site");
        cli.write("site/CNAME", "kept");
        suite.with(Deb.clean().declares("gfx90a gfx1100 gfx942"))
                .dated("Sat, 31 Oct 2026 08:00:00 UTC")
                .archive(cli, "--output", "site=site");
        new Cli.Run(0, page("index.html"), "")
                .says("New in the last run: 1", "Fixed in the last run: 0", "declared-target-missing");
        assertTrue(page("package/liar.html").contains("<dt>first seen</dt><dd>2026-10-30</dd>"));
        suite.with(Deb.clean()).dated("Sun, 01 Nov 2026 08:00:00 UTC").archive(cli, "--output", "site=site");

        new Cli.Run(0, page("index.html"), "").says("New in the last run: 0", "Fixed in the last run: 1");
        assertTrue(
                page("package/libdemo1.html").contains("first seen <time>2026-10-31</time>, fixed <time>2026-11-01"));
        assertEquals("kept", page("CNAME"));
        suite.dated("Thu, 01 Oct 2026 08:00:00 UTC")
                .archive(cli, "--output", "site=site")
                .exits(1)
                .says("is older");
    }

    @Test
    void aFindingThatGotWorseOrWasNotLookedForIsNotFixed() throws IOException {
        suite.with(Deb.clean().declares("gfx90a gfx942 gfx1100")).archive(cli, "--output", "site=site");
        suite.with(Deb.clean().declares("gfx906 gfx90a gfx942 gfx1100"))
                .with(new Deb("liar").declares("gfx90a gfx1100"))
                .dated("Sat, 31 Oct 2026  8:00:00 UTC")
                .archive(cli, "--output", "site=site");
        new Cli.Run(0, page("index.html"), "")
                .says("as of 2026-10-31", "New in the last run: 1", "[gfx906]", "Fixed in the last run: 0");
        suite.dated("Sun, 01 Nov 2026 08:00:00 UTC")
                .archive(cli, "--output", "site=site", "--suppress", "declared-target-missing");
        new Cli.Run(0, page("index.html"), "").says("Fixed in the last run: 0");
        suite.archive(cli, "--output", "site=site", "--package", "liar")
                .exits(1)
                .says("history of full audits");
        assertFalse(page("package/libhipblas2.html").contains("It holds"));
        assertTrue(page("package/libml0-hip.html")
                .contains("These packages get their GPU code from this one: chat, libml0."));
    }

    @Test
    void otherExpectedTargetsFixNothingAndHideNoFix() throws IOException {
        suite.with(Deb.clean().declares("gfx90a gfx942 gfx1100"))
                .archive(cli, "--output", "site=site", "--expect", "gfx90a")
                .says("dependency-lacks-target");
        suite.with(Deb.clean())
                .dated("Sat, 31 Oct 2026 08:00:00 UTC")
                .archive(cli, "--output", "site=site", "--expect", "gfx90a,gfx1030,gfx1100,gfx1103")
                .omits("dependency-lacks-target");
        new Cli.Run(0, page("index.html"), "").says("Fixed in the last run: 1");
        assertTrue(page("package/libdemo1.html").contains("fixed <time>2026-10-31"));
    }

    @Test
    void aTransitionGetsBugsOnlyWhereASourceHasToChange() {
        withABackendThatFollowsTheList();
        String drafts = suite.archive(
                        cli, "--expect", "gfx1200", "--format", "bugs", "--only", "expected-target-missing")
                .out();
        assertEquals(
                List.of("Source: broken", "Source: liar"),
                drafts.lines().filter(line -> line.startsWith("Source: ")).toList());
    }

    @Test
    void planNamesCyclesAndSourcesWithAListOfTheirOwn() {
        BiFunction<String, String, Deb> library =
                (name, target) -> new Deb(name).declares(target).library(Elf.hip(target));
        new Suite()
                .with(library.apply("egg", "gfx90a"))
                .source("egg", "Build-Depends: pkg-rocm-tools, hen")
                .with(library.apply("hen", "gfx90a"))
                .source("hen", "Build-Depends: pkg-rocm-tools, egg")
                .with(library.apply("own", "gfx1103"))
                .source("own", "Build-Depends: pkg-rocm-tools")
                .with(library.apply("off", "gfx90a"))
                .source("off", "Build-Depends: pkg-rocm-tools <pkg.off.rocm>")
                .archive(cli, "--expect", "gfx90a,gfx942", "--format", "nmu")
                .says(
                        "# egg: it is in a cycle with hen",
                        "own (it keeps a list of targets of its own",
                        "off (it does not take its targets");
    }

    @Test
    void siteKeepsItsAccessAndIsNeverWrittenOverWhatItCannotRead() throws IOException {
        suite.archive(cli, "--output", "site=site");
        String history = page("history.json");

        Files.setPosixFilePermissions(cli.path("site"), PosixFilePermissions.fromString("rwxr-x---"));
        suite.archive(cli, "--output", "site=site").exits(2);
        assertEquals(history, page("history.json"));
        assertEquals("rwxr-x---", PosixFilePermissions.toString(Files.getPosixFilePermissions(cli.path("site"))));
        assertTrue(page("index.html").contains("&quot;Doe, J&quot; &lt;j@example.org&gt;"));
        cli.write("site/history.json", history.replace("\"format\": 1", "\"format\": 2"));
        suite.archive(cli, "--output", "site=site").exits(1).says("needs a newer rocm-audit");
        cli.write("mine/index.html", "mine");
        suite.archive(cli, "--output", "site=mine").exits(1).says("rocm-audit did not write");
    }
}
