package org.rocmaudit.internal.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.internal.archive.site.History;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.support.Json;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Suite;

/** The files in resources/stored/409f949 and 3b9daf6 were written by those commits, from the inputs below. */
public class StoredSiteTest extends CliTest {
    private static final List<String> OPTIONS =
            List.of("--expect", "gfx90a,gfx10-3-generic", "--max-size", "1k", "--fail-on", "info");

    public static Deb faulty(String declared, String... moreTargets) {
        Stream<String> built = Stream.concat(Stream.of("gfx90a", "gfx1030"), Stream.of(moreTargets));
        return new Deb("libdemo1")
                .declares(declared)
                .field("Depends", "libamdhip64-6")
                .library(Elf.hip(built.toArray(String[]::new)).runpath("lib:/build/x"))
                .file(
                        Deb.LIB + "libb.so.1.2",
                        Elf.library("libb.so.1").bundles(Gpu.bundle("gfx90a")).bytes())
                .file("usr/share/demo/k_gfx90a.hsaco", Gpu.code("gfx90a"))
                .file("usr/share/demo/k_gfx1030.hsaco", Gpu.code("gfx1030"))
                .link(Deb.LIB + "libgone.so", "libgone.so.1");
    }

    public static Suite suite() {
        return Suite.ofRocm().with(faulty("gfx90a,gfx942,gfx1030"));
    }

    private String stored(String name, String as) {
        // The fixtures' code objects are larger than those in the stored report.
        return cli.write(as, Resources.text("stored/409f949/" + name).replace("3.9 kB, 2.9 kB", "4.7 kB, 3.7 kB"));
    }

    private History history() throws IOException {
        return Json.readStored(Files.readAllBytes(cli.path("site/history.json")), History.class);
    }

    @Test
    void baselineAcceptsWhatItListedTargetByTarget() {
        // That release let any library answer for per-target files, so their gap is rightly new.
        String group = cli.write("o", "expected-target-missing /usr/share/demo/k_*.hsaco");
        List<String> baseline = List.of("--baseline", stored("package.json", "old.json"), "--overrides", group);
        cli.check(faulty("gfx90a,gfx942,gfx1030"), OPTIONS, baseline).exits(0);
        cli.check(faulty("gfx90a,gfx942,gfx1030"), OPTIONS, "--overrides", group, "--output", "json=new.json")
                .exits(2);
        cli.run("diff", "old.json", "new.json", "--fail-on", "info")
                .omits("  new ")
                .omits("  gone ");
        Report worse = cli.check(
                        faulty("gfx90a,gfx942,gfx1030,gfx906").file("usr/share/more", new byte[999]), OPTIONS, baseline)
                .exits(2)
                .report();
        assertEquals(
                List.of("declared-target-missing [gfx906]", "size-over-budget []"),
                worse.allFindings()
                        .map(each -> each.rule() + " " + each.data().targets())
                        .toList());
    }

    @Test
    void reportStillAnswersAndConverts() {
        String report = stored("report.json", "old.json");
        cli.run("supports", "gfx1100", "apt:libhipblas2", "--from", report).exits(0);
        cli.run("merge", report, "--output", "json=converted.json", "--format", "html")
                .exits(2)
                .says("libgone.so");
        suite().archive(cli, "--baseline", "converted.json", "--fail-on", "info")
                .exits(0);
    }

    @Test
    void historyKeepsItsDatesWithOrWithoutItsReport() throws IOException {
        for (boolean withReport : List.of(false, true)) {
            stored("history.json", "site/history.json");
            if (withReport) {
                stored("report.json", "site/report.json");
            }
            Deb deb = faulty("gfx90a,gfx942,gfx1030");
            suite().with(withReport ? deb.link(Deb.LIB + "libnew.so", "libnew.so.1") : deb)
                    .dated("Mon, 02 Nov 2026 08:00:00 UTC")
                    .archive(cli, "--output", "site=site")
                    .exits(2);
            History history = history();
            assertEquals(
                    List.of("2026-10-30", "2026-10-31", "2026-11-02"),
                    IntStream.range(0, 3).mapToObj(history::day).toList());
            assertEquals(
                    List.of("field-without-gpu-code"),
                    history.findings().stream()
                            .filter(seen -> seen.dates().state() != History.State.STANDING)
                            .map(History.Seen::rule)
                            .toList());
            assertEquals(
                    withReport ? List.of("/" + Deb.LIB + "libnew.so") : List.of(),
                    history.inLastRun(History.State.STANDING)
                            .map(History.Seen::place)
                            .toList());
        }
    }

    /** Renews the stored site of 3b9daf6. That has two runs, of which only the first had a dangling libold.so. */
    private void renewStoredSite(String date) {
        for (String name : List.of("history.json", "report.json", "package/libdemo1.html")) {
            cli.write("site/" + name, Resources.text("stored/3b9daf6/" + name));
        }
        suite().dated(date)
                .archive(cli, "--expect", "gfx90a,gfx942,gfx1100", "--output", "site=site")
                .exits(2);
    }

    @Test
    void historyWithoutFingerprintsKeepsItsFindingsAndItsWayOfCounting() throws IOException {
        History stored =
                Json.readStored(Resources.text("stored/3b9daf6/history.json").getBytes(UTF_8), History.class);
        renewStoredSite("Sat, 31 Oct 2026 08:00:00 UTC");
        assertEquals(stored, history());

        renewStoredSite("Mon, 02 Nov 2026 08:00:00 UTC");
        History.Run last = stored.runs().get(1);
        assertEquals(
                new History.Run("2026-11-02T08:00:00Z", last.packages(), last.errors(), last.warnings()),
                history().runs().get(2));
        assertEquals(
                stored.findings().stream().map(History.Seen::dates).toList(),
                history().findings().stream().map(History.Seen::dates).toList());
    }
}
