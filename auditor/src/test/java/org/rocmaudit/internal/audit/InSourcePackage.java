package org.rocmaudit.internal.audit;

import org.junit.jupiter.api.BeforeEach;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

/** Works in a source package, with a stand-in for rocm-target-arch. */
abstract class InSourcePackage extends CliTest {
    static final String ASKS = "XB-" + Deb.FIELD + ": ${rocm:GPU-Architecture}\n";

    @BeforeEach
    void installStandIn() throws Exception {
        cli.write("bin/rocm-target-arch", """
                #!/bin/sh
                test -f debian/changelog || exit 3
                case "$*" in
                    '') printf %s "${ROCM_TARGET_ARCH_FIXED:-gfx90a gfx942 gfx1100}" ;;
                    --reduce) printf 'gfx90a gfx1100' ;;
                    '--dist next') printf gfx1201 ;;
                    '--dist next-proposed') echo 'WARNING: no data' >&2; printf gfx90a ;;
                *) exit 2 ;;
                esac
                """);
        Programs.sh(work, "chmod +x bin/rocm-target-arch");
        cli.env("PATH", work + "/bin");
        source("pkg-rocm-tools", ASKS, "LIST = $(shell rocm-target-arch --sep ';')");
    }

    void source(String buildDepends, String field, String rules) {
        cli.write("debian/changelog", "demo (1:1.0-1) unstable; urgency=low\n");
        cli.write(
                "debian/control",
                "Source: demo\nBuild-Depends: debhelper,\n# Targets.\n " + buildDepends + "\n\nPackage: libdemo1\n"
                        + field + "\nPackage: demo-doc\n");
        cli.write("debian/rules", rules + "\n");
    }

    static Deb built(Deb deb) {
        return deb.field("Source", "demo").field("Version", "1:1.0-1");
    }

    static Deb withoutHip() {
        return built(Deb.clean().library(Elf.library("libdemo.so.1")).declares(null));
    }
}
