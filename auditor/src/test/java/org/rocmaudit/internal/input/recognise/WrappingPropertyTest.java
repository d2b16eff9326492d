package org.rocmaudit.internal.input.recognise;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;

/** However a faulty input is wrapped, it does not pass. */
class WrappingPropertyTest extends CliTest {
    private static final Tree FAULTY_TREE = new Tree()
            .file("lib/liba.so", Elf.library("liba.so").bundles(Gpu.bundle("gfx90a", "gfx1100"), Gpu.bundle("gfx90a")));
    private static final List<Packer> PACKERS =
            List.of(Packer.PLAIN, Packer.GZIP, Packer.XZ, Packer.ZSTD, Packer.BZIP2);

    private final Random random = new Random();
    private final List<String> steps = new ArrayList<>();

    /** What a package, wheel or image carries stays closed, which is allowed where there is other code. */
    private boolean closed;

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private Tree image(Tree files) {
        Oci image = new Oci().layer("COPY", files);
        return any(List.of(image.layout(), image.dockerSave(), image.skopeoDirectory()));
    }

    private Tree holding(byte[] file) {
        return new Tree().file(any(List.of("item", "deep/er/item.bin", "item.tar.gz", "item.zip")), file);
    }

    private Tree wrap(Tree inner) {
        int choice = random.nextInt(closed ? 4 : 7);
        steps.add("step " + choice);
        closed |= choice >= 4;
        return switch (choice) {
            case 0 -> holding(inner.zip());
            case 1 -> holding(any(PACKERS).pack(inner.tar()));
            case 2 -> holding(any(PACKERS).pack(any(PACKERS).pack(inner.zip())));
            case 3 -> new Tree().with("folder/", inner);
            case 4 -> image(inner);
            case 5 ->
                holding(new Deb("carrier")
                        .withData("data.tar", new Tree().with("usr/lib/", inner).tar()));
            default -> holding(inner.file("a.dist-info/WHEEL", "").zip());
        };
    }

    @Test
    void faultyInputNeverPasses() {
        int judged = 0;
        for (int seed = 0; seed < 300; seed++) {
            random.setSeed(seed * 7919L);
            steps.clear();
            closed = false;
            Tree tree = any(List.of(
                    new Tree().with("", FAULTY_TREE),
                    holding(Deb.clean().declares("gfx942").bytes()),
                    image(FAULTY_TREE)));
            for (int depth = random.nextInt(7); depth > 0; depth--) {
                tree = wrap(tree).file("build.log", "text");
            }
            if (!closed && random.nextBoolean()) {
                tree.file("sound.deb", Deb.clean().bytes());
            }
            Cli.Run run =
                    switch (random.nextInt(4)) {
                        case 0 -> cli.check(tree);
                        case 1 -> cli.check(tree.zip());
                        case 2 -> cli.check(any(PACKERS).pack(tree.tar()));
                        default -> cli.stdin(tree.tar()).check("-");
                    };
            assertTrue(run.exit() == 1 || run.exit() == 2, "seed " + seed + " " + steps + run.out() + run.err());
            run.omits("internal error");
            judged += run.exit() == 2 ? 1 : 0;
        }
        assertTrue(judged > 100, "refusing everything would be no proof: " + judged);
    }
}
