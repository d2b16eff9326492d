package org.rocmaudit.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Samples;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Installed;
import org.rocmaudit.internal.testing.Programs;
import org.rocmaudit.internal.testing.Suite;

/** What only a real process shows: its environment, its signals and its memory. */
class ProcessIT extends CliTest {
    private final Map<String, String> environment = new HashMap<>();

    @BeforeEach
    void install() throws Exception {
        environment.put("PATH", Installed.fromTarball(work) + "/bin:" + System.getenv("PATH"));
        environment.put("TMPDIR", Files.createDirectory(work.resolve("tmp")).toString());
        environment.put("XDG_CACHE_HOME", work.resolve("cache").toString());
        environment.put("ROCM_AUDIT_JAVA_OPTS", "-Xmx400m");
    }

    private Cli.Run shell(String script) throws Exception {
        return Programs.run(work, environment, "bash", "-c", script);
    }

    @Test
    void aStreamIsAddedToAndNeverReplaced() throws Exception {
        String check = "rocm-audit check -q " + cli.word(Deb.clean()) + " --output json=";
        for (String rest : List.of("/dev/stdout >>log", "/dev/stderr 2>>log", "/dev/fd/7 7>>log", "log >>log")) {
            String log = shell("echo earlier >log; exec 8>>log; " + check + rest + "; echo later >&8; cat log")
                    .exits(0)
                    .out();
            assertTrue(log.startsWith("earlier\n{") && log.endsWith("}\nlater\n"), rest + ": " + log);
        }
    }

    @Test
    void aSecondRunWaitsForTheSiteAndTheShellKeepsItsDirectory() throws Exception {
        Suite.ofRocm().archive(cli, "--output", "json=r.json");
        Path lock = Files.createDirectory(work.resolve("site")).resolve(".rocm-audit.lock");
        String merge = "cd site; rocm-audit merge ../r.json -q --output site=. >/dev/null";
        try (FileChannel held = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            held.lock();
            shell(
                            "(" + merge
                                    + " 2>../said; touch ../ended) >/dev/null 2>&1 & until grep -qs waiting said || [ -e ended ]; do sleep 0.1; done; test ! -e site/index.html")
                    .exits(0);
        }
        shell("until [ -e ended ]; do sleep 0.1; done").exits(0);
        String alone = shell(merge + "; echo $?; ls -AR")
                .says("index.html", "history.json", "librocblas4.html", "gfx90a.html")
                .out();
        String raced = shell("rm -r site; mkdir site; for run in 1 2 3; do (" + merge
                        + "; echo $? >>../exits) & done; wait; sort -u exits; cd site; ls -AR")
                .out();
        assertEquals(alone, raced);
    }

    @Test
    void siteIsWrittenToAMountPoint() throws Exception {
        Programs.require("unshare");
        Suite.ofRocm().archive(cli, "--output", "json=r.json");
        String mounted = "unshare -rm sh -c 'mount -t tmpfs none site && ";
        assumeTrue(
                shell("mkdir site; " + mounted + "true'").exit() == 0,
                "mounting needs a privilege that this user lacks");
        String merge = "rocm-audit merge r.json -q --fail-on none --output site=site";
        shell(mounted + merge + " && " + merge + " && ls site'").exits(0).says("index.html", "history.json");
    }

    @Test
    void reportIsTheSameInAnyLocaleAndTimeZone() throws Exception {
        String deb = cli.word(
                Deb.clean().declares("GFX90A,GFX11-GENERIC").file("usr/lib/\u00e9\u0130.co", Gpu.code("gfx942")));
        Cli.Run plain =
                shell("LC_ALL=C TZ=UTC rocm-audit check " + deb).exits(2).says("\u00e9\u0130.co");
        assertEquals(
                plain,
                shell(
                        "LC_ALL=tr_TR.UTF-8 TZ=Asia/Tokyo ROCM_AUDIT_JAVA_OPTS='-Duser.language=tr -Duser.country=TR' rocm-audit check "
                                + deb));
    }

    @Test
    void startsUnderASmallHeapAndALimitOnAddressSpace() throws Exception {
        shell("ROCM_AUDIT_JAVA_OPTS=-Xmx256m rocm-audit archive --help")
                .exits(0)
                .says("--suite");
        shell("ulimit -v 2000000; ROCM_AUDIT_JAVA_OPTS= rocm-audit check " + cli.word(Deb.clean()))
                .exits(0)
                .says("passed");
    }

    /** A stand-in that aborts as soon as it is called with a state that was laid out for another release. */
    @ParameterizedTest
    @CsvSource({"2.0.99, abort()", "2.0.31, state[50000] = 0"})
    void anIsalThatMayDifferIsLeftUnused(String release, String initialisation) throws Exception {
        Programs.require("gcc");
        cli.write(
                "isal.c",
                "#include <stdlib.h>\nvoid isal_inflate_init(char *state) { " + initialisation
                        + "; }\nint isal_inflate(char *state) { abort(); }\n");
        shell("gcc -shared -fPIC isal.c -o libisal.so." + release + " && ln -s libisal.so." + release + " libisal.so.2")
                .exits(0);
        shell("LD_LIBRARY_PATH=$PWD rocm-audit check " + cli.word(Deb.clean().file("noise", Out.noise(1 << 20))))
                .exits(0)
                .says("passed");
    }

