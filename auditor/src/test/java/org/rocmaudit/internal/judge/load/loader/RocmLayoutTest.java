package org.rocmaudit.internal.judge.load.loader;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

/** A miniature of ROCm 10's tree, made by the real compiler, and the five ways in which people break it. */
class RocmLayoutTest extends CliTest {
    private static final String CORE = "root/opt/rocm/core-10.0";

    private void build(String hipFlags) throws Exception {
        Programs.require("gcc");
        Programs.sh(work, """
                mkdir -p %s/{bin,lib/llvm/lib,lib/rocm_sysdeps/lib} root/etc/alternatives
                ln -s /etc/alternatives/rocm-lib root/opt/rocm/lib
                ln -s /opt/rocm/core-10.0/lib root/etc/alternatives/rocm-lib
                cd %s/lib
                lib() { out=$1; shift
                    echo 'const char *name = "libamd_comgr.so.3";' | gcc -shared -fPIC -xc - -xnone -Wl,--no-as-needed,--disable-new-dtags,-soname,${out##*/} -o $out.0 "$@"
                    ln -s ${out##*/}.0 $out; }
                lib rocm_sysdeps/lib/librocm_sysdeps_z.so.1
                lib llvm/lib/libLLVM.so.22 rocm_sysdeps/lib/librocm_sysdeps_z.so.1
                lib librocprofiler-register.so.0
                lib libunused.so.1
                lib libamd_comgr.so.3 -Wl,-rpath,'$ORIGIN'
                lib libhsa-runtime64.so.1 librocprofiler-register.so.0 -Wl,-rpath,'$ORIGIN'
                lib libamdhip64.so.7 libhsa-runtime64.so.1 librocprofiler-register.so.0 llvm/lib/libLLVM.so.22 %s
                echo 'int main(void) { return 0; }' | gcc -xc - -xnone libamdhip64.so.7 -o ../bin/app \\
                    -Wl,--no-as-needed,--allow-shlib-undefined,-rpath,'$ORIGIN/../lib' libamdhip64.so.7 2>/dev/null
                """.formatted(CORE, CORE, hipFlags));
    }

    private void buildSound() throws Exception {
        build("-Wl,-rpath,'$ORIGIN:$ORIGIN/llvm/lib:$ORIGIN/rocm_sysdeps/lib'");
    }

    @Test
    void soundTreePassesAndItsListedFilesReallyLoad() throws Exception {
        buildSound();
        assertEquals(
                List.of("plugin-needs-host"),
                cli.check("root").exits(0).says("10.0").rules());
        cli.run("closure", "root", "/opt/rocm/lib/libamdhip64.so.7")
                .exits(0)
                .says("[RPATH $ORIGIN/llvm/lib]", "libamd_comgr.so.3 (at run time) =>", "total: 5 libraries");
        cli.write(
                "list",
                cli.run("closure", "--list", CORE, "bin/app")
                        .exits(0)
                        .says("lib/libamd_comgr.so.3.0\n")
                        .omits("libunused")
                        .out());
        Programs.sh(
                work, "mkdir copy; tar -C " + CORE + " -cf - -T list | tar -C copy -xf -; rm -r root; copy/bin/app");
    }

    @Test
    void flattening() throws Exception {
        build("-Wl,-rpath,'$ORIGIN/llvm/lib:$ORIGIN/rocm_sysdeps/lib:$ORIGIN/../lib'");
        Programs.sh(work, "mkdir flat; find " + CORE + " ! -type d -exec cp -a {} flat ';'");
        cli.run("check", "flat")
                .exits(2)
                .says("library-not-found /app: libamdhip64.so.7 not found", "add $ORIGIN to the");
    }

    @Test
    void copyingThePrefixAlone() throws Exception {
        buildSound();
        cli.run("check", "root/opt/rocm", "--at", "/opt/rocm")
                .exits(2)
                .says(
                        "dangling-symlink /opt/rocm/lib: leads nowhere",
                        "/opt/rocm/lib -> /etc/alternatives/rocm-lib; /etc does not exist");
        cli.run("check", "root/opt/rocm").exits(2).says("dangling-symlink /lib: leads nowhere");
    }

    @Test
    void pruningTheProfiler() throws Exception {
        buildSound();
        Cli.Run run = cli.run("check", "root", "--without", "librocprof*")
                .exits(2)
                .says(
                        "librocprofiler-register.so.0 not found",
                        "removed by --without librocprof*",
                        "pruned     2 files, saving");
        assertEquals(
                1, run.out().lines().filter(line -> line.startsWith("error")).count());
        cli.run("closure", "root", "--without", "libunused*").exits(0).says("pruned 2 files");
    }

    @Test
    void extractedPrefixLoadsFromAnotherDirectory() throws Exception {
        buildSound();
        cli.run("extract", "root", "--prefix", "/opt/rocm", "--without", "librocprof*", "--to", "out")
                .exits(2)
                .says("librocprofiler-register.so.0 not found (removed by --without librocprof*)");
        cli.run("extract", "root", "--prefix", "/opt/rocm", "--to", "out").exits(0);
        assertEquals(
                "core-10.0/lib\n",
                Programs.sh(
                        work,
                        "mv out/opt/rocm moved; rm -r root; find moved -xtype l; moved/core-10.0/bin/app; readlink moved/lib"));
        cli.check("moved").exits(0);
    }

    @Test
    void wrongOriginDepth() throws Exception {
        build("-Wl,-rpath,'$ORIGIN:$ORIGIN/../llvm/lib:$ORIGIN/rocm_sysdeps/lib'");
        cli.run("check", "root")
                .exits(2)
                .says(
                        "libLLVM.so.22 not found",
                        "add $ORIGIN/llvm/lib to the RPATH of libamdhip64.so.7.0",
                        "rpath-dead-entry");
    }

    @Test
    void trustingRunpathToBeInherited() throws Exception {
        build("-Wl,--enable-new-dtags,-rpath,'$ORIGIN:$ORIGIN/llvm/lib:$ORIGIN/rocm_sysdeps/lib'");
        cli.run("check", "root")
                .exits(2)
                .says(
                        "librocm_sysdeps_z.so.1 not found",
                        "app -> libamdhip64.so.7 (via RUNPATH) -> libLLVM.so.22",
                        "applies only to the libraries that it links directly",
                        "add $ORIGIN/../../rocm_sysdeps/lib to the");
    }
}
