package org.rocmaudit.internal.check;

import java.util.List;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Oci;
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

    private static Tree withHips(boolean oneIsALink) {
        Tree tree = new Tree()
                .file(
                        "app",
                        Elf.program()
                                .needs("libamdhip64.so.6", "libamdhip64.so.7")
                                .runpath("$ORIGIN"))
                .file("libamd_comgr.so.3", Elf.library("libamd_comgr.so.3"))
                .file("libamdhip64.so.7", Elf.library("libamdhip64.so.7").runpath("$ORIGIN"));
        return oneIsALink
                ? tree.link("libamdhip64.so.6", "libamdhip64.so.7")
                : tree.file("libamdhip64.so.6", Elf.library("libamdhip64.so.6").runpath("$ORIGIN"));
    }

    private static Tree withRocr(String rocr) {
        return new Tree()
                .file(
                        "app",
                        Elf.program()
                                .needs("libamdhip64.so.6", "libhsa-runtime64.so.1")
                                .runpath("$ORIGIN:$ORIGIN/hip"))
                .file(
                        "hip/libamdhip64.so.6.4.60403",
                        Elf.library("libamdhip64.so.6").runpath("$ORIGIN"))
                .link("hip/libamdhip64.so.6", "libamdhip64.so.6.4.60403")
                .file("hip/libamd_comgr.so.3", Elf.library("libamd_comgr.so.3"))
                .file(rocr, Elf.library("libhsa-runtime64.so.1"))
                .link("libhsa-runtime64.so.1", rocr);
    }

    private static Oci withPrefix() {
        return new Oci()
                .layer(
                        "COPY",
                        new Tree().file("opt/rocm/lib/libhsa-runtime64.so.1", Elf.library("libhsa-runtime64.so.1")));
    }

    private static byte[] wheelNeeding(String library) {
        return new Tree()
                .file("p-1.dist-info/WHEEL", "Tag: py3-none-manylinux_2_28_x86_64\n")
                .file("p/libx.so", Elf.library("libx.so").needs(library, "ld-linux-x86-64.so.2"))
                .zip();
    }

    static List<RuleCases.Case> all() {
        Tree modern = library(
                Elf.library("libx.so").needsVersion("libc.so.6", "GLIBC_2.34").bytes());
        byte[] sound = Elf.library("libx.so").bytes();
        Tree miopen = new Tree()
                .file(
                        "opt/rocm/lib/libMIOpen.so.1",
                        Elf.library("libMIOpen.so.1").mentions("rocrand/rocrand_xorwow.h"));

        return List.of(
                RuleCases.of(
                        "wheel-library-outside-policy /p/libx.so: needs libnuma.so.1, which manylinux does not let it leave to the system",
                        wheelNeeding("libnuma.so.1"),
                        wheelNeeding("libz.so.1")),
                RuleCases.of(
                        "cannot-start its command /app does not exist",
                        new Oci()
                                .layer("COPY", new Tree().file("other", Elf.program()))
                                .setting("Cmd", "['/app']"),
                        new Oci()
                                .layer("COPY", new Tree().file("app", Elf.program()))
                                .setting("Cmd", "['/app']")),
                RuleCases.of(
                        "opened-file-missing /opt/rocm/lib/libMIOpen.so.1: needs rocrand/rocrand_xorwow.h at run time, which is not there",
                        new Oci().layer("COPY", miopen),
                        new Oci()
                                .layer("COPY", miopen)
                                .layer("RUN", new Tree().file("opt/rocm/include/rocrand/rocrand_xorwow.h", ""))),
                RuleCases.of(
                        "symbol-undefined /lib/libx.so: needs the symbol hsa_new@ROCR_1, which /lib/libhsa-runtime64.so.1 lacks",
                        besideRocr("hsa_old"),
                        besideRocr("hsa_new")),
                RuleCases.of(
                        "binary-unloadable /libx.so: its ELF version is not 1",
                        library(Out.patched(sound, 20, 4, 2)),
                        library(sound)),
                RuleCases.of(
                        "program-not-executable /bin/app: is a program, but has no execute bit",
                        new Tree().file("bin/app", Elf.program()).mode("bin/app", 0644),
                        library(sound).mode("libx.so", 0644)),
                RuleCases.of(
                        "platform-too-new /libx.so: needs GLIBC_2.34, but --max-glibc allows GLIBC_2.4",
                        List.of(modern, "--max-glibc", "2.4"),
                        List.of(modern, "--max-glibc", "2.34")),
                RuleCases.of(
                        "runtime-conflict /app: loads HIP more than once: /libamdhip64.so.6 and /libamdhip64.so.7",
                        withHips(false),
                        withHips(true)),
                RuleCases.of(
                        "rocm-releases-mixed /app: loads /hip/libamdhip64.so.6.4.60403 of ROCm 6.4.3 with /libhsa-runtime64.so.1.12.60002 of ROCm 6.0.2",
                        withRocr("libhsa-runtime64.so.1.12.60002"),
                        withRocr("libhsa-runtime64.so.1.15.60400")),
                RuleCases.of(
                        "prefix-unregistered /opt/rocm/lib: is on no search path, so only programs with a RUNPATH to it find ROCm",
                        withPrefix(),
                        withPrefix().env("LD_LIBRARY_PATH=/opt/rocm/lib")),
                RuleCases.of(
                        "size-over-budget ships more than 2.0 kB",
                        List.of(library(sound).file("data", new byte[2001 - sound.length]), "--max-size", "2kB"),
                        List.of(library(sound).file("data", new byte[2048 - sound.length]), "--max-size", "2KiB")),
                RuleCases.of(
                        "executable-stack /libx.so: asks for an executable stack",
                        library(Elf.library("libx.so").stack(7).bytes()),
                        library(Elf.library("libx.so")
                                .stack(0)
                                .host(183, 64, false)
                                .bytes())));
    }
}
