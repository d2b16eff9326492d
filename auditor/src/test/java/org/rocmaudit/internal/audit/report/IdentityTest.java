package org.rocmaudit.internal.audit.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.archive.site.History;
import org.rocmaudit.internal.diff.DiffReport;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.support.Json;
import org.rocmaudit.internal.support.files.FileTrees;
import org.rocmaudit.internal.testing.CliTest;

/** Baselines, histories, diff and SARIF agree on which findings are the same. */
class IdentityTest extends CliTest {
    private static final String GONE = Deb.LIB + "libgone.so";

    private static Deb dangling() {
        return Deb.clean().link(GONE, "libgone.so.1");
    }

    private Set<String> fingerprints(List<String> expect, Object... inputs) {
        String sarif = cli.run("check", "--format", "sarif", expect, List.of(inputs))
                .exits(2)
                .out();
        return Pattern.compile("\"finding/v2\": \"(.*)\"")
                .matcher(sarif)
                .results()
                .map(found -> found.group(1))
                .collect(Collectors.toSet());
    }

    /** Audits a pool into the site, and gives each finding of libdemo1 with its state and first run. */
    private List<String> published(Tree pool) throws IOException {
        FileTrees.delete(cli.path("pool"));
        pool.file("libamdhip64-6_1_amd64.deb", new Deb("libamdhip64-6").bytes()).writeTo(cli.path("pool"));
        cli.run("archive", "pool", "--all", "--output", "site=site");
        return Json.readStored(Files.readAllBytes(cli.path("site/history.json")), History.class).findings().stream()
                .filter(seen -> seen.name().equals("libdemo1") && seen.rule().equals("dangling-symlink"))
                .map(seen -> PosixPath.name(seen.place()) + " " + seen.dates().state() + " "
                        + seen.dates().firstSeen())
                .toList();
    }

    private static Tree pool(byte[] deb) {
        return new Tree().file("libdemo1_1_amd64.deb", deb);
    }

    @Test
    void jsonHasThePlaceAndTheTargets() {
        FindingReport finding = cli.check(Deb.clean(), "--expect", "gfx942,gfx12-generic")
                .subject()
                .findings()
                .get(0);
        assertEquals(List.of("/" + Deb.LIB + "libdemo.so.1"), finding.places());
        assertEquals(List.of("gfx942", "gfx1200", "gfx1201"), finding.data().targets());
    }

    @Test
    void baselineNeverAcceptsALargerSize() {
        IntFunction<Deb> deb = size -> Deb.clean().file("usr/share/data", new byte[size]);
        cli.check(deb.apply(5000), "--max-size", "1k", "--output", "json=old.json")
                .exits(2);
        cli.check(deb.apply(4000), "--max-size", "1k", "--baseline", "old.json").exits(0);
        cli.check(deb.apply(5001), "--max-size", "1k", "--baseline", "old.json").exits(2);
    }

    @Test
    void fingerprintsIgnoreTheInputsNameAndOtherTargets() {
        Elf library = Elf.hip("gfx90a");
        Tree tree = new Tree().file("lib/liba.so", library);
        List<String> expect = List.of("--expect", "gfx942,gfx1100");
        for (byte[] input : List.of(
                library.bytes(),
                tree.tar(),
                new Oci().layer("COPY", tree).layout().tar(),
                Deb.clean().library(library).declares("gfx90a").bytes())) {
            Set<String> both = fingerprints(expect, cli.write("app-1.0", input));
            assertEquals(2, both.size());
            assertEquals(both, fingerprints(expect, cli.write("app-2.0", input)));
            assertTrue(both.containsAll(fingerprints(List.of("--expect", "gfx1100"), "app-2.0")));
        }
        assertEquals(4, fingerprints(expect, library, library).size());
    }

    @Test
    void dashboardTellsASecondPlaceFromTheFirst() throws IOException {
        published(pool(dangling().bytes()));
        assertEquals(
                List.of("libgone.so STANDING 0", "libnew.so STANDING 1"),
                published(pool(
                        dangling().link(Deb.LIB + "libnew.so", "libnew.so.1").bytes())));
        assertTrue(Files.readString(cli.path("site/index.html")).contains("New in the last run: 1"));
    }

    @Test
    void dashboardTellsFixedUnreadableAndNoLongerAuditedApart() throws IOException {
        byte[] whole = dangling().bytes();
        published(pool(whole));
        for (int length : List.of(100, whole.length - 100)) {
            assertEquals(List.of("libgone.so UNREADABLE 0"), published(pool(Arrays.copyOf(whole, length))));
        }
        assertEquals(List.of("libgone.so NO_LONGER_AUDITED 0"), published(new Tree()));
        assertTrue(Files.readString(cli.path("site/index.html")).contains("Fixed in the last run: 0"));
        assertEquals(List.of("libgone.so STANDING 0"), published(pool(whole)));
        assertEquals(List.of("libgone.so FIXED 0"), published(pool(Deb.clean().bytes())));
    }

    @Test
    void diffNamesOnlyTheTargetThatChanged() {
        Function<String, Deb> built =
                target -> Deb.clean().declares("gfx90a gfx942 gfx1100").library(Elf.hip("gfx90a", target));
        DiffReport.Findings change = cli.run(
                        "diff", "--format", "json", built.apply("gfx90a:xnack+"), built.apply("gfx942"))
                .json(DiffReport.class)
                .subjects()
                .get(0)
                .findings();
        assertEquals(List.of(), change.findingsAdded());
        assertEquals(
                List.of(List.of("gfx942")),
                change.findingsRemoved().stream()
                        .map(each -> each.data().targets())
                        .toList());
    }

    @Test
    void diffComparesAPackageWithItselfOrWithWhatReplacesIt() {
        BiFunction<String, String, Deb> deb = (name, target) ->
                new Deb(name).declares(target).file(Deb.LIB + name + "/helper.hsaco", Gpu.code(target));
        Function<List<Deb>, Tree> pool = debs -> {
            Tree tree = new Tree();
            debs.forEach(each -> tree.file(each.name() + ".deb", each.bytes()));
            return tree;
        };
        Tree before = pool.apply(List.of(
                deb.apply("libhip5", "gfx906"),
                deb.apply("libhip6", "gfx90a"),
                deb.apply("libold1", "gfx908"),
                new Deb("liblt1").file(Deb.LIB + "lt/helper.hsaco", Gpu.code("gfx1100"))));
        Tree after = pool.apply(List.of(
                deb.apply("libhip6", "gfx90a"),
                deb.apply("libold2", "gfx908"),
                new Deb("liblt1"),
                deb.apply("libsparse0", "gfx942")));
        Map<String, List<List<String>>> changes =
                cli.run("diff", "--format", "json", before, after).json(DiffReport.class).subjects().stream()
                        .collect(Collectors.toMap(
                                DiffReport.Change::name,
                                change -> List.of(
                                        change.code().lost(), change.code().gained())));
        List<String> none = List.of();
        assertEquals(
                Map.of(
                        "libhip5",
                        List.of(List.of("gfx906"), none),
                        "libhip6",
                        List.of(none, none),
                        "libold2",
                        List.of(none, none),
                        "liblt1",
                        List.of(List.of("gfx1100"), none),
                        "libsparse0",
                        List.of(none, List.of("gfx942"))),
                changes);
    }
}
