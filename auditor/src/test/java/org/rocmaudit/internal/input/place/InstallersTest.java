package org.rocmaudit.internal.input.place;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;

/** Files are judged where their installer leaves them. */
class InstallersTest extends CliTest {
    private static final String PLACEHOLDER = "/build/_h_env_placehold";
    private static final Elf HELPER = Elf.library("libhelper.so.1");

    private static Elf tool(String runpath) {
        return Elf.program().needs("libhelper.so.1").runpath(runpath);
    }

    private String wheel(String project, Tree files) {
        return cli.write(project + "-1-cp311-cp311-linux_x86_64.whl", files.zip());
    }

    @ParameterizedTest
    @CsvSource({
        "p-1.data/scripts/tool, $ORIGIN/../../p.libs, p.libs, 2",
        "p-1.data/scripts/tool, $ORIGIN/../lib/python3.11/site-packages/p.libs, p.libs, 0",
        "p-1.data/scripts/tool, $ORIGIN/../lib/python3.12/site-packages/p.libs, p.libs, 2",
        "p-1.data/scripts/tool, $ORIGIN/../lib, p-1.data/data/lib, 0",
        "p-1.data/scripts/tool, $ORIGIN/../data/lib, p-1.data/data/lib, 2",
        "p-1.data/scripts/tool, $ORIGIN, p-1.data/data/bin, 0",
        "p/tool, $ORIGIN/../../.., p-1.data/data/lib, 0",
        "p/tool, $ORIGIN/../../../../lib, p-1.data/data/lib, 0",
        "p/tool, $ORIGIN/../p-1.data/data/lib, p-1.data/data/lib, 2"
    })
    void pipMovesScriptsAndData(String program, String runpath, String directory, int exit) {
        String wheel = wheel(
                "p",
                new Tree()
                        .directory("p-1.data/scripts")
                        .file(program, tool(runpath))
                        .file(directory + "/libhelper.so.1", HELPER));
        cli.check(wheel).exits(exit).says(exit == 0 ? "libhelper" : "/" + program);
        cli.check(wheel, "--at", "/venv/lib/python3.11/site-packages").exits(exit);
    }

    @Test
    void remedyCountsFromWherePipPutsTheProgram() {
        Tree files = new Tree().file("p-1.data/scripts/tool", tool("")).file("p/libhelper.so.1", HELPER);
        cli.check(wheel("p", files)).says("add $ORIGIN/../lib/python3.X/site-packages/p ");
        cli.check(wheel("p", files.file("p-1.data/bogus/x", ""))).exits(1).says("pip would refuse this wheel");
    }

    @Test
    void whatARuntimeDependsOnNeedsNoGpuCode() {
        String drm = conda("drm", "1", "", "", new Tree().file("lib/libhelper.so.1", HELPER));
        Tree rocr = new Tree()
                .file(
                        "lib/libhsa-runtime64.so.1",
                        Elf.library("libhsa-runtime64.so.1").section(".rodata", Gpu.code("gfx1100")));
        cli.check(conda("rocr", "1", "'drm'", "", rocr), drm, "--expect", "gfx1100")
                .exits(0);
        cli.check(conda("rocr", "1", "", "", rocr), drm, "--expect", "gfx1100").exits(2);
        cli.check(conda("a", "1", "'drm','absent'", "", new Tree().file("bin/tool", tool(""))), drm)
                .exits(2);
    }

    @Test
    void wheelsShareTheirPrefix() {
        String user = wheel("p", new Tree().file("p-1.data/scripts/tool", tool("$ORIGIN/../lib")));
        String library = wheel("q", new Tree().file("q-1.data/data/lib/libhelper.so.1", HELPER));
        cli.check(user).exits(2);
        cli.check(user, library).exits(0);
    }

