package org.rocmaudit.internal.diff;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.internal.testing.CliTest;

/** A new version of a package that had kernels of its own. */
class KernelsGoneTest extends CliTest {
    @Test
    void aWrapperHasLostThem() {
        Deb wrapper = Deb.clean().library(Elf.library("libdemo.so.1").needs("librocrand.so.1"));
        cli.run("diff", Deb.clean(), wrapper).exits(2).says("its own kernels are gone");
        cli.run("diff", wrapper, wrapper).exits(0).omits("are gone");
    }

    @Test
    void whatCannotBeReadIsNotKnownToBeGone() {
        byte[] cut = Arrays.copyOf(Elf.hip("gfx90a").bytes(), 200);
        cli.run("diff", Deb.clean(), Deb.clean().file(Deb.LIB + "libdemo.so.1", cut))
                .omits("are gone");
    }
}
