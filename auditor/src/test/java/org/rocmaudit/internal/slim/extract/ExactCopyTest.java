package org.rocmaudit.internal.slim.extract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

/** Unpacked with real tools, a random input and its extract differ in exactly the files that --list names. */
class ExactCopyTest extends CliTest {
    private static final List<String> GPUS = List.of("gfx90a", "gfx1030", "gfx1100", "gfx1101");
    private static final String TAR = "tar --xattrs --xattrs-include='*' --numeric-owner ";

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("copies", 4));
    }

    /** rocBLAS with its Tensile files, for all these GPUs. */
    static Tree rocblas() {
        String tensile = "lib/rocblas/library/TensileLibrary_";
        Tree tree = new Tree()
                .file("lib/librocblas.so.4", Elf.library("librocblas.so.4").mentions("TensileLibrary"))
                .file("lib/kernels.co", Gpu.bundle(GPUS.toArray(String[]::new)))
                .file(tensile + "HH_fallback.dat", Gpu.tensilePart());
        for (String gpu : GPUS) {
            tree.file(tensile + "lazy_" + gpu + ".dat", Gpu.tensileIndex("TensileLibrary_HH_fallback"))
                    .file(tensile + "HH_fallback_" + gpu + ".hsaco", Gpu.code(gpu));
        }
        return tree;
    }

    /** A script that adds, deletes and alters files in the current directory. It deletes only what it could have added. */
    private static String randomChanges(Random random) {
        List<String> directories = List.of("lib", "a", "a/b", "a.b", "lib/rocblas", "é x/" + "long".repeat(30));
        StringBuilder script = new StringBuilder();
        for (int i = 0; i < 25; i++) {
            String directory = directories.get(random.nextInt(directories.size()));
            script.append("mkdir -p '%1$s'; f='%1$s/f%2$d'; rm -rf \"$f\"; ".formatted(directory, random.nextInt(4)));
            script.append(
                    switch (random.nextInt(7)) {
                        case 0 -> "ln -s '..//lib/./rocblas/' \"$f\"";
                        case 1 -> "ln -s /no/where \"$f\"";
                        case 2 -> "ln lib/kernels.co \"$f\"";
                        case 3 -> "truncate -s 100K \"$f\"; echo data >> \"$f\"; truncate -s 1M \"$f\"";
                        case 4 -> "mkdir -m 1750 \"$f\"; setfattr -n user.kind -v 0x00ff0a \"$f\"";
                        case 5 -> Programs.isRoot() ? "mknod \"$f\" c 1 300" : "mkfifo \"$f\"";
                        default -> "echo $RANDOM > \"$f\"; setfattr -n user.note -v text \"$f\"";
                    });
            if (Programs.isRoot()) {
                script.append("; chown -h %d:%d \"$f\"".formatted(random.nextInt(3) * 1000, random.nextInt(2)));
            }
            script.append(random.nextBoolean() ? "\n" : "; [ -L \"$f\" ] || chmod 6751 \"$f\"\n");
        }
        return script + "find . -exec touch -h -d @%d.25 {} +".formatted(random.nextInt(1 << 30));
    }

    /** For each path, its metadata, and then after a tab its content. */
    private Map<String, String> snapshot(String directory) throws Exception {
        String listing = Programs.sh(work.resolve(directory), """
                find . -mindepth 1 -printf '%P\\t%y %m %U:%G %T@ %l\\n'
                find . -type f -printf '%P\\t%n names\\n'
                find . -type f -size +99k -printf '%P\\t%S\\n' | awk -F '\\t' '{print $1 "\\t" ($2 < 0.5 ? "sparse" : "dense")}'
                find * -type c -exec stat --printf '%n\\t%t:%T\\n' {} +
                find * -exec getfattr -h -d -m ^user -e hex {} + | awk '/^# file/ {name = substr($0, 9)} /=/ {print name "\\t" $0}'
                find * -type f -exec md5sum {} + | sed -E 's/^(.{32})  (.*)/\\2\\t\\t\\1/'
                """);
        Map<String, String> files = new TreeMap<>();
        listing.lines()
                .map(line -> line.split("\t", 2))
                .forEach(parts -> files.merge("/" + parts[0], parts[1], String::concat));
        return files;
    }

    private void assertDiffersAsListed(String input, String result) throws Exception {
        Map<String, String> expected = snapshot(input);
        Map<String, String> found = snapshot(result);
        List<String> list = Files.readAllLines(work.resolve("list"));
        assertTrue(list.contains("rewritten\t/lib/kernels.co"), list.toString());
        assertEquals(
                6, list.stream().filter(line -> line.startsWith("removed\t")).count(), list.toString());
        for (String line : list) {
            String path = line.substring(line.indexOf('\t') + 1);
            if (line.startsWith("removed\t")) {
                assertNotNull(expected.remove(path), line);
            } else {
                assertNotEquals(expected.get(path), found.get(path), line);
                Stream.of(expected, found)
                        .forEach(files -> files.put(path, files.get(path).replaceFirst("\t.*", "")));
            }
        }
        Set<String> paths = new TreeSet<>(expected.keySet());
        paths.addAll(found.keySet());
        paths.forEach(path -> assertEquals(expected.get(path), found.get(path), result + path));
    }

    private void extract(Random random, Object... arguments) {
        cli.run(
                        "extract",
                        "--thin",
                        "--list",
                        "list",
                        "--target",
                        GPUS.get(random.nextInt(GPUS.size())),
                        List.of(arguments))
                .exits(0);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aTree(int seed) throws Exception {
        Programs.require("getfattr");
        Random random = new Random(seed);
        Programs.sh(rocblas().writeTo(work.resolve("in")), randomChanges(random));
        Programs.sh(work, TAR + "--format=posix --sparse -C in -czf in.tar.gz .");
        for (String input : List.of("in", "in.tar.gz")) {
            extract(random, input, "--to", input + "-directory");
            assertDiffersAsListed("in", input + "-directory");
            extract(random, input, "--to", input + "-out.tar.gz");
            Programs.sh(work, "mkdir " + input + "-tar; " + TAR + "-C " + input + "-tar -xpf " + input + "-out.tar.gz");
            assertDiffersAsListed("in", input + "-tar");
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void anImage(int seed) throws Exception {
        Programs.require("getfattr", "umoci");
        Random random = new Random(seed);
        String unpack = "umoci unpack " + (Programs.isRoot() ? "" : "--rootless ");
        Programs.sh(
                work, "umoci init --layout image; umoci new --image image:in; " + unpack + "--image image:in build");
        Path root = work.resolve("build/rootfs");
        for (int layer = 0; layer < 3; layer++) {
            // A later layer may have its own copy, which must not let the lower one show through.
            if (layer == 0 || random.nextBoolean()) {
                rocblas().writeTo(root);
            }
            Programs.sh(root, randomChanges(random));
            Programs.sh(work, "umoci repack --refresh-bundle --image image:in build");
        }
        Programs.sh(work, unpack + "--image image:in in");
        for (String tag : List.of("flat", "layered")) {
            extract(
                    random,
                    "oci:image:in",
                    tag.equals("flat") ? "--no-cache" : "--keep-layers",
                    "--to",
                    "oci:image:" + tag);
            Programs.sh(work, unpack + "--image image:" + tag + " " + tag);
            assertDiffersAsListed("in/rootfs", tag + "/rootfs");
        }
    }

    @Test
    void sourceDateEpochLimitsTheTimes() throws Exception {
        Programs.sh(work, "mkdir in; touch -d @100 in/old; touch -d @300 in/new");
        cli.env("SOURCE_DATE_EPOCH", "200").run("extract", "in", "--to", "out").exits(0);
        assertEquals("100\n200\n", Programs.sh(work, "stat -c %Y out/old out/new"));
        cli.env("SOURCE_DATE_EPOCH", "today")
                .run("extract", "in", "--to", "x")
                .exits(1)
                .says("seconds since 1970");
    }

    @Test
    void aSystemKeepsWhatItHasInRunAndDev() throws Exception {
        Tree system = new Tree()
                .file("etc/os-release", "ID=x")
                .file("run/app/ready", "")
                .directory("proc");
        cli.run("extract", system, "--to", "out").exits(0);
        assertEquals(List.of("etc/os-release", "run/app/ready"), ExtractTest.filesIn(work.resolve("out")));
        assertTrue(Files.isDirectory(work.resolve("out/proc")));
    }

    @Test
    void whatIsMountedBelowRunIsLeftOut() throws Exception {
        Programs.require("unshare");
        // This is a right that the kernel gives or withholds, and nothing that CI could install.
        assumeTrue(
                Programs.run(work, Map.of(), "unshare", "-rm", "true").exit() == 0,
                "user namespaces may not mount here");
        Programs.sh(work, "mkdir -p é/etc é/run/secrets; touch é/etc/os-release é/run/key é/run/own key");
        cli.write("script", """
                mount -t tmpfs none é/run/secrets && touch é/run/secrets/token && mount --bind key é/run/key &&
                '%s/bin/java' -cp '%s' org.rocmaudit.Main extract é --no-cache --to out
                """.formatted(System.getProperty("java.home"), System.getProperty("java.class.path")));
        Programs.sh(work, "unshare -rm sh script");
        assertEquals(List.of("etc/os-release", "run/own"), ExtractTest.filesIn(work.resolve("out")));
    }

    /** In the tree, /bin/a is /usr/bin/a, and so comes after /opt/b. */
    @Test
    void aHardLinkFollowsItsFileInATarball() throws Exception {
        Programs.require("dpkg-deb");
        cli.write("p/DEBIAN/control", "Package: p\nVersion: 1\nArchitecture: all\nMaintainer: m\nDescription: d\n");
        cli.write("p/bin/a", "text");
        Programs.sh(work, "mkdir p/opt out; ln p/bin/a p/opt/b; chmod 755 p/DEBIAN; dpkg-deb -b p p.deb");
        cli.run("extract", "p.deb", "--to", "p.tar").exits(0);
        assertEquals("text", Programs.sh(work, "tar -C out -xf p.tar && cat out/bin/a"));
    }

    @Test
    void sizePromisesNothingForAFileThatKeepsAnotherName() {
        String shared = "lib/rocblas/library/TensileLibrary_shared_";
        Tree files = rocblas().file(shared + "gfx1030.txt", "x".repeat(5_000_000));
        cli.run("size", files.tar(), "--target", "gfx90a").exits(0).says("7 whole files");
        files.hardLink(shared + "gfx90a.txt", shared + "gfx1030.txt");
        cli.run("size", files.tar(), "--target", "gfx90a").exits(0).says("6 whole files");
    }

    @Test
    void theListMayReplaceNeitherTheInputNorTheResult() {
        String input = cli.word(rocblas().tar());
        cli.run("extract", input, "--to", "out", "--list", input).exits(1).says("would replace an input");
        cli.run("extract", input, "--to", "a.tar", "--list", "a.tar").exits(1).says("must lie outside");
        cli.run("extract", input, "--to", "out", "--list", "absent/list").exits(1);
        assertFalse(Files.exists(work.resolve("out")));
    }
}
