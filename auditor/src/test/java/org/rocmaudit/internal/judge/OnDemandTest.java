package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.input.cache.FileStamp;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.facts.TreeBuilder;
import org.rocmaudit.internal.model.subject.HostSystem;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.FuzzTargets;

/** A directory that is read on demand, or from the cache, gives the answer that reading all of it gives. */
class OnDemandTest extends CliTest {
    private static final int SYSTEMS = Integer.getInteger("systems", 30);
    private static final List<String> CACHE_ALL = List.of("--limit", "cache-from=1");

    /** A tarball is always read whole. */
    @Test
    void directoryAndTarballGiveTheSameReports() {
        Set<Integer> exits = new TreeSet<>();
        for (long seed = 0; seed < SYSTEMS; seed++) {
            RandomSystem system = new RandomSystem(seed * 7919, 0.05);
            Random random = new Random(seed);
            Tree files = withClutter(system, random);
            String kind = List.of("rootfs:", "tree:", "").get(random.nextInt(3));
            String directory = kind + cli.word(files);
            String tarball = kind + cli.write("all" + seed + ".tar", files.tar());
            String entry =
                    system.binaries().get(random.nextInt(system.binaries().size()));
            String gpu = RandomSystem.GPUS.get(random.nextInt(3));
            String user = cli.word(Elf.program()
                    .needs(PosixPath.name(entry), "libamdhip64.so.7")
                    .runpath("/opt/lib"));
            List<String> place = random.nextInt(3) == 0 && kind.equals("tree:") ? List.of("--at", "/usr") : List.of();
            for (List<String> question : List.of(
                    List.of("supports", gpu, "--entry", entry),
                    List.of("supports", gpu, "--entry", PosixPath.parent(entry), "--exclude", "*.hsaco"),
                    List.of("check", "--expect", gpu, "--entry", PosixPath.name(entry), "--max-size", "20K"),
                    List.of("check", "--expect", gpu, user, "--with"))) {
                Cli.Run whole = cli.run(question, tarball, place, "--format", "json");
                Cli.Run onDemand = cli.run(question, directory, place, "--format", "json");
                assertEquals(whole.out().replace(tarball, directory), onDemand.out(), seed + " " + question);
                exits.add(onDemand.exits(whole.exit()).exit());
            }
            assertEquals(
                    cli.run("closure", tarball, entry, place).out(),
                    cli.run("closure", directory, entry, place).out());
            assertEquals(extracted(tarball, entry, place), extracted(directory, entry, place), "system " + seed);
        }
        assertTrue(exits.containsAll(Set.of(0, 2)), exits::toString);
    }

    private static Tree withClutter(RandomSystem system, Random random) {
        Tree files = system.files()
                .file("etc/ld.so.conf", random.nextBoolean() ? "/opt/lib\n" : "")
                .file("home/notes/damaged.so", "\177ELF")
                .file("home/lib/libamdhip64.so.6", Elf.library("libamdhip64.so.6"))
                .link("usr/lib/libk1.so", "../../opt/lib/libk1.so")
                .hardLink("usr/share/conf-again", "etc/ld.so.conf")
                .hardLink("opt/lib/libamd_comgr.so", "opt/lib/libamd_comgr.so.3");
        if (random.nextBoolean()) {
            files.file(
                    "home/more.tar.gz",
                    Packer.GZIP.pack(new Tree()
                            .file("opt/lib/libk2.so", Elf.library("libk2.so").needs("libx.so"))
                            .tar()));
        }
        if (random.nextBoolean()) {
            files.file("usr/lib/libc.so.6", Elf.library("libc.so.6"))
                    .file(
                            "var/lib/dpkg/status",
                            "Package: k\nStatus: install ok installed\nVersion: 1\nX-ROCm-Built-For: gfx90a\n")
                    .file("var/lib/dpkg/info/k.list", String.join("\n", system.binaries()));
        }
        return files;
    }

    /** The exit code, and the changes that --list names. */
    private String extracted(String input, String entry, List<String> place) {
        String to = "out-" + input.replace(':', '-');
        int exit = cli.run("extract", input, place, "--entry", entry, "--to", to + ".tar", "--list", to + ".list")
                .exit();
        return exit == 0 ? assertDoesNotThrow(() -> Files.readString(cli.path(to + ".list"))) : "exit " + exit;
    }

    private static Tree largeSystem() {
        Tree files = new Tree()
                .file("etc/os-release", "")
                .file("usr/bin/app", Elf.program().needs("libk.so.1").interpreter("/usr/lib/ld.so"))
                .file("usr/lib/ld.so", Elf.library("ld.so"))
                .file("usr/lib/libk.so.1", Elf.library("libk.so.1"));
        IntStream.range(0, 200).forEach(number -> files.file("home/user/" + number, "data"));
        return files;
    }

    @Test
    void soundProgramIsJudgedWithoutALookAtTheRest() {
        String root = cli.word(largeSystem());
        List<String> few = List.of("--limit", "entries=50");
        cli.run("check", root, few).exits(1).says("entries");
        cli.run("check", root, few, "--entry", "/usr/bin/app").exits(0);
        cli.run("closure", root, few, "/usr/bin/app").exits(0);
        cli.run("extract", root, few, "--entry", "/usr/bin/app", "--to", "small")
                .exits(0);
    }

    @Test
    void hardLinkIsReadAsItsOwnNameDemands() {
        Tree files = largeSystem()
                .file("backup", "/opt/lib\n")
                .hardLink("etc/ld.so.conf", "backup")
                .file("opt/lib/libm.so.1", Elf.library("libm.so.1"))
                .file("usr/bin/other", Elf.program().needs("libm.so.1").interpreter("/usr/lib/ld.so"));
        assertEquals(List.of("stale-ld-cache"), cli.check(files).rules());
    }

