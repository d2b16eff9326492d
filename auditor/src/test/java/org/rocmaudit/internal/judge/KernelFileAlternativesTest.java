package org.rocmaudit.internal.judge;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.fixtures.CodeObject;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.CliTest;

/** Which kernel files answer for one another. */
class KernelFileAlternativesTest extends CliTest {
    private static byte[] code(String target, String kernel) {
        return CodeObject.of(target, kernel).bytes();
    }

    private void answers(Tree tree, String gpu, int exit) {
        cli.check(tree, "--expect", gpu).exits(exit);
        cli.run("supports", gpu, tree).exits(exit);
    }

    @ParameterizedTest
    @CsvSource({
        "k_mi200.hsaco, k_navi31.hsaco, fft, 0",
        "k_gfx90a_3f2a.hsaco, k_gfx1100_91bc.hsaco, fft, 0",
        "mi200/k.hsaco, navi31/k.hsaco, fft, 0",
        "k_mi200.hsaco, k_navi31.hsaco, sort, 2",
        "fft/k.hsaco, sort/k.hsaco, fft, 2",
        "fft.hsaco, sort.hsaco, fft, 2",
        "fft_v1.hsaco, sort_v2.hsaco, fft, 2",
        "add_gfx90a.hsaco, mul_gfx1100.hsaco, fft, 2",
        "one/share/k.hsaco, other/share/k.hsaco, fft, 2"
    })
    void theSameKernelsMakeAlternatives(String first, String second, String kernel, int exit) {
        Tree tree = new Tree().file(first, code("gfx90a", "fft")).file(second, code("gfx1100", kernel));
        answers(tree, "gfx1100", exit);
        answers(tree, "gfx942", 2);
    }

    @Test
    void groupsWithOnePatternStayApart() {
        Tree tree = new Tree()
                .file("1.co", code("gfx90a", "fft"))
                .file("2.co", code("gfx1100", "fft"))
                .file("3.co", code("gfx90a", "sort"))
                .file("4.co", code("gfx942", "sort"));
        answers(tree, "gfx90a", 0);
        answers(tree, "gfx1100", 2);
    }

    @Test
    void filesThatShareATargetAreNoAlternatives() {
        Tree tree = new Tree()
                .file("a.co", code("gfx90a", "fft"))
                .file("b.co", code("gfx90a", "fft"))
                .file("c.co", code("gfx1100", "fft"));
        answers(tree, "gfx1100", 2);
    }

    @Test
    void aLinkToNothingFailsTheGpuThatItIsFor() {
        Tree tree = new Tree()
                .file("gfx90a/a.hsaco", code("gfx90a", "fft"))
                .file("gfx1100/a.hsaco", code("gfx1100", "fft"))
                .link("sites/example.co", "/srv/example.co");
        answers(tree, "gfx1100", 0);
        tree.link("gfx1100/b.hsaco", "/build/b.hsaco");
        answers(tree, "gfx1100", 2);
        cli.check(tree).exits(2).says("dangling-symlink");
        cli.run("supports", "gfx90a", tree).exits(0);
        cli.run("supports", "gfx90a", tree.link("c.hsaco", "/build/c.hsaco")).exits(2);
    }
}