    @Test
    void extractKeepsAWheelsOwnLayout() throws IOException {
        Tree files = new Tree()
                .file("p-1.data/scripts/tool", tool("$ORIGIN/../lib"))
                .file("p-1.data/data/lib/libhelper.so.1", HELPER);
        cli.run("extract", wheel("p", files), "--entry", "p-1.data/scripts/tool", "--to", "out")
                .exits(0);
        assertFalse(Files.exists(cli.path("out/.pip-prefix")));
        try (Stream<Path> written = Files.walk(cli.path("out"))) {
            assertEquals(
                    List.of("p-1.data/data/lib/libhelper.so.1", "p-1.data/scripts/tool"),
                    written.filter(Files::isRegularFile)
                            .map(path -> cli.path("out").relativize(path).toString())
                            .sorted()
                            .toList());
        }
    }

    @Test
    void zipWhoseHeadersDisagreeIsUnreadable() {
        byte[] zip = new Tree().file("libhelper.so.1", HELPER).zip();
        cli.check(zip).exits(0);
        cli.check(Out.patched(zip, 30, 1, 'X')).exits(1).says("libhelper.so.1", "disagrees");
        cli.check(Out.patched(zip, 8, 2, 0)).exits(1).says("disagrees");
    }

    private String conda(String name, String version, String depends, String declared, Tree files) {
        Tree info = new Tree()
                .file(
                        "info/index.json",
                        "{'name':'%s','version':'%s','depends':[%s]}"
                                .formatted(name, version, depends)
                                .replace('\'', '"'))
                .file(
                        "info/paths.json",
                        "{'paths':[{'_path':'%s','prefix_placeholder':'%s'},{'_path':'x'}]}"
                                .formatted(declared, PLACEHOLDER)
                                .replace('\'', '"'));
        cli.write(
                name + ".tar.bz2",
                Packer.BZIP2.pack(new Tree().with("", info).with("", files).tar()));
        return cli.write(
                name + ".conda",
                new Tree()
                        .file("info-a.tar.zst", Packer.ZSTD.pack(info.tar()))
                        .file("pkg-a.tar.zst", Packer.ZSTD.pack(files.tar()))
                        .zip());
    }

    @Test
    void condaRewritesOnlyDeclaredPlaceholders() {
        Tree files = new Tree().file("bin/tool", tool(PLACEHOLDER + "/lib")).file("lib/libhelper.so.1", HELPER);
        assertEquals(
                List.of(),
                cli.check(conda("a", "1", "", "bin/tool", files)).exits(0).rules());
        cli.check("a.tar.bz2").exits(0);
        cli.run("extract", "a.conda", "--entry", "tool", "--to", "out").exits(0);
        cli.check(conda("a", "1", "", "other", files)).exits(2);
    }

    @Test
    void condaReadsHasPrefixOnlyWithoutPathsJson() {
        Tree files = new Tree()
                .file("bin/a tool", tool(PLACEHOLDER + "/lib"))
                .file("lib/libhelper.so.1", HELPER)
                .file("info/index.json", "{}")
                .file(
                        "info/has_prefix",
                        "# a comment here too\n\nbin/script\n" + PLACEHOLDER + " binary \"bin/a tool\"\n");
        cli.check(cli.write("a.tar.bz2", Packer.BZIP2.pack(files.tar()))).exits(0);
        files.file("info/paths.json", "{}");
        cli.check(cli.write("a.tar.bz2", Packer.BZIP2.pack(files.tar()))).exits(2);
    }

    @ParameterizedTest
    @CsvSource({
        "manylinux_2_28, libgcc_s.so.1, GCC_7.0.0, 0",
        "manylinux_2_28, libgcc_s.so.1, GCC_12.0.0, 2",
        "manylinux2014, libz.so.1, ZLIB_1.2.3.4, 0",
        "manylinux2014, libz.so.1, ZLIB_1.2.9, 2",
        "manylinux1, libz.so.1, ZLIB_1.2.0, 2"
    })
    void manylinuxLimitsLibgccAndZlib(String tag, String library, String version, int exit) {
        Tree files = new Tree()
                .file("p/libp.so", Elf.library("libp.so").needs(library).needsVersion(library, version));
        Cli.Run run = cli.check(cli.write("p-1-py3-none-" + tag + "_x86_64.whl", files.zip()))
                .exits(exit);
        assertEquals(exit == 2, run.rules().contains("platform-too-new"));
        assertEquals(Map.of(), run.subject().closure().platform());
    }

