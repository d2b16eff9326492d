package org.rocmaudit.internal.input.place;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.FuzzTargets;

class WheelsTogetherTest extends CliTest {
    private static final int WHEELS = 7;
    private static final List<String> LIBRARIES = Stream.concat(
                    IntStream.range(0, 9).mapToObj(number -> "lib" + number + ".so"), Stream.of("libamdhip64.so.6"))
            .toList();

    /** NUMBER stands for the wheel's. Each has a program, a library that it needs, and one of ROCm's small ones. */
    @ParameterizedTest
    @CsvSource({
        "pNUMBER, libNUMBER.so",
        "pNUMBER, libsame.so",
        "shared, libNUMBER.so",
        "shared, libsame.so",
        "., libNUMBER.so"
    })
    void treeOfAWheelDoesNotGrowWithTheNumberOfUnrelatedOnes(String directory, String library) {
        List<Content> wheels = IntStream.range(0, 30)
                .<Content>mapToObj(number -> {
                    String place = "/" + directory.replace("NUMBER", "" + number) + "/";
                    String name = library.replace("NUMBER", "" + number);
                    List<Entry> entries = List.of(
                            scanned(
                                    place + "tool" + number,
                                    Elf.program().needs(name, "libc.so.6").runpath("$ORIGIN")),
                            scanned(place + name, Elf.library(name).needs("libc.so.6")),
                            scanned(place + "libroctx64-0123abcd.so", Elf.library("libroctx64-0123abcd.so")));
                    return new Content.Wheel("p" + number, "p" + number, entries, Map.of(), Rereader.IMPOSSIBLE);
                })
                .toList();
        List<Long> sizes = new Assembler(List.of(), Placement.AS_IS)
                .assemble(wheels, List.of())
                .map(each -> each.subject().tree().root().descendants().stream()
                        .filter(Node::isFile)
                        .count())
                .distinct()
                .toList();
        assertEquals(List.of(3L), sizes);
    }

