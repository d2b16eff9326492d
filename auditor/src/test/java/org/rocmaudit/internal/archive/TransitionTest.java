package org.rocmaudit.internal.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.Browser;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.Programs;
import org.rocmaudit.internal.testing.Schemas;

/** Moving a suite to the ROCm of another one. */
class TransitionTest extends TwoSuites {
    @Test
    void planUploadsFirstAndThenRebuildsOnEveryArchitecture() {
        assertEquals("""
    # First upload these from experimental, in this order:
    #   hipamd 7.2.4-1~exp1 (not built yet on arm64)
    #   fft 7.2.4-1~exp1 (not built yet on arm64)
    # Give libamdhip64-7 Breaks: libfft0 (<< 7.2.4-1~exp1), libspfft1 (<= 1.0-1)
    # No Sources index has armonly, so it is not known whether a binNMU would change the targets, or what it must wait for.
    # The plan leaves out the architectures that this mirror does not carry: s390x
    nmu armonly_1.0-1 . arm64 . unstable . -m "Rebuild against libamdhip64-7"
    nmu net_1.0-1 . ANY . unstable . -m "Rebuild against libamdhip64-7"
    dw net_1.0-1 . amd64 . unstable . -m "libamdhip64-dev (>= 7.2.4-1~exp1)"
    # broken already, so find out first whether it still builds: old (libamdhip64-5 needs comgr2)
    nmu spfft_1.0-1 . amd64 arm64 . unstable . -m "Rebuild against libamdhip64-7"
    dw spfft_1.0-1 . amd64 arm64 . unstable . -m "libfft-dev (>= 7.2.4-1~exp1), libamdhip64-dev (>= 7.2.4-1~exp1)"
    """, overlay("nmu").out());
        assertEquals(overlay("nmu").out(), overlay("nmu", "--index-only").out());
    }

    @Test
    void reportSaysWhatGoesWhatBreaksAndWhatEachGpuGets() {
        OverlayReport overlay = overlay("json").exits(2).report().archive().overlay();
        assertEquals(
                List.of(
                        new OverlayReport.Removal("libamdhip64-5", "hipamd", "libamdhip64-7", List.of("old")),
                        new OverlayReport.Removal(
                                "libamdhip64-6", "hipamd", "libamdhip64-7", List.of("armonly", "fft", "net", "spfft"))),
                overlay.removals());
        assertEquals(
                List.of("libspfft1 runtime-conflict"),
                overlay.breakages().stream()
                        .map(each -> each.name() + " " + each.rule())
                        .toList());
        assertEquals(
                List.of(
                        new ArchiveReport.Change("libfft0", "amd64", List.of("gfx900"), List.of("gfx1201")),
                        new ArchiveReport.Change("libspfft1", "amd64", List.of("gfx900", "gfx1100"), List.of())),
                overlay.changes().stream()
                        .filter(change -> !change.name().startsWith("libamdhip"))
                        .toList());
        overlay("text").says("sid with ROCm from experimental", "The gains on gfx1201");
    }

    @Test
    void aLossThatARebuildMendsIsToldFromOneThatLasts() {
        sid.with(user("libtests0", "fft", "libamdhip64-6", "gfx1100").field("Version", "6.4.3-5"));
        experimental.with(dev("libtests0", "fft", NEW, "libamdhip64-7")
                .library(Elf.hip("gfx1100").needs("libforgotten.so")));
        List<OverlayReport.Loss> losses =
                overlay("json").report().archive().overlay().losses();
        assertEquals(
                List.of(
                        "libfft0 [gfx900] false",
                        "libspfft1 [gfx900] false",
                        "libspfft1 [gfx1100] true",
                        "libtests0 [gfx1100] false"),
                losses.stream()
                        .filter(loss -> !loss.name().startsWith("libamdhip"))
                        .map(loss -> loss.name() + " " + loss.gpus() + " " + loss.mended())
                        .toList());
        String text = overlay("text").says("libforgotten.so not found").out();
        List<Integer> places = Stream.of("What blocks", "What is uploaded", "nmu net", "New errors", "Source old")
                .map(text::indexOf)
                .toList();
        assertEquals(places.stream().filter(place -> place >= 0).sorted().toList(), places);
    }

    @Test
    void pageLinksAndFiltersTheTables() throws Exception {
        overlay("text", "--output", "html=page.html");
        String shown =
                "[...document.querySelectorAll('#_losses [data-words], #_mended [data-words], #_dependents [data-words]')]"
                        + ".filter(row => !row.hidden).map(row => row.cells[0].textContent.trim())";
        try (Browser browser = new Browser(cli.path("profile"))) {
            browser.open(work.toUri() + "page.html?text=spfft");
            assertEquals("spfft,gfx900,gfx1100", browser.value(shown));
            browser.type("#target", "gfx1100");
            assertEquals("spfft,gfx1100", browser.value(shown));
            browser.click("#severity option[value='3']");
            assertEquals("gfx1100", browser.value(shown));
            browser.click("#_mended a");
            assertEquals("libspfft1", browser.value("document.querySelector(':target').id"));
            browser.emulate(360, "light");
            browser.open(work.toUri() + "page.html");
            assertEquals("true", browser.value("document.documentElement.scrollWidth <= innerWidth"));
        }
    }

