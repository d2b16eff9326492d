package org.rocmaudit.internal.judge.loader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.io.json.JsonReader;
import org.rocmaudit.internal.report.json.ClosureReport;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

/**
 * Random layouts, made by the real linker, must resolve exactly as the real ld.so resolves them. Run more of them with
 * {@code -Dlayouts=2000}.
 */
class LoaderDifferentialTest extends CliTest {
    private static final List<String> DIRECTORIES = List.of("a", "b", "a/deep", "c/d/e", "b/lib/x86_64-linux-gnu");
    private static final int LIBRARIES = 5;

    private Random random;
    private Path top;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("layouts", 48));
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String entry(String from) {
        String to = any(DIRECTORIES);
        return switch (random.nextInt(12)) {
            case 0 -> top + "/" + to;
            case 1 -> "$ORIGIN";
            case 2 -> "$ORIGIN/..";
            case 3 -> PosixPath.fromOrigin(from, "b").replace("$ORIGIN", "${ORIGIN}") + "/$LIB";
            case 4 -> PosixPath.fromOrigin(from, "alias") + any(List.of("", "/..", "/../deep"));
            case 5 -> PosixPath.fromOrigin(from, any(List.of("loop", "none/../a", "dangling")));
            default -> PosixPath.fromOrigin(from, to);
        };
    }

    private String linkFlags(String directory, int firstNeeded) {
        StringBuilder flags = new StringBuilder(" --no-as-needed --allow-shlib-undefined -L stubs empty.o");
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, LIBRARIES).boxed().toList());
        Collections.shuffle(order, random);
        order.stream()
                .filter(i -> random.nextInt(i >= firstNeeded ? 2 : 12) == 0)
                .forEach(i -> flags.append(" -l:lib" + i + ".so"));
        if (random.nextInt(5) > 0) {
            flags.append(random.nextBoolean() ? " --enable-new-dtags" : " --disable-new-dtags");
            flags.append(" -rpath '"
                    + Stream.generate(() -> entry(directory))
                            .limit(2 + random.nextInt(6))
                            .collect(joining(":")) + "'");
        }
        return flags + " 2>/dev/null\n";
    }

    private String layout() {
        StringBuilder script =
                new StringBuilder("mkdir stubs; as -o empty.o /dev/null; as --32 -o empty32.o /dev/null\n");
        DIRECTORIES.forEach(directory -> script.append("mkdir -p t/" + directory + "\n"));
        script.append("ln -s " + any(List.of("a/deep", top + "/c/d/e"))
                + " t/alias; ln -s loop t/loop; ln -s gone t/dangling\n");
        IntStream.range(0, LIBRARIES)
                .forEach(i -> script.append("ld -shared -soname lib" + i + ".so empty.o -o stubs/lib" + i + ".so\n"));
        for (int i = 0; i < LIBRARIES; i++) {
            for (String directory : DIRECTORIES) {
                String path = "t/" + directory + "/lib" + i + ".so";
                String other = PosixPath.fromOrigin(directory, any(DIRECTORIES)).replace("$ORIGIN", ".") + "/lib"
                        + (random.nextInt(6) == 0 ? random.nextInt(LIBRARIES) : i) + ".so";
                int kind = random.nextInt(40);
                if (kind < 14) {
                    script.append("ld -shared " + (kind == 0 ? "" : "-soname lib" + i + ".so") + " -o " + path
                            + linkFlags(directory, i + 1));
                } else if (kind < 19) {
                    script.append("ln -s " + other + " " + path + "\n");
                } else if (kind == 19) {
                    script.append("ld -m elf_i386 -shared empty32.o -o " + path + "\n");
                } else if (kind == 20 && random.nextInt(3) == 0) {
                    script.append("seq 100 > " + path + "\n");
                }
            }
        }
        String home = any(DIRECTORIES);
        script.append("ld -pie -e 0 -dynamic-linker /lib64/ld-linux-x86-64.so.2 -o t/" + home
                + "/app -L stubs -l:lib0.so" + linkFlags(home, 0));
        return script.append("ln -s " + home + "/app t/start\n").toString();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithTheRealLoader(int seed) throws Exception {
        Programs.require("as", "ld");
        Programs.require(Files.isDirectory(Path.of("/usr/lib/x86_64-linux-gnu")), "needs Debian's ld.so for amd64");
        random = new Random(seed * 7919L);
        top = work.resolve("t");
        Programs.sh(work, layout());
        String libraryPath = random.nextInt(3) == 0 ? top + "/" + any(DIRECTORIES) + ";" + top + "/alias" : "";
        Cli.Run real = Programs.run(
                work, Map.of("LD_TRACE_LOADED_OBJECTS", "1", "LD_LIBRARY_PATH", libraryPath), top + "/start");
        Cli.Run model =
                cli.run("closure", "--format", "json", "--at", top, "--library-path", libraryPath, "tree:t", "start");
        List<ClosureReport.Library> libraries = JsonReader.read(model.out().getBytes(UTF_8), ClosureReport.class)
                .roots()
                .get(0)
                .libraries();
        if (real.exit() != 0) {
            // ld.so gives up at the first file that is no library.
            String fatal = libraries.stream()
                    .flatMap(each -> each.tried().stream())
                    .filter(place -> place.contains("stops the search"))
                    .findFirst()
                    .orElse("none: ");
            real.says(fatal.substring(fatal.indexOf(' ') + 1, fatal.lastIndexOf(": ")) + ": invalid ELF header");
            return;
        }
        List<String> expected = real.out()
                .lines()
                .filter(line -> line.contains("=>"))
                .map(line -> line.strip().replaceAll(" \\(0x.*", ""))
                .distinct()
                .toList();
        List<String> actual = libraries.stream()
                .filter(each ->
                        each.status() == ClosureReport.Status.LOADED || each.status() == ClosureReport.Status.MISSING)
                .map(each ->
                        each.name() + " => " + requireNonNullElse(each.place().path(), "not found"))
                .distinct()
                .toList();
        assertEquals(expected, actual);
    }
}
