package org.rocmaudit.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Samples;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Installed;
import org.rocmaudit.internal.testing.Programs;

/** A tiny HIP source package, built by the real dpkg-buildpackage, debhelper and clang-22 through the add-on. */
class DebhelperIT extends CliTest {
    private static Path prefix;

    private Map<String, String> environment;

    /** Once for all tests, since preparing the start-up cache takes longer than a build. */
    @BeforeAll
    static void install(@TempDir Path directory) throws Exception {
        prefix = Installed.fromTarball(directory);
        Programs.sh(directory, "prefix/bin/rocm-audit --prepare-startup");
    }

    private void prepare(String field, String moreRules) throws Exception {
        Programs.require("dpkg-buildpackage", "dh", "clang++-22", "ld.lld-22", "make");

        environment = new HashMap<>(Map.of(
                "PATH",
                work + "/tools:" + prefix + "/bin:" + System.getenv("PATH"),
                "PERL5LIB",
                prefix + "/share/perl5"));
        new Tree()
                .file("clear.hip", Samples.of("src/clear.hip"))
                .file("runtime.h", Samples.of("src/runtime.h"))
                .file(
                        "debian/changelog",
                        "demo (1.0) unstable; urgency=medium\n\n  * Test.\n\n -- Fixture <fixture@example.org>  Fri, 25 Dec 2026 00:00:00 +0000\n")
                .file("debian/libdemo1.install", "libdemo.so.1 usr/lib")
                .file("debian/libwrap1.install", "libwrap.so.1 usr/lib")
                .file("debian/control", """
                        Source: demo
                        Maintainer: Fixture <fixture@example.org>
                        Build-Depends: debhelper-compat (= 13), dh-sequence-rocm-audit
                        Rules-Requires-Root: no

                        Package: libdemo1
                        Architecture: any
                        XB-X-ROCm-GPU-Architecture: %s
                        Description: kernels

                        Package: libwrap1
                        Architecture: any
                        Depends: libdemo1
                        XB-X-ROCm-Built-For: ${rocm:Built-For}
                        Description: wrapper
                        """.formatted(field))
                .file("debian/rules", """
                        #!/usr/bin/make -f
                        COMPILE ?= clang++-22 -x hip -nogpulib -nogpuinc --offload-arch=gfx1100 --offload-arch=gfx90a clear.hip
                        %:
                        \tdh $@
                        override_dh_auto_build:
                        \t$(COMPILE) -fPIC -c -o clear.o
                        \tld.lld-22 --build-id -shared -soname libdemo.so.1 clear.o -o libdemo.so.1
                        \tld.lld-22 -shared -soname libwrap.so.1 libdemo.so.1 -o libwrap.so.1
                        """ + moreRules)
                .writeTo(work.resolve("demo"));
        Programs.sh(work, "chmod +x demo/debian/rules");
    }

    private void installTool(String list) throws Exception {
        cli.write("tools/rocm-target-arch", "#!/bin/sh\necho " + list + "\n");
        Programs.sh(work, "chmod +x tools/*; sed -i '/^Build-Depends/s/$/, pkg-rocm-tools/' demo/debian/control");
    }

    private Cli.Run inTree(String script) throws Exception {
        return Programs.run(work.resolve("demo"), environment, "sh", "-ec", script);
    }

    private Cli.Run build() throws Exception {
        return Programs.run(work.resolve("demo"), environment, "dpkg-buildpackage", "-b", "-d", "-us", "-uc");
    }

    private String field(String name, String field) throws Exception {
        return Programs.sh(work, "dpkg-deb -f " + name + "_*.deb " + field).strip();
    }

    @Test
    void buildFailsWhereItMadeLessThanWasAskedFor() throws Exception {
        prepare("${rocm:GPU-Architecture}", "");
        cli.write("demo/debian/rocm-audit.conf", "expect = gfx90a gfx942 gfx1100\n");
        build().exits(2).says("libdemo.so.1: cannot run on gfx942");
        assertEquals(
                "gfx90a gfx1100",
                Programs.sh(work, "sed -n 's/^X-ROCm-Built-For: //ip' demo/debian/libwrap1/DEBIAN/control")
                        .strip());
        environment.put("COMPILE", "clang++-22 -x c++ /dev/null");
        build().exits(2).says("field-unfilled libdemo1", "field-unfilled libwrap1", "holds no GPU code");
    }

    @Test
    void fieldComesFromTheBinariesAndAWrapperKeepsItsOwn() throws Exception {
        prepare(
                "${rocm:GPU-Architecture}",
                "execute_after_dh_install:\n\techo rocm:Built-For=gfx90a > debian/libwrap1.substvars\n");
        build().exits(0).says("libdemo1 1.0: passed").omits("variable ${rocm:");
        assertEquals("gfx90a gfx1100", field("libdemo1", Deb.FIELD));
        assertEquals("gfx90a", field("libwrap1", "X-ROCm-Built-For"));
        new Cli(work.resolve("demo"))
                .run("check")
                .exits(0)
                .says(
                        "auditing the last build, ../demo_1.0_",
                        "libdemo1-dbgsym 1.0: passed",
                        "field-inherited libwrap1");

        environment.put("COMPILE", "false");
        build().exits(2);
        new Cli(work.resolve("demo")).run("check").exits(1).says("debian/ has changed since");
    }

