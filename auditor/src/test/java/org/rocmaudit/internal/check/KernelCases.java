package org.rocmaudit.internal.check;

import java.util.List;
import org.rocmaudit.fixtures.CodeObject;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Tree;

/** The cases of the rules about what is inside code objects. */
final class KernelCases {
    private KernelCases() {}

    private static Tree beside(CodeObject other) {
        return new Tree().file("k.co", CodeObject.bundle(CodeObject.of("gfx90a", "a", "b"), other));
    }

    private static CodeObject sound() {
        return CodeObject.of("gfx1100", "a", "b");
    }

    static List<RuleCases.Case> all() {
        return List.of(
                RuleCases.of(
                        "framework-lacks-rocm /libggml-base.so: ggml is the CPU build",
                        new Tree()
                                .file("libdemo.so.1", Elf.hip("gfx90a"))
                                .file("libggml-base.so", Elf.library("libggml-base.so")),
                        new Tree()
                                .file("libggml-hip.so", Elf.hip("gfx90a"))
                                .file("libggml-base.so", Elf.library("libggml-base.so"))),
                RuleCases.of(
                        "own-kernels-missing has no kernels of its own",
                        List.of(new Deb("libdemo1").library(Elf.library("libdemo.so.1")), "--own-kernels", "libdemo*"),
                        List.of(Deb.clean(), "--own-kernels", "libdemo*")),
                RuleCases.of(
                        "kernel-missing /k.co: lacks 1 kernel on gfx1100",
                        beside(CodeObject.of("gfx1100", "a")),
                        beside(sound())),
                RuleCases.of(
                        "kernels-are-stubs /k.co: every kernel is empty or only traps on gfx1100",
                        beside(sound().empty("a").trapping("b")),
                        beside(sound().empty("a"))),
                RuleCases.of(
                        "gpu-code-unoptimised /k.co: its GPU kernels were compiled without optimisation (-O0)",
                        beside(sound().unoptimised()),
                        beside(sound().unoptimised().withCalls())),
                RuleCases.of(
                        "gpu-debug-info its GPU code carries debug information",
                        beside(sound().withDwarf(1)),
                        beside(sound())));
    }
}