    private static Entry scanned(String path, Elf elf) {
        try {
            return FuzzTargets.FILES.scan(PosixPath.clean(path), Cursor.over(Bytes.of(elf.bytes())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void libraryThatTwoProjectsInstallDifferentlyProvesNothing() {
        Elf library = Elf.library("libb.so")
                .bundles(Gpu.bundle("gfx90a"))
                .defines("b")
                .calls("c");
        String user = write(
                0,
                new Tree().file("a/_a.so", Elf.library("_a.so").needs("libb.so").runpath("$ORIGIN/../b")));
        String good = write(1, new Tree().file("b/libb.so", library));
        String copy = write(2, new Tree().file("b/libb.so", library));
        String other = write(3, new Tree().file("b/libb.so", "x"));
        cli.check(user, good, copy).exits(0);
        cli.check(user, good, other).exits(1).says(good, other, "both install");
        cli.check(user, other, good).exits(1).says("both install");
        cli.check(user, "--with", good, "--with", other).exits(1).says("both install");
        String rebuilt = cli.write(
                "p1-1-cp313-cp313-linux_x86_64.whl",
                new Tree().file("b/libb.so", library.mentions("3.13")).zip());
        cli.check(user, good, rebuilt).exits(0);
    }

    @Test
    void releaseFileOfAnotherWheelLimitsTheRuntime() {
        String host = write(
                0,
                new Tree()
                        .file(
                                "sdk/lib/libamdhip64.so.6",
                                Elf.library("libamdhip64.so.6")
                                        .needs("libamd_comgr.so.2")
                                        .runpath("$ORIGIN"))
                        .file("sdk/lib/libamd_comgr.so.2", Elf.library("libamd_comgr.so.2"))
                        .file(
                                "sdk/lib/libk.so",
                                Elf.hip("gfx11-generic")
                                        .needs("libamdhip64.so.6")
                                        .runpath("$ORIGIN")));
        String release = write(1, new Tree().file("sdk/.info/version", "6.1.2\n"));
        cli.check(host, "--expect", "gfx1100").exits(0);
        cli.check(host, release, "--expect", "gfx1100").exits(2).says("HIP 6.1.2");
    }

    @Test
    void filesForOtherTargetsInAnotherWheelMakeAGroup() {
        String first = write(0, new Tree().file("p/gfx90a/lib/libk.so", Elf.hip("gfx90a")));
        String second = write(1, new Tree().file("p/gfx942/lib/libk.so", Elf.hip("gfx942")));
        cli.check(first, second, "--expect", "gfx1100").exits(2).says("/p/*/lib/libk.so");
    }

    @Test
    void oneValueMayNameSeveralSystemLibraries() {
        String wheel = write(0, new Tree().file("a/_a.so", Elf.library("_a.so").needs("libx.so", "liby.so")));
        cli.check(wheel, "--system-lib", "libx.so").exits(2);
        cli.check(wheel, "--config", cli.write("options", "system-lib = libx.so liby.so\n"))
                .exits(0);
    }

    private String write(int number, Tree wheel) {
        return cli.write("p" + number + "-1-py3-none-linux_x86_64.whl", wheel.zip());
    }

    /** Every wheel of --with is in the tree, so that is what leaving some out must not differ from. */
    @Test
    void eachWheelIsJudgedAsIfAllOthersWereInItsTree() {
        Set<String> seen = new TreeSet<>();
        for (int seed = 0; seed < Integer.getInteger("seeds", 25); seed++) {
            Random random = new Random(seed);
            List<String> wheels = IntStream.range(0, WHEELS)
                    .mapToObj(number -> write(number, wheel(number, random).file("p1/lib/README" + number, "")))
                    .toList();
            List<String> options = pick(
                    random,
                    List.of(
                            List.of("--format", "json"),
                            List.of("--format", "json", "--at", "/site"),
                            List.of("--format", "json", "--at", "/site", "--library-path", "/site/p1/lib")));
            List<SubjectReport> together = subjects(Stream.concat(wheels.stream(), options.stream()));
            for (String wheel : wheels) {
                List<String> arguments = new ArrayList<>(List.of(wheel));
                wheels.stream()
                        .filter(other -> !other.equals(wheel))
                        .forEach(other -> arguments.addAll(List.of("--with", other)));
                SubjectReport alone = subjects(Stream.concat(arguments.stream(), options.stream()))
                        .get(0);
                SubjectReport among = together.get(wheels.indexOf(wheel));
                if (!alone.complete()) {
                    // A clash casts doubt on every miss of its name, even one that it has no bearing on.
                    continue;
                }
                assertEquals(findings(alone), findings(among), "seed " + seed + ", " + wheel);
                assertEquals(alone.closure(), among.closure(), "seed " + seed + ", " + wheel);
                // Among others, a wheel without kernels may be a bystander, which gets no verdict.
                if (!among.built().isEmpty()) {
                    assertEquals(alone.verdicts(), among.verdicts(), "seed " + seed + ", " + wheel);
                }
                among.triaged().findings().forEach(finding -> seen.add(finding.rule()));
            }
        }
        assertTrue(seen.containsAll(Set.of("library-not-found", "plugin-needs-host", "rpath-dead-entry")), "" + seen);
    }

    private static List<String> findings(SubjectReport subject) {
        return subject.triaged().findings().stream()
                .map(each -> each.rule() + each.places() + each.message())
                .sorted()
                .toList();
    }

    private List<SubjectReport> subjects(Stream<String> arguments) {
        return cli.run(Stream.concat(Stream.of("check"), arguments).toArray())
                .report()
                .subjects();
    }

    private static Tree wheel(int number, Random random) {
        Tree tree = new Tree().file("p" + number + "/__init__.py", "");
        for (int count = 1 + random.nextInt(2); count > 0; count--) {
            String directory = directory(random.nextInt(5) == 0 ? random.nextInt(WHEELS) : number, random);
            boolean program = random.nextInt(5) == 0;
            String name = program ? "tool" : pick(random, LIBRARIES);
            Elf elf = program ? Elf.program().calls("dlopen") : Elf.library(name);
            if (random.nextInt(4) > 0) {
                elf.needs(pick(random, LIBRARIES));
            }
            String top = "$ORIGIN/" + directory.replaceAll("[^/]+", "..");
            String detour = random.nextInt(4) == 0 ? "p" + random.nextInt(WHEELS) + "/../" : "";
            String path = top + detour + directory(random.nextInt(WHEELS), random) + ":" + top
                    + directory(random.nextInt(WHEELS), random) + (random.nextBoolean() ? ":$ORIGIN" : "");
            elf = random.nextBoolean() ? elf.rpath(path) : elf.runpath(path);
            if (random.nextInt(3) == 0) {
                elf.bundles(Gpu.bundle(pick(random, List.of("gfx90a", "gfx942"))));
            }
            tree.file(directory + name, elf);
        }
        return tree;
    }

    private static String directory(int wheel, Random random) {
        return random.nextInt(8) == 0 ? "" : "p" + wheel + "/lib/";
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
