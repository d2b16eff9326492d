package org.rocmaudit.internal.place;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.facts.Entry;
import org.rocmaudit.internal.facts.FileFacts;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.place.assemble.Assembler;
import org.rocmaudit.internal.place.assemble.Placement;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.report.json.SubjectReport;
import org.rocmaudit.internal.testing.CliTest;

class WheelsTogetherTest extends CliTest {
    private static final int WHEELS = 7;
    private static final List<String> LIBRARIES = Stream.concat(
                    IntStream.range(0, 9).mapToObj(number -> "lib" + number + ".so"), Stream.of("libamdhip64.so.6"))
            .toList();

    @Test
    void wheelsThatDoNotTouchStayOutOfEachOthersTrees() {
        List<Content> wheels = IntStream.range(0, 50)
                .<Content>mapToObj(number -> new Content.Wheel(
                        "p" + number,
                        "p" + number,
                        List.of(Entry.file("/p" + number + "/data", 1, FileFacts.NONE)),
                        null))
                .toList();
        List<Integer> sizes = new Assembler(List.of(), Placement.AS_IS)
                .assemble(wheels, List.of())
                .map(each -> each.subject().tree().root().descendants())
                .map(nodes -> (int) nodes.stream().filter(Node::isFile).count())
                .distinct()
                .toList();
        assertEquals(List.of(1), sizes);
    }

    /** Every wheel of --with is in the tree, so that is what leaving some out must not differ from. */
    @Test
    void eachWheelIsJudgedAsIfAllOthersWereInItsTree() {
        Set<String> seen = new TreeSet<>();
        for (int seed = 0; seed < Integer.getInteger("seeds", 25); seed++) {
            Random random = new Random(seed);
            List<String> wheels = IntStream.range(0, WHEELS)
                    .mapToObj(number -> cli.write(
                            "p" + number + "-1-py3-none-linux_x86_64.whl",
                            wheel(number, random).zip()))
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
                assertEquals(findings(alone), findings(among), "seed " + seed + ", " + wheel);
                assertEquals(alone.closure(), among.closure(), "seed " + seed + ", " + wheel);
                assertEquals(alone.verdicts(), among.verdicts(), "seed " + seed + ", " + wheel);
                among.triaged().findings().forEach(finding -> seen.add(finding.rule()));
            }
        }
        assertTrue(seen.containsAll(Set.of("library-not-found", "plugin-needs-host", "rpath-dead-entry")), "" + seen);
    }

    private static List<String> findings(SubjectReport subject) {
        return subject.triaged().findings().stream()
                .map(each -> each.rule() + each.places() + each.message())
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
            String path = top + directory(random.nextInt(WHEELS), random) + ":" + top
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