    @Test
    void libraryIsFoundByItsSonameUnderAnyName() {
        Elf user = Elf.program().needs("libk.so.1").calls("hipk");
        Tree context = new Tree().file("lib/librenamed.so", Elf.library("libk.so.1"));
        assertEquals(
                List.of("libk.so.1"),
                cli.check(user, "--with", context).subject().closure().resolved());
    }

    @Test
    void contextWithoutFilesIsRefused() {
        cli.check(Elf.program(), "--with", new Tree().directory("usr/lib"))
                .exits(1)
                .says("the input is empty");
    }

    @Test
    void directoryThatCannotBeListedIsNotTakenForEmpty() throws IOException {
        byte[] program =
                Elf.program().needs("libk.so.1").runpath("$ORIGIN/../lib").bytes();
        TreeBuilder tree = new TreeBuilder(true);
        Origin origin = Origin.subject("tree");
        tree.replace(FuzzTargets.FILES.scan("/bin/app", Cursor.over(Bytes.of(program))), origin);
        for (String closed : List.of("/lib", "/home")) {
            tree.replace(
                    Entry.of(closed, EntryType.DIRECTORY).withFacts(FileFacts.unreadable("permission denied")), origin);
        }
        Subject subject = Subject.of("tree", null, new Surroundings(tree.tree(), SubjectKind.TREE), Set.of());
        Policy policy = new Policy(TargetTable.bundled(), List.of(), null, HostSystem.USUAL, Long.MAX_VALUE);
        Judge judge = new EntryPoints(List.of("/bin/app"), "", policy)
                .narrow(List.of(subject))
                .get(subject);
        assertEquals("[/lib]", judge.audit().unreadable().toString());
    }

    @Test
    void searchThatMeetsALimitEndsTheRun() {
        cli.run("check", cli.word(largeSystem()), "--limit", "entries=50", "--entry", "app")
                .exits(1)
                .says("past the limit entries=50");
    }

    @Test
    void reportNeverReplacesAFileThatWasNotNeeded() throws IOException {
        String root = cli.word(largeSystem());
        cli.run("check", root, "--entry", "/usr/bin/app", "--output", "json=" + root + "/home/user/7")
                .exits(1);
        assertEquals("data", Files.readString(cli.path(root + "/home/user/7")));
    }

    @Test
    void unreadableFileElsewhereExcusesNoFramework() {
        Tree files = new Tree()
                .file(
                        "lib/libggml.so.0",
                        Elf.library("libggml.so.0").needs("libk.so.1").runpath("$ORIGIN"))
                .file(
                        "lib/libk.so.1",
                        Elf.library("libk.so.1").needs("librocblas.so.5").runpath("$ORIGIN"))
                .file("lib/librocblas.so.5", Elf.library("librocblas.so.5").bundles(Gpu.bundle("gfx90a")));
        Cli.Run alone = cli.run("supports", "gfx90a", "--entry", "lib/libggml.so.0", cli.write("a.tar", files.tar()));
        files.file("other/libdamaged.so", "\177ELF");
        assertEquals(
                alone, cli.run("supports", "gfx90a", "--entry", "lib/libggml.so.0", cli.write("a.tar", files.tar())));
    }

    @Test
    void cacheHidesNoChange() throws IOException, InterruptedException {
        byte[] before = Elf.library("libk.so").bundles(Gpu.bundle("gfx90a")).bytes();
        byte[] after = Elf.library("libk.so").bundles(Gpu.bundle("gfx908")).bytes();
        List<Path> tops = new ArrayList<>();
        for (long seed = 0; seed < SYSTEMS; seed++) {
            Tree files = new RandomSystem(seed, 0.05)
                    .files()
                    .file("a/libk.so", before)
                    .file("b/libk.so", after);
            tops.add(cli.path(cli.word(files)));
        }

        // A file that has just changed could change again within the same tick.
        Thread.sleep(2100);
        Random random = new Random(1);
        for (Path top : tops) {
            Cli.Run uncached = cli.check(top, "--no-cache");
            assertEquals(uncached, cli.check(top, CACHE_ALL));
            assertEquals(uncached, cli.check(top, CACHE_ALL));
            change(top, after, random.nextInt(4));
            assertNotEquals(uncached, cli.check(top, CACHE_ALL));
            assertEquals(cli.check(top, "--no-cache"), cli.check(top, CACHE_ALL));
        }
        assertTrue(cli.path("home/.cache/rocm-audit").toFile().list().length > 2 * SYSTEMS);
    }

    /** Gives a/libk.so other content of the same size, and keeps the time that a program can set. */
    private static void change(Path top, byte[] content, int way) throws IOException {
        Path file = top.resolve("a/libk.so");
        FileTime time = Files.getLastModifiedTime(file);
        switch (way) {
            case 0 -> Files.write(file, content, StandardOpenOption.WRITE);
            case 1 -> Files.move(top.resolve("b/libk.so"), file, StandardCopyOption.REPLACE_EXISTING);
            case 2 -> Files.write(Files.createLink(top.resolveSibling(top.getFileName() + ".link"), file), content);
            default -> {
                // No file's own status changes when directories change places.
                Files.move(top.resolve("a"), top.resolve("c"));
                Files.move(top.resolve("b"), top.resolve("a"));
                return;
            }
        }
        Files.setLastModifiedTime(file, time);
    }

    @Test
    void fileThatJustChangedHasNoSettledStamp() throws IOException {
        assertFalse(FileStamp.of(cli.path(cli.write("new", "text"))).isSettled());
    }
}
