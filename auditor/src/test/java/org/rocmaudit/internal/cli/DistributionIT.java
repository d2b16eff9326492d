package org.rocmaudit.internal.cli;

import static java.util.Objects.requireNonNullElse;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Installed;
import org.rocmaudit.internal.testing.Programs;

class DistributionIT extends CliTest {
    @Test
    void lintianFindsNoErrorInOurPackage() throws Exception {
        Programs.require("lintian");
        Programs.run(work, Map.of(), "lintian", "--fail-on", "error", Installed.DEB)
                .exits(0)
                .omits("groff-message");
    }

    @Test
    void packageHoldsManPagesAndWorkingCompletion() throws Exception {
        Programs.require("dpkg-deb", "man");
        Programs.sh(work, "dpkg-deb -x " + Installed.DEB + " root");
        assertTrue(
                Programs.sh(work, "man -M root/usr/share/man rocm-audit-check").contains("--fail-on SEVERITY"));
        assertEquals(
                "--expect\n",
                Programs.run(
                                work,
                                Map.of(),
                                "bash",
                                "-c",
                                ". root/usr/share/bash-completion/completions/rocm-audit; COMP_WORDS=(rocm-audit check --exp); COMP_CWORD=2; COMP_LINE='rocm-audit check --exp'; _complete_rocm-audit; echo $COMPREPLY")
                        .out());
        Programs.run(work, Map.of(), "root/usr/bin/rocm-audit", "check", "root/usr/share/rocm-audit/sample.deb")
                .exits(0)
                .says("passed");
    }

    @Test
    void everyInstalledJvmRunsItWithoutAWarningForAnOrdinaryUser() throws Exception {
        Path prefix = Installed.fromTarball(work);
        Programs.sh(work, "prefix/bin/rocm-audit --prepare-startup");
        Deb deb = Deb.clean()
                .library(Elf.library("libdemo.so.1")
                        .bundles(Gpu.compressed(Gpu.bundle("gfx90a", "gfx1100"), 3, Packer.ZSTD)))
                .file("n", Out.noise(200_000));
        cli.write("a.deb", deb.bytes(Packer.XZ, deb.control()));
        Programs.sh(work, "mkdir -m 555 home; chmod -R a+rX .");
        List<Path> jvms = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"))));
        Stream.of(requireNonNullElse(new File("/usr/lib/jvm").listFiles(), new File[0]))
                .filter(jvm -> jvm.getName().matches(".*-(2[1-9]|[3-9][0-9])-.*"))
                .forEach(jvm -> jvms.add(jvm.toPath()));
        String asUser = Programs.isRoot() ? "setpriv --reuid=65534 --regid=65534 --clear-groups " : "";
        for (Path jvm : jvms) {
            Map<String, String> environment = Map.of("JAVA_HOME", jvm.toString(), "HOME", work + "/home");
            assertEquals(
                    "",
                    Programs.run(work, environment, "sh", "-c", asUser + prefix + "/bin/rocm-audit check a.deb")
                            .exits(0)
                            .says("passed")
                            .omits("arning")
                            .err());
        }
    }
}