    @Test
    void argumentNeedNotBeUtf8() throws Exception {
        shell("mv " + cli.word(Deb.clean()) + " $'caf\\351.deb' && rocm-audit check caf*.deb")
                .exits(0)
                .says("passed");
    }

    @Test
    void fullDiskAndClosedPipe() throws Exception {
        String deb = cli.word(Deb.clean());
        shell("rocm-audit check " + deb + " > /dev/full")
                .exits(1)
                .says("cannot write to standard output: No space left");
        shell("rocm-audit check " + deb + " --output json=/dev/full")
                .exits(1)
                .says("cannot write /dev/full: No space left", "passed");
        assertEquals(
                "",
                shell("rocm-audit check " + deb + " --output json=r.json | true")
                        .err());
        assertEquals(
                1,
                Report.parse("r.json", Files.readString(work.resolve("r.json")))
                        .subjects()
                        .size());
        String large = cli.word(Deb.clean()
                .file(
                        "usr/lib/x.so",
                        Elf.library("x").section(".text", new byte[3 << 20]).bytes()));
        shell("ulimit -f 1024; rocm-audit check --limit spool-memory=0 " + large)
                .exits(1)
                .says("cannot write a temporary file");
    }

    @ParameterizedTest
    @ValueSource(strings = {"INT", "KILL"})
    void signalLeavesNothingBehind(String signal) throws Exception {
        byte[] tar = Packer.GZIP.pack(new Tree()
                .file("x.so", Elf.library("x").section(".text", Out.noise(3 << 20)))
                .tar());
        cli.write("half", Arrays.copyOf(tar, tar.length / 2));
        cli.write("r.json", "the old report");
        // The input stays open, so the run is caught with its spool on disk.
        shell(
                        "set -m; mkfifo in; env --default-signal=INT rocm-audit check - --limit spool-memory=0 --output json=r.json < in & exec 3> in; cat half >&3; "
                                + "until ls -l /proc/$!/fd | grep -q 'rocm-audit.*tmp.*deleted'; do sleep 0.1; done; kill -"
                                + signal + " $!; wait $!")
                .exits(signal.equals("INT") ? 130 : 137);
        assertEquals("the old report", Programs.sh(work, "cat r.json; ls -A tmp; ls -A | grep partial || true"));
    }

    @Test
    void twoRunsShareACache() throws Exception {
        String image = cli.word(new Oci().layer("COPY", new Tree().file("a.so", Samples.of("mixed.so"))));
        String run = "rocm-audit check " + image;
        // Whether a .verified marker is written depends on the age of the image, so it is not counted.
        shell(
                        run + " > a & " + run + " > b; wait; " + run
                                + " > c; cmp a b && cmp a c && echo entries: $(ls -A cache/rocm-audit | grep -cv verified); cat c")
                .exits(0)
                .says("entries: 1\n", "gfx90a gfx1100");
    }

    /** The limits are the standard ones, and the heap is capped. */
    @Test
    void bombsAndLyingSizesAreRefusedByName() throws Exception {
        byte[] bundle = Gpu.bundle("gfx90a");
        byte[] header = new Tree().file("x", "").tar();
        byte[] zeros = Packer.ZSTD.pack(new byte[64 << 20]);
        Out expansion = new Out().raw(Packer.ZSTD.pack(Arrays.copyOf(header, 1536)));
        IntStream.range(0, 400).forEach(i -> expansion.raw(zeros));
        Out headers = new Out();
        IntStream.range(0, 10_000).forEach(i -> headers.raw(Arrays.copyOf(header, 512)));
        Out entries = new Out();
        byte[] block = Packer.ZSTD.pack(headers.done());
        IntStream.range(0, 500).forEach(i -> entries.raw(block));
        Map<String, byte[]> bombs = Map.of(
                "expansion", expansion.done(),
                "entries", entries.done(),
                "bundle-entries", Out.patched(bundle, 24, 8, -1),
                "name-length", Out.patched(bundle, 48, 8, 1L << 31),
                "file-size", Out.patched(Gpu.compressed(bundle, 3, Packer.ZSTD), 16, 8, 1L << 50),
                "decoder-window", Out.patched(Packer.ZSTD.pack(header), 5, 1, 0xa8),
                "table-size", Out.patched(Samples.of("plain.so"), 64 + 56 * 5 + 32, 8, 1L << 31));
        for (Map.Entry<String, byte[]> bomb : bombs.entrySet()) {
            shell("rocm-audit check " + cli.word(bomb.getValue()))
                    .exits(1)
                    .says("past the limit " + bomb.getKey() + "=");
        }
    }
}
