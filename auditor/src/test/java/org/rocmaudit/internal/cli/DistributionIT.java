package org.rocmaudit.internal.cli;

import static java.util.Objects.requireNonNullElse;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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
    void installedManualHasEveryPageAndNoDeadLink() throws Exception {
        Path manual = Installed.fromTarball(work).resolve("share/doc/rocm-audit");
        try (Stream<Path> pages = Files.list(TOP.resolve("docs"))) {
            pages.forEach(
                    page -> assertTrue(Files.exists(manual.resolve(page.getFileName())), "nothing links to " + page));
        }
        assertTrue(Files.exists(manual.resolve("rules/field-missing.md")));
        try (Stream<Path> files = Files.walk(manual)) {
            for (Path page :
                    files.filter(file -> file.toString().endsWith(".md")).toList()) {
                for (MatchResult link : Pattern.compile("]\\((?!https:)([^)#]*)#?([^)]*)\\)")
                        .matcher(Files.readString(page))
                        .results()
                        .toList()) {
                    Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                    assertTrue(
                            Files.exists(target)
                                    && (link.group(2).isEmpty()
                                            || anchors(target).contains(link.group(2))),
                            page + ": " + link.group());
                }
            }
        }
        assertTrue(Files.readString(manual.resolve("README.md")).contains("](ci-gate.md)"));
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.replaceAll("[^\\w -]", "")
                        .strip()
                        .toLowerCase(Locale.ROOT)
                        .replace(' ', '-'))
                .toList();
    }

    @Test
    void jarCarriesNativeLibrariesForLinuxOnly() throws IOException {
        try (JarFile jar =
                new JarFile(Installed.TARGET.resolve("rocm-audit.jar").toFile())) {
            assertEquals(
                    Set.of(true),
                    jar.stream()
                            .map(JarEntry::getName)
                            .filter(name -> name.matches(".*\\.(so|dylib|jnilib|dll|a)"))
                            .map(name -> name.contains("linux"))
                            .collect(Collectors.toSet()));
        }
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
    void autopkgtestOfTheCommandsPasses() throws Exception {
        Programs.require("dpkg-deb");
        Programs.sh(work, "dpkg-deb -x " + Installed.DEB + " root; root/usr/bin/rocm-audit --prepare-startup");
        Map<String, String> environment = Map.of(
                "AUTOPKGTEST_TMP",
                work.toString(),
                "JNA_LIBRARY",
                "Java_com_sun_jna_Native",
                "PATH",
                work + "/root/usr/bin:" + System.getenv("PATH"));
        Path script = TOP.resolve("src/source-package/debian/tests/commands").toAbsolutePath();
        Programs.run(work, environment, "sh", script.toString()).exits(0);
    }

    @Test
    void aStartUpCacheThatCannotBeMadeSaysWhy() throws Exception {
        String launcher = Installed.fromTarball(work) + "/bin/rocm-audit";
        cli.write("junk.deb", "!<arch>\ndebian-binary   cut off");
        Programs.run(work, Map.of(), launcher, "--prepare-startup", "absent.deb")
                .exits(1)
                .says("cannot read the sample package absent.deb");
        Programs.run(work, Map.of(), launcher, "--prepare-startup", "junk.deb")
                .exits(1)
                .says("cannot prepare the start-up cache", "junk.deb");
    }

    @Test
    void everyInstalledJvmRunsItWithoutAWarningForAnOrdinaryUser() throws Exception {
        Path prefix = Installed.fromTarball(work);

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
            Programs.run(work, Map.of("JAVA_HOME", jvm.toString()), prefix + "/bin/rocm-audit", "--prepare-startup")
                    .exits(0);
            Programs.run(
                            work,
                            Map.of("JAVA_HOME", jvm.toString(), "ROCM_AUDIT_JAVA_OPTS", "-Xlog:class+load"),
                            prefix + "/bin/rocm-audit",
                            "--version")
                    .says("picocli.CommandLine source: shared objects file");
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
