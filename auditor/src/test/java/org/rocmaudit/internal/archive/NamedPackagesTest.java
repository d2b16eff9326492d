package org.rocmaudit.internal.archive;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.audit.report.SupportReport;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.LoopbackServer;
import org.rocmaudit.internal.testing.Suite;

class NamedPackagesTest extends CliTest {
    private final Suite suite = Suite.ofRocm();

    @Test
    void questionFollowsASuggestsAndNamesThePackageAndTheOverride() {
        cli.run("supports", "RX 6700 XT", "apt:chat", suite.asMirror(cli))
                .exits(2)
                .says(
                        "libml0-hip on gfx1031: no",
                        "fix: rebuild libml0-hip",
                        "fix: rebuild librocblas.so.4",
                        "libml0 has its GPU code in libml0-hip, which it only suggests; install that package too",
                        "HSA_OVERRIDE_GFX_VERSION=10.3.0");
        cli.run("supports", "gfx1103", "apt:libml0-hip=1.0-1", suite.asMirror(cli))
                .exits(2)
                .says("loads a library that cannot run: librocblas.so.4");
        cli.run("supports", "gfx1100", "apt:libml0-hip=2", suite.asMirror(cli))
                .exits(1)
                .says("only 1.0-1");
        cli.run("supports", "gfx1100", "apt:chats", suite.asMirror(cli))
                .exits(1)
                .says("chat");
    }

    @Test
    void eachCommandSaysWhetherItReadsTheBackend() {
        cli.run("check", "apt:chat", suite.asMirror(cli))
                .says("that package is checked too", "libml0-hip 1.0-1: passed");
        cli.run("size", "apt:chat", suite.asMirror(cli)).says("to examine that package, ask about apt:libml0-hip");
    }

    @Test
    void aSourceStandsForTheBinariesOfOneOfItsVersions() {
        suite.with(new Deb("librocblas0")
                        .field("Source", "rocblas (0.9-1)")
                        .field("Version", "0.9-1+b2")
                        .declares("gfx803")
                        .library(Elf.hip("gfx803")))
                .with(new Deb("librocblas-doc").field("Source", "rocblas").field("Architecture", "all"));
        List<String> mirror = suite.asMirror(cli);
        suite.archive(cli, "--output", "json=sid.json");
        for (List<String> place : List.of(mirror, List.of("--from", "sid.json"))) {
            cli.run("supports", "gfx1100", "apt:src:rocblas", place)
                    .exits(0)
                    .says("librocblas4")
                    .omits("librocblas0");
            cli.run("supports", "gfx1100", "apt:src:rocblas=0.9-1", place)
                    .exits(2)
                    .says("librocblas0");
            cli.run("supports", "gfx1100", "apt:src:rocblas=3", place).exits(1).says("only 0.9-1", "1.0-1");
            cli.run("supports", "gfx1100", "apt:src:chat", place).exits(0).says("has its GPU code in libml0-hip");
            cli.run("supports", "gfx1100", "apt:src:librocblas4", place)
                    .exits(1)
                    .says("src:librocblas4");
        }
        cli.check("apt:src:hipblas", mirror).says("libhipblas2-tests");
        cli.run("closure", "apt:src:rocblas=0.9-1", mirror).exits(0);
        cli.run("closure", "apt:src:hipblas", mirror).exits(1).says("holds several packages");
        cli.run("field", "apt:src:rocblas", mirror).exits(0).says("gfx1030");
        cli.run("diff", "apt:src:rocblas=0.9-1", "apt:src:rocblas", mirror).says("gfx803", "librocblas4");
        suite.archive(cli, "--package", "libhipblas2", "--output", "json=part.json");
        cli.run("supports", "gfx1100", "apt:src:hipblas", "--from", "part.json")
                .exits(1)
                .says("--package");
    }

    private void withOddLeads() {
        suite.with(new Deb("bad-meta").field("Depends", "librocblas4, gone").field("Architecture", "all"))
                .with(new Deb("liar-meta").field("Depends", "librocblas4, liar").field("Architecture", "all"))
                .with(new Deb("old-chat").field("Suggests", "libml0-hip (<< 1)"))
                .with(new Deb("monitor")
                        .field("Depends", "libamdhip64-6")
                        .field("Architecture", "all")
                        .field("Suggests", "libml0-hip"));
    }

    @Test
    void aPackageThatLeadsToGpuCodeAnswersForAllThatItBrings() {
        withOddLeads();
        List<String> mirror = suite.asMirror(cli);
        cli.run("supports", "gfx1100", "apt:bad-meta", mirror)
                .exits(2)
                .says("cannot be installed: bad-meta needs gone");
        cli.run("supports", "gfx1100", "apt:liar-meta", mirror)
                .exits(2)
                .says("liar on gfx1100: no; it declares targets");
        cli.run("supports", "gfx1100", "apt:old-chat", mirror).exits(2).says("no version of libml0-hip goes with it");
        cli.run("supports", "gfx1100", "apt:monitor", mirror).exits(0).says("has its GPU code in libml0-hip");
        cli.run("size", "apt:chat", mirror).exits(0).says("has its GPU code in libml0-hip");
    }

