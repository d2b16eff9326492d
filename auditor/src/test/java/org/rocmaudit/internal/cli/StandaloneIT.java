package org.rocmaudit.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.support.Version;
import org.rocmaudit.internal.support.files.FileTrees;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Installed;
import org.rocmaudit.internal.testing.Programs;
import org.rocmaudit.internal.testing.Venv;

/** The tarball and the wheel that hold their own runtime. */
class StandaloneIT extends CliTest {
    /** -Xshare:on fails without a usable start-up cache, and that must also fit a machine with much memory. */
    private static final String STRICT = "-Xshare:on -XX:MaxRAM=512g";

    @BeforeEach
    void requireJmods() {
        Programs.require(Files.isDirectory(Path.of(System.getProperty("java.home"), "jmods")), "the JDK has no jmods");
    }

    private static Path tarball() throws IOException {
        return built("rocm-audit-" + Version.get() + "-linux-\\w+\\.tar\\.gz");
    }

    private static Path wheel() throws IOException {
        return built("rocm_audit-" + Version.get() + "-py3-none-manylinux_2_\\d+_\\w+\\.whl");
    }

    private static Path built(String pattern) throws IOException {
        List<Path> found = FileTrees.children(Installed.TARGET).stream()
                .filter(file -> file.getFileName().toString().matches(pattern))
                .toList();
        assertEquals(1, found.size(), pattern);
        return found.get(0);
    }

    @Test
    void bothAreSmallAndPassTheirOwnAudit() throws Exception {
        for (Path file : List.of(tarball(), wheel())) {
            assertTrue(Files.size(file) <= 60_000_000, file + " has " + Files.size(file) + " bytes");
            cli.run("check", "--no-cache", "--fail-on", "warning", file.toString())
                    .exits(0)
                    .says("passed");
        }
    }

    @Test
    void tarballRunsAnywhereWithoutJava() throws Exception {
        Programs.require("tar", "bash");
        Programs.sh(work, "mkdir 'a b'; tar -C 'a b' --strip-components=1 -mxf " + tarball());
        Path prefix = work.resolve("a b");
        Path launcher = prefix.resolve("bin/rocm-audit");
        auditsTheSampleWithoutJava(launcher, prefix);

        // These need zstd-jni, JNA and FreeMarker, which find their parts otherwise in a module than in a jar.
        Deb deb = Deb.clean()
                .library(Elf.library("libdemo.so.1")
                        .bundles(Gpu.compressed(Gpu.bundle("gfx90a", "gfx1100"), 3, Packer.ZSTD)))
                .file("n", Out.noise(200_000));
        cli.write("a.deb", deb.bytes(Packer.XZ, deb.control()));
        Cli.Run run = withoutJava(STRICT, launcher, "check", "--output", "html=a.html", "a.deb");
        assertEquals("", run.exits(0).err());
        assertTrue(Files.readString(work.resolve("a.html")).contains("gfx1100"));
        withoutJava("-Xlog:library", launcher, "check", "--no-cache", "--limit", "parallel-from=2K", "a.deb")
                .exits(0)
                .says("runtime/lib/libjnidispatch.so");
    }

    @Test
    void wheelRunsWithoutJavaOncePipHasInstalledIt() throws Exception {
        Programs.require("python3", "pip", "bash", "readelf");
        Programs.sh(
                work,
                "python3 -m venv --without-pip venv; pip --isolated --python venv/bin/python install -q --no-index"
                        + " --disable-pip-version-check " + wheel());
        Path prefix = work.resolve(
                Programs.sh(work, "echo venv/lib/*/site-packages/rocm_audit").strip());
        auditsTheSampleWithoutJava(work.resolve("venv/bin/rocm-audit"), prefix);

        String newestGlibc = Programs.sh(
                prefix,
                "find . -name '*.so' -o -path '*/bin/java' -o -name jspawnhelper | xargs readelf -V"
                        + " | grep -o 'GLIBC_2\\.[0-9]*' | cut -d. -f2 | sort -n | tail -1");
        String tagged = wheel().getFileName().toString().replaceAll(".*manylinux_2_(\\d+)_.*", "$1");
        assertTrue(Integer.parseInt(newestGlibc.strip()) <= Integer.parseInt(tagged), newestGlibc);
    }

    private void auditsTheSampleWithoutJava(Path launcher, Path prefix) throws Exception {
        Programs.sh(work, "mkdir path; ln -s \"$(command -v readlink)\" path/");
        Path sample = prefix.resolve("share/rocm-audit/sample.deb");
        withoutJava(STRICT + " -Xlog:class+load", launcher, "check", sample)
                .exits(0)
                .says("passed", "org.rocmaudit.internal.audit.Pipeline source: shared objects file");
        Tree system = new Venv().amdTorch().files().file("gpus/nodes/1/properties", "gfx_target_version 110000\n");
        Path root = system.writeTo(work.resolve("root"));
        withoutJava(STRICT, launcher, "doctor", "--root", root, "--topology", root + "/gpus", "/srv/venv")
                .exits(0)
                .says("AMD's build");
        Stream.of(
                        "share/doc/rocm-audit/copyright",
                        "share/doc/rocm-audit/licenses/NOTICE.txt",
                        "lib/rocm-audit/runtime/legal/java.base/LICENSE",
                        "lib/rocm-audit/runtime/lib/security/cacerts")
                .forEach(file -> assertTrue(Files.isRegularFile(prefix.resolve(file)), file));
    }

    private Cli.Run withoutJava(String options, Object... command) throws Exception {
        Map<String, String> environment = Map.of(
                "PATH",
                work + "/path",
                "JAVA_HOME",
                "",
                "XDG_CACHE_HOME",
                work + "/cache",
                "ROCM_AUDIT_JAVA_OPTS",
                options);
        return Programs.run(work, environment, command);
    }
}