    @Test
    void savedOverlayGivesTheSameFormatsAndIsNeverTakenForTheSuite() throws IOException {
        overlay("text", "--output", "json=o.json", "--output", "site=site");
        Schemas.assertValid(
                Files.readString(TOP.resolve("docs/report.schema.json")), Files.readString(cli.path("o.json")));
        for (String format : List.of("nmu", "ben", "text", "html")) {
            assertEquals(
                    overlay(format).out(),
                    cli.run("merge", "o.json", "--format", format).out());
        }
        cli.run("merge", "o.json", "--format", "bugs").exits(1).says("'archive' without --overlay");
        cli.run("supports", "gfx1201", "apt:libfft0", "--from", "o.json")
                .exits(1)
                .says("--overlay");
        sid.archive(cli, "--output", "site=site").exits(1).says("history of sid with ROCm from experimental");
        sid.archive(cli, "--format", "ben").exits(1).says("needs --overlay");
    }

    @Test
    void packageNarrowsTheUploads() {
        overlay("nmu", "--package", "libamdhip64-7")
                .says("nmu fft_6.4.3-5 ", "libfft-dev (>> 6.4.3-5)")
                .omits("#   fft");
        overlay("text", "--package", "fft")
                .says("(hipamd must be uploaded too;", "libspfft1  dependency-uninstallable")
                .omits("nmu ");
        overlay("text", "--package", "vim")
                .exits(1)
                .says("matches none of the newer ROCm sources in experimental: fft, hipamd");
    }

    @Test
    void whatNoBinNmuCanMendNeedsAnUpload() {
        sid.with(new Deb("meta").field("Architecture", "all").field("Depends", "libfft0 (<< 7)"))
                .with(new Deb("either").field("Depends", "libamdhip64-6 | libamdhip64-7"))
                .with(new Deb("stale").field("Depends", "libamdhip64-4 | libamdhip64-6"))
                .source("pinned", "Build-Depends: libamdhip64-6 [amd64]");
        overlay("nmu")
                .says(
                        "to stop using libfft0: meta (a binNMU does not rebuild Architecture: all)",
                        "pinned (on amd64, src:pinned needs libamdhip64-6, which the uploads remove)",
                        "nmu stale_")
                .omits("either");
    }

    @Test
    void aCycleOfUploadsIsEnteredWhereTheSuiteCanBuildIt() {
        for (String name : List.of("aaa", "llvm", "rocr")) {
            sid.with(new Deb(name + "-dev").field("Source", name).field("Maintainer", "ROCm"));
            experimental.with(new Deb(name + "-dev")
                    .field("Source", name)
                    .field("Maintainer", "ROCm")
                    .field("Version", "7"));
        }
        experimental
                .source("aaa", "7", "Build-Depends: rocr-dev")
                .source("llvm", "7", "Build-Depends: rocr-dev (>= 7)")
                .source("rocr", "7", "Build-Depends: llvm-dev, libamdhip64-6");
        overlay("nmu")
                .says(
                        "# Blocker: rocr on amd64: it cannot be built, as src:rocr needs libamdhip64-6, which the uploads remove\n",
                        "#   rocr 7 (blocked: it needs libamdhip64-6, which the uploads remove)\n#   aaa 7\n#   llvm 7\n");
        overlay("text").says("the transition is blocked by 1 source package\n");
    }

    @Test
    void whatIsBuiltOnlyInPartIsNamed() {
        experimental
                .with(new Deb("net-doc")
                        .field("Source", "net")
                        .field("Version", "2")
                        .field("Architecture", "all")
                        .field("Maintainer", "ROCm"))
                .source("net", "2", "Binary: net-doc, libnet1");
        sid.on("ppc64el", spfft().field("Version", "0.9-1"))
                .with(new Deb("spfft-tests").field("Source", "spfft").field("Depends", "libamdhip64-6, gone"));
        overlay("nmu")
                .says(
                        "(amd64, or that of --arch): net",
                        "nmu net_1.0-1",
                        "# spfft: on ppc64el this version has yet to be built",
                        "nmu spfft_1.0-1 . amd64 arm64 .");
    }

    @Test
    void aPackageThatTurnsIntoArchitectureAllDropsNoArchitecture() {
        sid.with(new Deb("libprim-dev").field("Source", "prim").field("Maintainer", "ROCm"));
        experimental
                .with(dev("libprim-dev", "prim", NEW, "libc6")
                        .field("Maintainer", "ROCm")
                        .field("Architecture", "all"))
                .source("prim", NEW, "Architecture: all\nBinary: libprim-dev");
        overlay("nmu").says("#   prim " + NEW + "\n").omits("RM: ");
    }