    @Test
    void aBackendIsJudgedInTheVersionThatIsRequired() {
        Tree pool = new Tree()
                .file(
                        "meta.deb",
                        new Deb("meta").field("Depends", "libdemo1 (= 1.0-1)").bytes())
                .file("hip.deb", new Deb("libamdhip64-6").bytes())
                .file("old.deb", Deb.clean().field("Depends", "libamdhip64-6").bytes())
                .file(
                        "new.deb",
                        Deb.clean()
                                .field("Depends", "libamdhip64-6")
                                .field("Version", "2")
                                .declares("gfx942")
                                .library(Elf.hip("gfx942"))
                                .bytes());
        cli.run("archive", pool, "--output", "json=pool.json");
        for (List<?> source : List.of(List.of("--mirror", pool), List.of("--from", "pool.json"))) {
            cli.run("supports", "gfx942", "apt:meta", source).exits(2);
            cli.run("supports", "gfx942", "apt:libdemo1", source).exits(0);
            cli.run("supports", "gfx942", "apt:meta=9", source).exits(1).says("has no version 9");
        }
    }

    @Test
    void aReportAnswersOnlyForItsOwnSuiteAndArchitectures() {
        suite.archive(cli, "--output", "site=site");
        cli.run("supports", "gfx1100", "apt:chat", "--from", "site", "--suite", "unstable")
                .exits(0);
        cli.run("supports", "gfx1100", "apt:chat", "--from", "site", "--suite", "trixie")
                .exits(1)
                .says("about sid, not trixie");
        cli.run("supports", "gfx1100", "apt:chat", "--from", "site", "--arch", "arm64")
                .exits(1)
                .says("no package for the architecture arm64");
    }

    @Test
    void savedReportGivesTheSameAnswers() {
        withOddLeads();
        suite.archive(cli, "--output", "json=sid.json");
        List<String> mirror = suite.asMirror(cli);
        for (String name : List.of(
                "chat",
                "libhipblas2",
                "librocblas-dev",
                "broken-tests",
                "liar",
                "bad-meta",
                "liar-meta",
                "old-chat",
                "monitor")) {
            for (String gpu : List.of("gfx1100", "gfx1031", "gfx1103", "gfx110X-all")) {
                Function<Object, List<Object>> ask = source -> {
                    Cli.Run run = cli.run("supports", gpu, "apt:" + name, "--format", "json", source);
                    SupportReport report = run.json(SupportReport.class);
                    return List.of(
                            run.exit(),
                            report.answer(),
                            report.through(),
                            report.results().stream()
                                    .map(result -> result.name()
                                            + result.answer()
                                            + result.setting().override())
                                    .toList());
                };
                assertEquals(ask.apply(mirror), ask.apply(List.of("--from", "sid.json")), name + " " + gpu);
            }
        }
        cli.run("supports", "gfx1100", "apt:vim", "--from", "sid.json").exits(1).says("no package vim");
        cli.run("supports", "gfx90a:xnack+", "apt:chat", "--from", "sid.json")
                .exits(1)
                .says("default mode");
        suite.archive(cli, "--pretend", "librocblas4=+gfx1103", "--output", "json=sid.json");
        cli.run("supports", "gfx1103", "apt:chat", "--from", "sid.json")
                .exits(1)
                .says("--pretend");
    }

    @Test
    void everyCommandTakesAName() throws IOException {
        List<String> mirror = suite.asMirror(cli);
        cli.check("apt:broken-tests", mirror).exits(2).says("dependency-uninstallable");
        cli.run("closure", "apt:libhipblas2-tests", mirror).exits(0).says("librocblas.so.4 =>");
        cli.run("field", "apt:librocblas4", mirror).exits(0).says("gfx1030 gfx1100");
        cli.run("size", "apt:librocblas4", mirror).exits(0).says("gfx1030");
        cli.run("extract", "apt:librocblas4", mirror, "--to", "out").exits(0);
        assertTrue(Files.size(cli.path("out/" + Deb.LIB + "librocblas.so.4")) > 0);
        cli.run(
                        "supports",
                        "gfx90a",
                        Deb.clean().library(Elf.hip("gfx90a").needs("libhipblas.so.2")),
                        "--with",
                        "apt:libhipblas2",
                        mirror)
                .exits(2)
                .says("librocblas.so.4");
    }

    @Test
    void aMirrorMayBeAListOnAStoreThatSays403() throws Exception {
        try (LoopbackServer store = new LoopbackServer()) {
            suite.files().forEach((path, content) -> store.files().put("/" + path, content));
            store.always(exchange -> (store.files()
                                    .containsKey(exchange.getRequestURI().getPath())
                            ? (HttpHandler) store::serveFile
                            : LoopbackServer.status(403, "X", "y"))
                    .handle(exchange));
            cli.write("list", "# mirrors\r\nfile:/none\tpriority:2\r\nhttp://" + store.host() + "/\tpriority:1\r\n");
            List<String> mirror =
                    List.of("--allow-unsigned", "--suite", "sid", "--mirror", "mirror+file:" + work + "/list");
            cli.run("supports", "gfx1100", "apt:chat", mirror).exits(0);
            int requests = store.log().size();
            cli.run("supports", "gfx1100", "apt:chat", mirror).exits(0);
            assertTrue(
                    store.log().stream().skip(requests).noneMatch(line -> line.startsWith("/pool")),
                    store.log()::toString);
        }
    }
}
