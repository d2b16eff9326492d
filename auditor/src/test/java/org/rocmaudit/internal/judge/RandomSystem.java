package org.rocmaudit.internal.judge;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Tree;

/** A small random tree or image with the faults that real ones have. The same seed gives the same system. */
final class RandomSystem {
    static final List<String> GPUS = List.of("gfx90a", "gfx1100", "gfx1101");

    private final Random random;
    private final double faults;
    private final boolean image;
    private final Tree files = new Tree();
    private final List<String> libraries = new ArrayList<>(List.of("libamdhip64.so.7"));
    private final List<String> binaries = new ArrayList<>();

    /** With one seed, a higher rate of faults gives the same files with more of them broken. */
    RandomSystem(long seed, double faults) {
        this.random = new Random(seed);
        this.faults = faults;
        this.image = seed % 2 == 0;
        runtime();
        if (random.nextBoolean()) {
            blas();
        }
        for (int i = random.nextInt(3); i > 0; i--) {
            String name = "libk" + i + ".so";
            add("opt/lib/" + name, user(Elf.library(name)));
            libraries.add(name);
        }
        for (int i = 1 + random.nextInt(2); i > 0; i--) {
            add("opt/bin/app" + i, user(Elf.program()));
        }
        extras();
    }

    private boolean fault() {
        return random.nextDouble() < faults;
    }

    private void add(String path, Elf elf) {
        if (!fault()) {
            files.file(path, elf);
            binaries.add("/" + path);
        }
    }

    private void runtime() {
        files.file("opt/lib/libamd_comgr.so.3", Elf.library("libamd_comgr.so.3"));
        add(
                "opt/lib/libhsa-runtime64.so.1",
                Elf.library("libhsa-runtime64.so.1").definesVersion(fault() ? "ROCR_0" : "ROCR_1"));
        String release = fault() ? "6.2.4" : "7.2.0";
        if (random.nextBoolean()) {
            files.file("opt/.info/version", release);
        }
        add(
                "opt/lib/libamdhip64.so.7",
                Elf.library("libamdhip64.so.7").runpath("$ORIGIN").needsVersion("libhsa-runtime64.so.1", "ROCR_1"));
    }

    private byte[] object(String target) {
        byte[] object = Gpu.code(target);
        return fault() ? Out.patched(object, object.length - 124, 4, 11) : object;
    }

    private byte[] bundle() {
        List<String> targets = random.nextInt(4) == 0 ? List.of("gfx90a", "gfx11-generic") : GPUS;
        Map<String, byte[]> entries = new TreeMap<>(Map.of(Gpu.ID + "gfx906", Gpu.code("gfx906")));
        for (String target : targets) {
            byte[] object = object(target);
            if (!fault()) {
                entries.put(Gpu.ID + target, object);
            }
        }
        return Gpu.bundle(entries);
    }

    private void blas() {
        add(
                "opt/lib/librocblas.so.5",
                Elf.library("librocblas.so.5")
                        .bundles(Gpu.bundle(GPUS.toArray(String[]::new)))
                        .mentions("TensileLibrary"));
        libraries.add("librocblas.so.5");
        boolean directory = !fault();
        for (String gpu : GPUS) {
            byte[] object = object(gpu);
            if (!fault() && directory) {
                files.file("opt/lib/rocblas/library/TensileLibrary_lazy_" + gpu + ".dat", Gpu.tensileIndex())
                        .file("opt/lib/rocblas/library/Kernels.so-000-" + gpu + ".hsaco", object);
            }
        }
    }

    private Elf user(Elf elf) {
        elf.runpath(fault() ? "$ORIGIN/none" : "$ORIGIN/../lib");
        libraries.stream().filter(name -> random.nextInt(3) > 0).forEach(elf::needs);
        int bundles = random.nextInt(3);
        byte[][] code = Stream.generate(this::bundle).limit(bundles).toArray(byte[][]::new);
        if (!fault() && bundles > 0) {
            elf.bundles(code);
        }
        return fault() ? elf.host(183, 64, false) : elf;
    }

    private void extras() {
        for (String gpu : GPUS) {
            if (random.nextInt(4) == 0) {
                add("opt/lib/libv_" + gpu + ".so", Elf.library("libv.so").bundles(Gpu.bundle(gpu)));
            }
            if (random.nextInt(5) == 0) {
                files.file("opt/share/" + random.nextInt(2) + "/k" + GPUS.indexOf(gpu) + ".hsaco", object(gpu));
            }
        }
        if (random.nextInt(3) == 0) {
            add(
                    "opt/plugins/p.so",
                    Elf.library("p.so")
                            .needs(libraries.get(libraries.size() - 1))
                            .bundles(bundle()));
        }
    }

    Object input() {
        return image ? new Oci().layer("COPY", files) : files;
    }

    Tree files() {
        return files;
    }

    List<String> binaries() {
        return binaries;
    }
}