    @Test
    void falseFieldFailsTheBuildUnlessSkippedOrOverridden() throws Exception {
        prepare("gfx90a gfx942 gfx1100", "");
        inTree("! dh_rocm_audit_check").exits(0).says("run dh_gencontrol first, or pass -Nlibdemo1");
        Programs.run(work.resolve("demo"), environment, "env", "DEB_BUILD_OPTIONS=nocheck", "dh_rocm_audit_check")
                .exits(0);
        // Upstream's option file has no say in the gate.
        cli.write("demo/rocm-audit.conf", "fail-on = none\n");
        build().exits(2).says("error declared-target-missing libdemo1: declares gfx942");
        Programs.run(
                        work.resolve("demo"),
                        environment,
                        "env",
                        "dh_rocm_audit_check",
                        "-Nlibdemo1",
                        "--",
                        "--suppress",
                        "field-without-gpu-code")
                .exits(0)
                .omits("libdemo1 1.0");
        Programs.run(work.resolve("demo"), environment, "env", "dh_rocm_audit_check", "-plibdemo1")
                .says("declares gfx942")
                .omits("libwrap1 1.0");
        environment.put("DEB_BUILD_OPTIONS", "nocheck");
        Programs.run(work.resolve("demo"), environment, "env", "dh_rocm_audit_check")
                .exits(0)
                .omits("libdemo1");
        environment.remove("DEB_BUILD_OPTIONS");
        cli.write("demo/debian/libdemo1.rocm-audit-overrides", "# Soon.\ndeclared-target-missing *gfx942*\n");
        build().exits(0);
        cli.run("archive", ".", "--package", "libdemo1").exits(0).says("1 overridden");
    }

    @Test
    void valuePassedToGencontrolStillWinsAndIsAudited() throws Exception {
        prepare(
                "${rocm:GPU-Architecture}",
                "override_dh_gencontrol:\n\tdh_gencontrol -- -Vrocm:GPU-Architecture=\"gfx1100 gfx90a\"\n");
        build().exits(0).says("(as declared)");
        assertEquals("gfx1100 gfx90a", field("libdemo1", Deb.FIELD));
    }

    @Test
    void theListIsTheOneThatTheBuildAskedFor() throws Exception {
        prepare("${rocm:GPU-Architecture}", """
                ifeq ($(VENDOR),Ubuntu)
                OPTIONS = --dist resolute
                endif
                LIST := $(shell rocm-target-arch $(OPTIONS))
                """);
        installTool("gfx90a gfx1100 ${2:+gfx1201}");
        build().exits(0);
        environment.put("VENDOR", "Ubuntu");
        build().exits(2)
                .says("error expected-target-missing libdemo1", "gfx1201", "rocm-target-arch --dist resolute;")
                .omits("error expected-target-missing libwrap1");
        cli.write(
                "demo/debian/libdemo1.rocm-audit-overrides", "expected-target-missing /usr/lib/libdemo.so.1 gfx1201\n");
        build().exits(0);
        inTree("debian/rules clean; test ! -e debian/.debhelper").exits(0);
    }

    @Test
    void byHandTheFirstStepSetsTheSubstvarsAnew() throws Exception {
        prepare("${rocm:GPU-Architecture}", "");
        build().exits(0);
        inTree("""
                        clang++-22 -x hip -nogpulib -nogpuinc --offload-arch=gfx906 clear.hip -fPIC -c -o clear.o
                        ld.lld-22 -shared -soname libdemo.so.1 clear.o -o debian/libdemo1/usr/lib/libdemo.so.1
                        DEB_BUILD_OPTIONS=nocheck dh_rocm_audit
                        cat debian/*.substvars
                        """)
                .exits(0)
                .says("rocm:GPU-Architecture=gfx906", "rocm:Built-For=gfx906")
                .omits("gfx90a");
        // Rules without dh may call it a second time, for the audit.
        inTree("! dh_rocm_audit").exits(0).says("error declared-target-missing libdemo1");
        inTree("dh_gencontrol; dh_rocm_audit").exits(0).says("libdemo1 1.0: passed");
    }

    @Test
    void theToolStillWorksWhereTheBuildClearsItsEnvironment() throws Exception {
        prepare("${rocm:GPU-Architecture}", """
                execute_before_dh_auto_build:
                \tenv -i PATH="$$PATH" rocm-target-arch $(OPTION)
                """);
        installTool("gfx90a gfx1100 $(test $# = 0 && echo gfx942)");
        inTree("OPTION=--reduce dpkg-buildpackage -b -d -us -uc; rocm-audit check --with installed:/")
                .exits(0);
    }

    @Test
    void theCallsOfAnEarlierBuildDoNotCount() throws Exception {
        prepare("${rocm:GPU-Architecture}", "execute_before_dh_auto_build:\n\trocm-target-arch $(OPTION)\n");
        installTool("${ROCM_TARGET_ARCH_FIXED:-gfx90a gfx1100 $(test $# = 0 && echo gfx942)}");
        inTree("! OPTION=--reduce COMPILE=false debian/rules build; debian/rules binary")
                .exits(2)
                .says("cannot run on gfx942");
        inTree("debian/rules clean; export OPTION=--reduce; debian/rules build; debian/rules binary")
                .exits(0);
        inTree("debian/rules clean; ROCM_TARGET_ARCH_FIXED=gfx90a debian/rules build; debian/rules binary")
                .exits(2)
                .says("cannot run on gfx942");
    }
}