    @Test
    void aRebuildDoesNotMendTheLossOfAGpuThatTheNewListLacks() {
        experimental.with(new Deb("pkg-rocm-tools")
                .field("Version", "2")
                .field("Architecture", "all")
                .field("Maintainer", "ROCm")
                .file("usr/share/pkg-rocm-tools/data/build-targets/unstable", "gfx1201".getBytes(UTF_8)));
        List<OverlayReport.Loss> losses = overlay("json").report().archive().overlay().losses().stream()
                .filter(loss -> loss.name().equals("libspfft1") && loss.gpus().contains("gfx1100"))
                .toList();
        assertEquals(
                List.of(false), losses.stream().map(OverlayReport.Loss::mended).toList());
        assertTrue(losses.get(0).why().endsWith("spfft takes its targets from pkg-rocm-tools, which does not list it"));
    }

    @Test
    void aReportOfAnEarlierReleaseDoesNotSayThatNothingBlocks() {
        String json = overlay("json").out();
        cli.run("merge", cli.write("now.json", json)).says("What blocks the transition\n  Nothing.");
        cli.run("merge", cli.write("old.json", json.replace("\"blockers\": [],", "")))
                .says("What blocks the transition\n  Not known");
        cli.run("merge", "old.json", "--format", "nmu").says("# Blockers are not known");
    }

    @Test
    void pageHasTheWannaBuildLinesAmongTheSteps() {
        String page = overlay("html").out();
        List<Integer> places = Stream.of("_blockers", "_dependents", "_plan", "_losses", "_matrix")
                .map(id -> page.indexOf("id=\"" + id + "\""))
                .toList();
        assertEquals(places.stream().filter(place -> place >= 0).sorted().toList(), places);
    }

    @Test
    void theNewHipAlsoBreaksAnOldUserWhoseSuccessorHasAnotherName() {
        sid.with(user("libwrap0", "wrap", "libamdhip64-6, libfft0", "gfx1100"));
        experimental.with(dev("libwrap1", "wrap", NEW, "libfft0"));
        overlay("nmu").says("libwrap0 (<= 1.0-1)");
    }

    @Test
    void anUploadIsBuiltAgainstTheSuitesOwnLibraries() {
        sid.with(new Deb("libsmi27"));
        experimental
                .with(dev("fft-tests", "fft", NEW, "libsmi26"))
                .with(dev("fft-tools", "fft", NEW, "helper"))
                .with(new Deb("helper"));
        overlay("nmu")
                .says("needs helper, for which helper has to come from experimental too")
                .omits("libsmi26");
    }

    @Test
    void anUploadThatBreaksTheOldLibraryBreaksWhatNeedsBoth() {
        experimental.with(new Deb("libamdhip64-7")
                .field("Source", "hipamd")
                .field("Version", NEW)
                .field("Breaks", "libamdhip64-6 (<< 7)"));
        overlay("json").says("but libamdhip64-7 breaks libamdhip64-6 (<< 7)");
    }

    @Test
    void aListThatHasChangedIsStillFollowed() {
        sid.with(new Deb("pkg-rocm-tools")
                .file("usr/share/pkg-rocm-tools/data/build-targets/unstable", "gfx1100 gfx12-generic".getBytes(UTF_8)));
        sid.archive(cli, "--expect", "gfx1201", "--format", "nmu")
                .says("nmu fft_")
                .omits("pkg-rocm-tools (")
                .omits("list of targets");
    }

    @Test
    void anUnreadablePackageOfTheSuiteAsItIsFailsTheRun() {
        String mirror = sid.write(cli);
        cli.write(mirror + "/pool/libfft0.deb", "cut");
        Cli.Run run = cli.run(
                        "archive",
                        mirror,
                        "--suite",
                        "sid",
                        "--allow-unsigned",
                        "--overlay",
                        "experimental",
                        "--format",
                        "json")
                .exits(1)
                .says("pool/libfft0.deb");
        assertEquals(
                List.of(),
                run.report().archive().overlay().changes().stream()
                        .filter(change -> change.name().equals("libfft0"))
                        .toList());
    }

    @Test
    void debiansBenSortsThePackagesByTheTrackersFile() throws Exception {
        Programs.require("ben");
        cli.write(
                "Packages",
                spfft().control() + "\n"
                        + user("libnew0", "new", "libamdhip64-7 (>= 7)", "gfx900")
                                .control() + "\n"
                        + new Deb("vim").field("Depends", "libamdhip64-60").control());
        Map<String, String> found = new TreeMap<>();
        for (String line : overlay("ben").out().lines().skip(1).toList()) {
            String query = line.substring(line.indexOf('=') + 1, line.length() - 1);
            found.put(
                    Words.split(line).get(0),
                    Words.spaced(Words.split(Programs.sh(work, "ben query -s package '" + query + "' Packages")
                            .replace("Package:", ""))));
        }
        assertEquals(Map.of("is_affected", "libspfft1 libnew0", "is_bad", "libspfft1", "is_good", "libnew0"), found);
    }
}
