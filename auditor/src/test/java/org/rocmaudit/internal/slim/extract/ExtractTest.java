package org.rocmaudit.internal.slim.extract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

/** What an extract holds. */
class ExtractTest extends CliTest {
    private static final String TENSILE = "lib/rocblas/library/TensileLibrary_";

    static List<String> filesIn(Path top) throws IOException {
        try (Stream<Path> all = Files.walk(top)) {
            return all.filter(path -> !Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))
                    .map(path -> Names.of(top.relativize(path)))
                    .sorted()
                    .toList();
        }
    }

    private List<String> extracted(Object... arguments) throws IOException {
        Path to = Files.createTempDirectory(work, "out");
        cli.run("extract", "--to", to, List.of(arguments)).exits(0);
        return filesIn(to);
    }

    private static Tree rocblas() {
        Tree tree = new Tree()
                .file(
                        "lib/librocblas.so.4.4",
                        Elf.library("librocblas.so.4")
                                .bundles(Gpu.bundle("gfx90a", "gfx1100"))
                                .mentions("TensileLibrary"))
                .link("lib/librocblas.so.4", "librocblas.so.4.4")
                .link("lib/librocblas.so", "librocblas.so.4.4")
                .file(TENSILE + "HH_fallback.dat", Gpu.tensilePart())
                .file(TENSILE + "DD_fallback.dat", Gpu.tensilePart())
                .file(TENSILE + "DD_fallback_gfx90a.hsaco", Gpu.code("gfx90a"))
                .file(
                        TENSILE + "lazy_gfx90a.dat",
                        Gpu.tensileIndex("TensileLibrary_HH_fallback", "TensileLibrary_DD_fallback"))
                .file(TENSILE + "lazy_gfx1100.dat", Gpu.tensileIndex("TensileLibrary_HH_fallback"))
                .file("share/README", "text");
        Stream.of("gfx90a", "gfx1100")
                .forEach(gpu -> tree.file(TENSILE + "HH_fallback_" + gpu + ".hsaco", Gpu.code(gpu)));
        return tree;
    }

    @Test
    void targetKeepsItsOwnKernelFilesAndTheSharedOnesThatItsIndexNames() throws IOException {
        List<String> needed = List.of(
                "lib/librocblas.so",
                "lib/librocblas.so.4",
                "lib/librocblas.so.4.4",
                TENSILE + "HH_fallback.dat",
                TENSILE + "HH_fallback_gfx1100.hsaco",
                TENSILE + "lazy_gfx1100.dat");
        assertEquals(needed, extracted(rocblas(), "--entry", "lib/librocblas.so", "--target", "RX 7900 XTX"));
        assertEquals(
                needed,
                cli.run("closure", "--list", rocblas(), "lib/librocblas.so", "--target", "gfx1100")
                        .out()
                        .lines()
                        .toList());
        assertEquals(
                String.join("\0", needed) + "\0",
                cli.run("closure", "--null", rocblas(), "lib/librocblas.so", "--target", "gfx1100")
                        .out());
        assertEquals(
                Stream.concat(needed.stream(), Stream.of("share/README")).toList(),
                extracted(rocblas(), "--target", "gfx1100"));
        assertTrue(extracted(rocblas(), "--target", "gfx1100", "--keep", "*DD_fallback.dat")
                .contains(TENSILE + "DD_fallback.dat"));
    }

    @Test
    void gpuThatOnlyAWrapperServesIsRefusedAndEachLibraryThatLacksOneIsNamed() {
        Tree tree = rocblas()
                .file(
                        "lib/libhipblas.so.2",
                        Elf.library("libhipblas.so.2").needs("librocblas.so.4").runpath("$ORIGIN"))
                .file("lib/libk.so", Elf.hip("gfx1100"));
        cli.run("extract", tree, "--target", "gfx942", "--to", "out")
                .exits(2)
                .says(
                        "none of the kernels are built for gfx942",
                        "would not work: not built for gfx942: /lib/libk.so, /lib/librocblas.so.4.4");
        cli.run("extract", tree, "--target", "gfx90a", "--to", "out")
                .exits(0)
                .says("note: not built for gfx90a: /lib/libk.so\n");
        cli.run("extract", tree, "--target", "gfx1100", "--to", "whole")
                .exits(0)
                .omits("not built");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx1250", "gfx1250-strict"})
    void strictVariantOfAGpuHasKernelFilesOfItsOwn(String wanted) throws IOException {
        Tree tree = new Tree()
                .file(
                        "lib/librocblas.so.4",
                        Elf.library("librocblas.so.4")
                                .bundles(Gpu.bundle("gfx1250", "gfx1250-strict"))
                                .mentions("TensileLibrary"));
        for (String gpu : List.of("gfx1250", "gfx1250-strict")) {
            tree.file(TENSILE + "lazy_" + gpu + ".dat", Gpu.tensileIndex("TensileLibrary_HH_" + gpu))
                    .file(TENSILE + "HH_" + gpu + ".dat", Gpu.tensilePart())
                    .file(TENSILE + "HH_" + gpu + ".co", Gpu.code(gpu));
        }
        assertEquals(
                List.of(
                        "lib/librocblas.so.4",
                        TENSILE + "HH_" + wanted + ".co",
                        TENSILE + "HH_" + wanted + ".dat",
                        TENSILE + "lazy_" + wanted + ".dat"),
                extracted(tree, "--target", wanted));
    }

    @Test
    void resultOfAPackageIsAsTrueAsThePackage() {
        Deb deb = new Deb("librocblas4").file("usr/share/doc/librocblas4/copyright", new byte[1]);
        Stream.of(
                        "lib/librocblas.so.4.4",
                        TENSILE + "HH_fallback.dat",
                        TENSILE + "HH_fallback_gfx1100.hsaco",
                        TENSILE + "lazy_gfx1100.dat")
                .forEach(path -> deb.file("usr/" + path, rocblas().content(path)));
        deb.library(Elf.hip("gfx1100").needs("libamdhip64.so.6", "libc.so.6"));
        cli.run("extract", deb, "--target", "gfx1100", "--to", "out").exits(0);
        cli.run("supports", "gfx1100", "out").exits(0).says("yes, if this unchecked library");
    }

    @Test
    void kpackArchivesAndKernelImagesGoByTheirTarget() throws IOException {
        Tree tree = new Tree()
                .file(
                        "lib/libdemo.so.1",
                        Elf.library("libdemo.so.1")
                                .split(1)
                                .needs("libaotriton_v2.so.0")
                                .runpath("$ORIGIN"))
                .file(
                        "lib/libaotriton_v2.so.0",
                        Elf.library("libaotriton_v2.so.0").mentions("aotriton.images"));
        Stream.of("gfx90a", "gfx942")
                .forEach(gpu -> tree.file(".kpack/demo_" + gpu + ".kpack", Gpu.kpack(gpu, true, "demo#0"))
                        .file("lib/aotriton.images/amd-" + gpu + "/a.aks2", Gpu.aks2(gpu)));
        List<String> expected = List.of(
                ".kpack/demo_gfx942.kpack",
                "lib/aotriton.images/amd-gfx942/a.aks2",
                "lib/libaotriton_v2.so.0",
                "lib/libdemo.so.1");
        assertEquals(expected, extracted(tree, "--entry", "libdemo.so.1", "--target", "gfx942"));
        assertEquals(expected, extracted(tree, "--target", "gfx942"));
    }

    @Test
    void pruneListThatBreaksSomethingIsRefusedByName() throws IOException {
        cli.run("extract", rocblas(), "--without", "*HH_fallback.dat", "--to", "out")
                .exits(2)
                .says("no longer runs on", "removed by --without *HH_fallback.dat");
        assertFalse(Files.exists(cli.path("out")));
        assertFalse(
                extracted(rocblas(), "--without", "*HH_fallback.dat", "--force").contains(TENSILE + "HH_fallback.dat"));
        assertEquals(
                List.of("share/README"),
                extracted(rocblas(), "--without", "librocblas.so.4.4", "--without", "rocblas"));
        Tree hip = new Tree()
                .file(
                        "libamdhip64.so.7",
                        Elf.library("libamdhip64.so.7").runpath("$ORIGIN").mentions("libamd_comgr.so.3"))
                .file("libamd_comgr.so.3", Elf.library("libamd_comgr.so.3"));
        cli.run("extract", hip, "--without", "*comgr*", "--to", "out").exits(2).says("libamd_comgr.so.3 not found");
    }

    private static Tree behindAlternatives() {
        return new Tree()
                .file("etc/os-release", "ID=test")
                .file("etc/ld.so.conf", "/opt/rocm/lib")
                .link("opt/rocm", "/etc/alternatives/rocm")
                .link("etc/alternatives/rocm", "/opt/rocm-7")
                .link("etc/alternatives/app", "/opt/rocm/bin/app")
                .link("usr/bin/app", "/etc/alternatives/app")
                .file("usr/bin/sh", Elf.program())
                .file("opt/rocm-7/bin/run", "#!/usr/bin/sh\n")
                .file(
                        "opt/rocm-7/bin/app",
                        Elf.program().needs("libdrm_amdgpu.so.1").runpath("/opt/rocm/lib"))
                .file("opt/rocm-7/lib/libdrm_amdgpu.so.1.2", Elf.library("libdrm_amdgpu.so.1"))
                .link("opt/rocm-7/lib/libdrm_amdgpu.so.1", "libdrm_amdgpu.so.1.2")
                .file("opt/rocm-7/share/libdrm/amdgpu.ids", "ids");
    }

    @ParameterizedTest
    @ValueSource(strings = {"libdrm_amdgpu.so.1", "amdgpu.ids", "/opt/rocm/share/*", "sh"})
    void pruningALinkADataFileOrAnInterpreterIsRefusedToo(String glob) {
        cli.run("extract", behindAlternatives(), "--entry", "app", "--entry", "run", "--without", glob, "--to", "out")
                .exits(2)
                .says("removed by --without " + glob);
    }

    @Test
    void entryKeepsEveryWayByWhichItWasNamed() throws IOException {
        assertTrue(extracted(behindAlternatives(), "--entry", "app")
                .containsAll(List.of("usr/bin/app", "etc/alternatives/app", "opt/rocm")));
        assertTrue(extracted(behindAlternatives(), "--entry", "/opt/rocm/bin")
                .containsAll(List.of("opt/rocm", "opt/rocm-7/bin/run", "usr/bin/sh")));
    }

    @Test
    void resultThatNeedsLdconfigIsRefusedAndAPrefixThatCannotMoveIsNoted() {
        Tree uncached = behindAlternatives().file("usr/bin/plain", Elf.program().needs("libdrm_amdgpu.so.1"));
        cli.run("extract", uncached, "--entry", "plain", "--to", "out").exits(2).says("only after ldconfig");
        cli.run("extract", uncached, "--entry", "plain", "--prefix", "/opt/rocm", "--to", "out")
                .exits(1)
                .says("is not in --prefix");
        cli.run("extract", behindAlternatives(), "--prefix", "/opt/rocm", "--to", "out")
                .exits(0)
                .says("may not work elsewhere: /opt/rocm-7/bin/app");
    }

    @Test
    void whatWasAskedForHasToExistAndToRun() {
        cli.run("extract", rocblas(), "--without", "nothing*", "--to", "out")
                .exits(1)
                .says("--without nothing* matches nothing");
        cli.run("extract", rocblas(), "--keep", "nothing*", "--to", "out")
                .exits(1)
                .says("--keep nothing* matches nothing");
        cli.run("extract", rocblas(), "--entry", "nothing", "--to", "out").exits(1);
        cli.run("extract", rocblas(), "--prefix", "/opt", "--to", "out")
                .exits(1)
                .says("is not a directory");
        cli.run("extract", rocblas(), "--entry", "lib/librocblas.so", "--target", "gfx942", "--to", "out")
                .exits(2)
                .says("does not run on gfx942");
        cli.run("extract", rocblas().file("lib/libx.so", "\177EL"), "--to", "out")
                .exits(1)
                .says("truncated");
        assertFalse(Files.exists(cli.path("out")));
    }

    @Test
    void scriptBringsItsInterpreterAndLibrariesTheirDataAndTheirPackagesPapers() throws IOException {
        Tree system = new Tree()
                .file("etc/os-release", "ID=test")
                .file(
                        "var/lib/dpkg/status",
                        "Package: python\nStatus: install ok installed\nVersion: 3\nArchitecture: amd64\nDepends: x\n\nPackage: other\nVersion: 1\n")
                .file("var/lib/dpkg/info/python.list", "/usr/bin/python3\n")
                .file("usr/share/doc/shared/copyright", "terms")
                .link("usr/share/doc/python", "shared")
                .file("srv/run", "#!/usr/bin/env -S python3 -u\nprint()\n")
                .file("usr/bin/env", Elf.program())
                .file("usr/bin/unused", Elf.program())
                .file("usr/bin/python3", Elf.program().needs("librocfft.so.0"))
                .file("usr/lib/librocfft.so.0", Elf.library("librocfft.so.0"))
                .file("usr/lib/rocfft/1.0/rocfft_rtc_helper", Elf.program().needs("libdrm_amdgpu.so.1"))
                .file("usr/lib/libdrm_amdgpu.so.1", Elf.library("libdrm_amdgpu.so.1"))
                .file("usr/share/libdrm/amdgpu.ids", "ids");
        cli.run("extract", new Oci().layer("COPY", system), "--entry", "/srv/run", "--to", "out")
                .exits(0);
        assertEquals(
                Words.split(
                        "etc/os-release srv/run usr/bin/env usr/bin/python3 usr/lib/libdrm_amdgpu.so.1 usr/lib/librocfft.so.0 "
                                + "usr/lib/rocfft/1.0/rocfft_rtc_helper usr/share/doc/python usr/share/doc/shared/copyright usr/share/libdrm/amdgpu.ids "
                                + "var/lib/dpkg/status.d/python"),
                filesIn(cli.path("out")));
        assertEquals(
                "Package: python\nStatus: install ok installed\nArchitecture: amd64\nVersion: 3\n",
                Files.readString(cli.path("out/var/lib/dpkg/status.d/python")));
        cli.run(
                        "extract",
                        new Oci().layer("COPY", system.without("usr/bin/python3")),
                        "--entry",
                        "/srv/run",
                        "--to",
                        "other")
                .exits(1)
                .says("is a script for /usr/bin/python3");
    }

    @Test
    void cacheOfTheResultIsTrueForTheRealLoader() throws Exception {
        Programs.require("gcc");
        assumeTrue(Programs.isRoot(), "chroot needs root");
        Programs.sh(work, """
                mkdir -p root/{etc,opt/x,usr/bin}; echo ID=test > root/etc/os-release; echo /opt/x > root/etc/ld.so.conf
                for name in a z2 z10 unused; do echo "int $name(void) { return 0; }" | gcc -shared -xc - -Wl,-soname,lib$name.so.1 -o root/opt/x/lib$name.so.1; done
                echo 'int a(void), z2(void), z10(void); int main(void) { return a() + z2() + z10(); }' | gcc -xc - -xnone root/opt/x/lib{a,z2,z10}.so.1 -o root/usr/bin/app
                cp -L --parents $(ldd /bin/true | grep -o '/[^ ]*') root; /sbin/ldconfig -r root
                """);
        cli.run("extract", "root", "--entry", "app", "--to", "out").exits(0);
        String listed = Programs.sh(work, "chroot out /usr/bin/app; /sbin/ldconfig -p -C out/etc/ld.so.cache");
        assertTrue(listed.contains("/opt/x/libz10.so.1") && !listed.contains("unused"), listed);
        assertEquals(List.of(), cli.check("out").rules());
    }
}
