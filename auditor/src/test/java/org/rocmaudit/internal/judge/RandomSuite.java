package org.rocmaudit.internal.judge;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.internal.testing.Suite;

/** A small random Debian suite with the faults that real ones have. The same seed gives the same suite. */
final class RandomSuite {
    private final Random random;
    private final double faults;
    private final Suite suite = new Suite();
    private final List<String> names = new ArrayList<>();

    /** With one seed, a higher rate of faults gives the same packages with more of them broken. */
    RandomSuite(long seed, double faults) {
        this.random = new Random(seed);
        this.faults = faults;
        for (int i = 0; i < 5; i++) {
            add("libk" + i + "x");
        }
    }

    private boolean fault() {
        return random.nextDouble() < faults;
    }

    private void add(String name) {
        // HIP 5 reads no compressed bundle. rocRAND has kernels, and is in no package of this suite.
        boolean oldHip = fault();
        Elf elf = Elf.library(name + ".so").needs(oldHip && names.isEmpty() ? "libamdhip64.so.5" : "libm.so.6");
        if (fault()) {
            elf.needs("librocrand.so.1");
        }
        Deb deb = new Deb(name).declares(String.join(" ", RandomSystem.GPUS));
        boolean uninstallable = fault();
        boolean hasKernels = names.isEmpty() || random.nextInt(3) > 0;
        if (!names.isEmpty() && (!hasKernels || random.nextBoolean())) {
            String dependency = names.get(random.nextInt(names.size()));
            elf.needs(dependency + ".so");
            deb.field("Depends", dependency + (uninstallable ? ", gone" : ""));
        }
        byte[][] bundles = {bundle(), bundle()};
        boolean lostKernels = fault();
        if (hasKernels && !lostKernels) {
            elf.bundles(bundles);
        }
        suite.with(deb.file(Deb.LIB + name + ".so", elf.bytes()));
        names.add(name);
    }

    private byte[] bundle() {
        Map<String, byte[]> entries = new TreeMap<>(Map.of(Gpu.ID + "gfx906", Gpu.code("gfx906")));
        for (String gpu : RandomSystem.GPUS) {
            byte[] object = Gpu.code(gpu);
            byte[] entry = fault() ? Out.patched(object, object.length - 124, 4, 11) : object;
            if (!fault()) {
                entries.put(Gpu.ID + gpu, entry);
            }
        }
        return Gpu.compressed(Gpu.bundle(entries), 2, Packer.ZSTD);
    }

    Suite suite() {
        return suite;
    }

    List<String> names() {
        return names;
    }
}
