package org.rocmaudit.internal.check;

import java.util.List;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Tree;

/** The cases of the rules about symbols, headers and what a binary asks of its system. */
final class LoadingCases {

    private LoadingCases() {}

    private static Tree besideRocr(String defined) {
        return new Tree()
                .file(
                        "lib/libx.so",
                        Elf.library("libx.so")
                                .needsVersion("libhsa-runtime64.so.1", "ROCR_1")
                                .calls("hsa_new@ROCR_1")
                                .runpath("$ORIGIN"))
                .file(
                        "lib/libhsa-runtime64.so.1",
                        Elf.library("libhsa-runtime64.so.1").defines(defined + "@@ROCR_1"));
    }

    private static Tree library(byte[] content) {
        return new Tree().file("libx.so", content);
    }

    static List<RuleCases.Case> all() {
        byte[] sound = Elf.library("libx.so").bytes();
        return List.of(
                RuleCases.of(
                        "symbol-undefined /lib/libx.so: needs hsa_new@ROCR_1, which /lib/libhsa-runtime64.so.1 lacks",
                        besideRocr("hsa_old"),
                        besideRocr("hsa_new")),
                RuleCases.of(
                        "binary-unloadable /libx.so: its ELF version is not 1",
                        library(Out.patched(sound, 20, 4, 2)),
                        library(sound)),
                RuleCases.of(
                        "executable-stack /libx.so: asks for an executable stack",
                        library(Elf.library("libx.so").stack(7).bytes()),
                        library(Elf.library("libx.so")
                                .stack(0)
                                .host(183, 64, false)
                                .bytes())));
    }
}
