package org.rocmaudit.internal.testing;

import java.util.Map;
import java.util.TreeMap;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;

/** Builds a small system with ROCm 7.1 in /opt/rocm, and a Python environment in /srv/venv. */
public final class Venv {
    public static final String SITE = "srv/venv/lib/python3.12/site-packages/";
    public static final String TAG = ".cpython-312-x86_64-linux-gnu.so";

    private final Tree files = new Tree()
            .file("etc/os-release", "ID=test\n")
            .file("usr/lib/libc.so.6", Elf.library("libc.so.6").definesVersion("GLIBC_2.36"))
            .file("opt/rocm/.info/version", "7.1.0\n")
            .with("opt/rocm/lib/", runtime())
            .file("opt/rocm/lib/librocrand.so.1", kernels("librocrand.so.1"));

    public static Tree runtime() {
        return new Tree()
                .file("libamdhip64.so.7", Elf.library("libamdhip64.so.7").runpath("$ORIGIN"))
                .file("libamd_comgr.so.3", Elf.library("libamd_comgr.so.3"));
    }

    /** A library with kernels for gfx1100, which finds the system's HIP. */
    public static Elf kernels(String soname) {
        return Elf.library(soname)
                .bundles(Gpu.bundle("gfx1100"))
                .needs("libamdhip64.so.7")
                .runpath("/opt/rocm/lib");
    }

    public static Elf module(String name) {
        return Elf.library(name + TAG).defines("PyInit_" + name);
    }

    /** The files and the RECORD of a distribution such as "torch-2.8.0", as they lie in site-packages or in a wheel. */
    public static Tree distribution(String nameAndVersion, Map<String, Elf> binaries) {
        Tree tree = new Tree();
        StringBuilder record = new StringBuilder();
        new TreeMap<>(binaries).forEach((path, binary) -> {
            tree.file(path, binary);
            record.append(path).append(",sha256=x,1\r\n");
        });
        return tree.file(nameAndVersion + ".dist-info/RECORD", record.toString())
                .file(nameAndVersion + ".dist-info/WHEEL", "Wheel-Version: 1.0\n");
    }

    public Venv install(String nameAndVersion, Map<String, Elf> binaries) {
        files.with(SITE, distribution(nameAndVersion, binaries));
        return this;
    }

    public Venv amdTorch() {
        return install("torch-2.8.0+rocm7.1", Map.of("torch/lib/libtorch_hip.so", kernels("libtorch_hip.so")));
    }

    public Venv cpuTorch() {
        return install("torch-2.8.0", Map.of("torch/lib/libtorch_cpu.so", Elf.library("libtorch_cpu.so")));
    }

    public Tree files() {
        return files;
    }

    public Oci image() {
        return new Oci().layer("COPY", files);
    }
}
