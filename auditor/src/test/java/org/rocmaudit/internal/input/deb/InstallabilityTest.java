package org.rocmaudit.internal.input.deb;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

/** Whether a package can be installed, held against dose-distcheck. */
class InstallabilityTest extends CliTest {
    private static final int NAMES = 14;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("repositories", 40));
    }

    private static String relation(Random random) {
        String name = random.nextInt(6) == 0 ? "virtual" + random.nextInt(3) : "p" + random.nextInt(NAMES + 1);
        List<String> operators = List.of("<<", "<=", "=", ">=", ">>");
        return random.nextInt(4) > 0
                ? name
                : name + " (" + operators.get(random.nextInt(5)) + " " + (1 + random.nextInt(2)) + ")";
    }

    private static String list(int count, String separator, Supplier<String> item) {
        return Stream.generate(item).limit(count).collect(Collectors.joining(separator));
    }

    private static String randomIndex(Random random) {
        StringBuilder index = new StringBuilder("Package: base\nVersion: 1\nArchitecture: amd64\nEssential: yes\n\n");
        for (int name = 0; name < NAMES; name++) {
            for (int version = 1 + random.nextInt(2); version > 0; version--) {
                Map<String, String> fields = new LinkedHashMap<>();
                fields.put("Package", "p" + name);
                fields.put("Version", String.valueOf(version));
                fields.put("Architecture", random.nextBoolean() ? "all" : "amd64");
                fields.put(
                        "Depends",
                        list(
                                random.nextInt(4),
                                ", ",
                                () -> list(1 + random.nextInt(3), " | ", () -> relation(random))));
                fields.put("Breaks", list(random.nextInt(2), ", ", () -> relation(random)));
                fields.put(
                        "Conflicts",
                        random.nextInt(20) == 0 ? "base" : list(random.nextInt(2), ", ", () -> relation(random)));
                fields.put(
                        "Provides",
                        random.nextInt(3) > 0
                                ? ""
                                : "virtual" + random.nextInt(3) + (random.nextBoolean() ? " (= 2)" : ""));
                fields.values().removeIf(String::isEmpty);
                fields.forEach((field, value) -> index.append(field + ": " + value + "\n"));
                index.append('\n');
            }
        }
        return index.toString();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithDose(int seed) throws Exception {
        Programs.require("dose-distcheck");
        String index = randomIndex(new Random(seed));
        cli.write("Packages", index);
        String report = Programs.run(
                        work, Map.of(), "dose-distcheck", "--failures", "--deb-native-arch=amd64", "deb://Packages")
                .out();
        Set<String> expected = Pattern.compile("(?m)^  package: (\\S+)\n  version: (\\S+)")
                .matcher(report)
                .results()
                .map(match -> match.group(1) + " " + match.group(2))
                .collect(Collectors.toCollection(TreeSet::new));

        List<Stanza> packages = ControlParser.parse(index);
        PackageSet set = new PackageSet(packages, List.of(), (all, name) -> false);
        Set<String> found = new TreeSet<>();
        for (Stanza listed : packages) {
            PackageSet.Resolution resolution = set.resolve(listed);
            if (resolution.broken().isEmpty()) {
                resolution
                        .dependencies()
                        .forEach(one ->
                                resolution.dependencies().forEach(other -> assertFalse(set.clash(one, other), index)));
            } else {
                found.add(listed.packageName() + " " + listed.version());
            }
        }
        assertEquals(expected, found, index);
    }

    @Test
    void aChoiceThatHasNoPartInADeadEndIsNotTriedAgain() throws Exception {
        // Trying all 2^60 combinations of the first choices would never end.
        StringBuilder index = new StringBuilder("Package: app\nDepends: ");
        IntStream.range(0, 60).forEach(i -> index.append("a" + i + " | b" + i + ", "));
        index.append("x | y\n\nPackage: x\nDepends: gone\n\nPackage: y\nDepends: z\nBreaks: z\n\nPackage: z\n\n");
        IntStream.range(0, 60).forEach(i -> index.append("Package: a" + i + "\n\nPackage: b" + i + "\n\n"));
        List<Stanza> packages = ControlParser.parse(index.toString());
        PackageSet.Resolution resolution =
                new PackageSet(packages, List.of(), (all, name) -> false).resolve(packages.get(0));
        assertEquals("[x needs gone]", resolution.broken().toString());
    }

    @Test
    void packagesThatAreGivenTogetherMustNotClash() {
        Deb app = Deb.clean().field("Depends", "aa, bb");
        Deb breaker = new Deb("aa").field("Breaks", "bb");
        cli.run("supports", "gfx90a", app, "--with", new Deb("aa"), "--with", new Deb("bb"))
                .exits(0);
        cli.run("supports", "gfx90a", app, "--with", breaker, "--with", new Deb("bb"))
                .exits(2)
                .says("needs bb, but aa breaks bb", "can be installed together");
        cli.run("check", app, "--with", breaker, "--with", new Deb("bb"))
                .exits(2)
                .says("dependency-uninstallable");
    }

    @Test
    void aLibraryThatThePackageBreaksDoesNotAnswerForIt() {
        Deb rocrand = new Deb("librocrand1")
                .file(
                        Deb.LIB + "librocrand.so.1",
                        Elf.library("librocrand.so.1")
                                .bundles(Gpu.bundle("gfx90a"))
                                .bytes());
        Deb wrapper =
                new Deb("libhiprand1").library(Elf.library("libhiprand.so.1").needs("librocrand.so.1"));
        cli.run("supports", "gfx90a", wrapper, "--with", rocrand).exits(0);
        cli.run("supports", "gfx90a", wrapper.field("Breaks", "librocrand1 (<< 99)"), "--with", rocrand)
                .exits(1);
    }
}