    @Test
    void condaPackagesSupplyOneAnotherAlongTheirDependencies() {
        Tree files = new Tree().file("bin/tool", tool("$ORIGIN/../lib"));
        String user = conda("a", "1", "'__glibc >=2.17','helper>=1'", "", files);
        cli.check(user).exits(0).says("libhelper.so.1");
        cli.check(user, conda("helper", "1", "", "", new Tree().file("lib/libhelper.so.1", HELPER)))
                .exits(0);
        cli.check(conda("undeclared", "1", "", "", files), "helper.conda").exits(2);
        cli.check(user, conda("helper", "1", "", "", new Tree().file("lib64/libhelper.so.1", HELPER)))
                .exits(2);
        cli.check(user, "--with", "helper.conda").exits(2);
    }

    private static Tree runtime() {
        return new Tree()
                .file("lib/libamdhip64.so.6", Elf.library("libamdhip64.so.6").runpath("$ORIGIN"))
                .file("lib/libhsa-runtime64.so.1", Elf.library("libhsa-runtime64.so.1"))
                .file("lib/libamd_comgr.so.2", Elf.library("libamd_comgr.so.2"))
                .file("lib/libdemo.so.1", Elf.hip("gfx1100"));
    }

    @Test
    void releasesComeFromCondasRecords() {
        Tree environment = runtime().file(".info/version", "7.0.2\n");
        List.of("hip-runtime-amd", "rocr-runtime", "rocm-comgr")
                .forEach(name -> environment.file("conda-meta/" + name + "-6.4.1-h1_0.json", "{}"));
        cli.run("check", environment).says("ROCm       6.4.1").omits("7.0.2");
        cli.run("check", conda("hip-runtime-amd", "6.4.1", "", "", runtime())).says("ROCm       6.4.1");
    }

    @Test
    void unrelatedBrokenProgramOfAnEnvironmentKeepsItsFaultToItself() {
        Tree environment = runtime()
                .file("conda-meta/krb5-1.22-0.json", "{\"files\": [\"bin/ksu\"]}")
                .file("conda-meta/zlib-1.3-0.json", "{}")
                .file("bin/ksu", Elf.program())
                .mode("bin/ksu", 0644);
        cli.run("check", environment).exits(0).says("warning program-not-executable");
        cli.run("supports", "gfx1100", environment).exits(0);
        environment.file("bin/app", tool("$ORIGIN/../lib").needs("libdemo.so.1"));
        cli.run("supports", "gfx1100", environment).exits(2);
        cli.run("supports", "gfx1100", environment.file("bin/app", Elf.program().needs("libdemo.so.1")))
                .exits(2);
    }

    @Test
    void lib64IsSearchedUnlessTheSystemIsKnownToBeDebian() {
        Tree rpm = new Tree().file("usr/bin/tool", tool("")).file("usr/lib64/libhelper.so.1", HELPER);
        cli.check(rpm.tar(), "--at", "/").exits(0);
        rpm.file("usr/bin/other", tool("").needs("libfrom-another-rpm.so.1"));
        cli.stdin(Packer.GZIP.pack(rpm.tar())).check("layer:-").exits(0);
        cli.check(new Deb("tool")
                        .file("usr/bin/tool", tool("").bytes())
                        .file("usr/lib64/libhelper.so.1", HELPER.bytes()))
                .exits(2);
    }

    @Test
    void refusedImageIsNamedWithItsUnpacker() {
        cli.check(new Out().text("hsqs").align(96).done()).exits(1).says("SquashFS", "unsquashfs");
        cli.check(new Out()
                        .text("#!/usr/bin/env run-singularity\n\0SIF_MAGIC\0")
                        .done())
                .exits(1)
                .says("Apptainer", "apptainer build");
    }
}
