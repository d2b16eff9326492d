package org.rocmaudit.internal.judge.load.loader;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.slim.closure.ClosureReport;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

/**
 * Random layouts, made by the real linker, must resolve and bind exactly as the real ld.so does for {@code ldd -r}. Run more of them with
 * {@code -Dlayouts=2000}.
 */
class LoaderDifferentialTest extends CliTest {
    private static final List<String> DIRECTORIES = List.of("a", "b", "a/deep", "c/d/e", "b/lib/x86_64-linux-gnu");
    private static final int LIBRARIES = RandomSymbols.LIBRARIES;
    private static final Pattern UNDEFINED =
            Pattern.compile("undefined symbol: (\\w+)(?:, version (\\w+))?\t\\((.*)\\)");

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
        StringBuilder flags = new StringBuilder(" --no-as-needed --allow-shlib-undefined -L stubs " + top + "/base.so");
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
        return flags + " 2>/dev/null";
    }

    private static void link(StringBuilder script, String output, String inputs) {
        script.append("ld " + output + inputs + "\n");
    }

    private String layout() {
        StringBuilder script = new StringBuilder("mkdir -p stubs t/all; as --32 -o empty32.o /dev/null\n");
        DIRECTORIES.forEach(directory -> script.append("mkdir -p t/" + directory + "\n"));
        script.append("ln -s " + any(List.of("a/deep", top + "/c/d/e"))
                + " t/alias; ln -s loop t/loop; ln -s gone t/dangling\n");
        RandomSymbols symbols = new RandomSymbols(random, script);
        link(script, "-shared -o t/base.so", symbols.base());
        for (int i = 0; i < LIBRARIES; i++) {
            link(script, "-shared -soname lib" + i + ".so -o stubs/lib" + i + ".so", symbols.stub(i));
        }
        for (int i = 0; i < LIBRARIES; i++) {
            link(
                    script,
                    "-shared -soname lib" + i + ".so -o t/all/lib" + i + ".so",
                    symbols.library(i) + linkFlags("all", i + 1));
            for (String directory : DIRECTORIES) {
                String path = "t/" + directory + "/lib" + i + ".so";
                String other = PosixPath.fromOrigin(directory, any(DIRECTORIES)).replace("$ORIGIN", ".") + "/lib"
                        + (random.nextInt(6) == 0 ? random.nextInt(LIBRARIES) : i) + ".so";
                int kind = random.nextInt(40);
                if (kind < 14) {
                    link(
                            script,
                            "-shared " + (kind == 0 ? "" : "-soname lib" + i + ".so") + " -o " + path,
                            symbols.library(i) + linkFlags(directory, i + 1));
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
        link(
                script,
                "-pie -e 0 -dynamic-linker /lib64/ld-linux-x86-64.so.2 -o t/" + home + "/app",
                symbols.program() + " -L stubs -l:lib0.so" + linkFlags(home, 0));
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
        // Most layouts get every library somehow, as only then is each symbol's fate certain.
        libraryPath += random.nextInt(3) == 0 ? "" : (libraryPath.isEmpty() ? "" : ":") + top + "/all";
        Cli.Run real = trace(libraryPath, "");

        Tree system = new Tree()
                .file("usr/lib64/ld-linux-x86-64.so.2", Files.readAllBytes(Path.of("/lib64/ld-linux-x86-64.so.2")));
        ClosureReport.Root root = cli.run(
                        "closure",
                        "--format",
                        "json",
                        "--at",
                        top,
                        "--with",
                        "rootfs:" + cli.word(system),
                        "--library-path",
                        libraryPath,
                        "tree:t",
                        "start")
                .json(ClosureReport.class)
                .roots()
                .get(0);
        List<ClosureReport.Library> libraries = root.libraries();
        if (real.exit() != 0) {
            // ld.so gives up at the first file that is no library.
            String fatal = libraries.stream()
                    .flatMap(each -> each.tried().stream())
                    .filter(place -> place.contains("stops the search"))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError(real.out() + real.err()));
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
                .filter(each -> !each.name().startsWith("/"))
                .map(each ->
                        each.name() + " => " + requireNonNullElse(each.place().path(), "not found"))
                .distinct()
                .toList();
        assertEquals(expected, actual);
        Cli.Run bound = trace(libraryPath, "1");
        boolean allFound = expected.stream().noneMatch(line -> line.endsWith("not found"));
        // ld.so may crash on a version of a library that it did not find.
        if (allFound || bound.exit() == 0) {
            compareSymbols(bound.exits(0), root, allFound);
        }
    }

    /** What ldd does; with {@code bind} set, what {@code ldd -r} does. */
    private Cli.Run trace(String libraryPath, String bind) throws Exception {
        return Programs.run(
                work,
                Map.of(
                        "LD_TRACE_LOADED_OBJECTS",
                        "1",
                        "LD_WARN",
                        bind,
                        "LD_BIND_NOW",
                        bind,
                        "LD_LIBRARY_PATH",
                        libraryPath),
                top + "/start");
    }

    /** ldd lists each symbol of a missing version too, for which the missing version stands here. */
    private void compareSymbols(Cli.Run real, ClosureReport.Root root, boolean allFound) throws IOException {
        Set<String> missingVersions = new TreeSet<>();
        for (ClosureReport.Library library : root.libraries()) {
            for (String version : library.missingVersions()) {
                real.says("version `" + version + "' not found");
                missingVersions.add(Path.of(library.neededBy()).toRealPath() + " " + library.name() + " " + version);
            }
        }
        assertEquals(
                Pattern.compile("(?<!weak )version `\\w+' not found")
                        .matcher(real.out() + real.err())
                        .find(),
                !missingVersions.isEmpty());
        Set<String> expected = new TreeSet<>();
        for (Matcher line = UNDEFINED.matcher(real.out() + real.err()); line.find(); ) {
            Path user = Path.of(line.group(3)).toRealPath();
            if (!missingVersions.contains(user + " lib" + line.group(1).charAt(1) + ".so " + line.group(2))) {
                expected.add(user + " " + line.group(1) + " " + line.group(2));
            }
        }
        Set<String> actual = root.faults().undefinedSymbols().stream()
                .map(symbol -> symbol.neededBy() + " " + symbol.name() + " " + symbol.version())
                .collect(Collectors.toCollection(TreeSet::new));
        if (!allFound) {
            expected.retainAll(actual);
        }
        assertEquals(expected, actual);
    }
}
