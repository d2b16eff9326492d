package org.rocmaudit.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.internal.support.files.FileTrees;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Suite;

/** An output never replaces a file that the same run has read, even one that no argument names. */
class ReadFilesTest extends CliTest {
    private void assertKept(String file, Object... arguments) throws IOException {
        byte[] before = Files.readAllBytes(cli.path(file));
        cli.run(Stream.concat(Stream.of(arguments), Stream.of("--output", "text=" + file))
                        .toArray())
                .exits(1)
                .says("would replace an input");
        assertArrayEquals(before, Files.readAllBytes(cli.path(file)), file);
    }

    @Test
    void theFilesOfASourcePackage() throws IOException {
        cli.env("PATH", "");
        cli.write("debian/changelog", "demo (1.0-1) unstable; urgency=low\n");
        cli.write("debian/control", "Source: demo\nBuild-Depends: pkg-rocm-tools\n\nPackage: libdemo1\n");
        cli.write("debian/rules", "include debian/gpu.mk\n");
        cli.write("debian/gpu.mk", "LIST = $(shell rocm-target-arch)\n");
        cli.write("debian/libdemo1.rocm-audit-overrides", "field-style\n");
        cli.write("debian/empty.rocm-audit-overrides", "");
        String deb = cli.word(Deb.clean().field("Source", "demo").field("Version", "1.0-1"));
        Files.createLink(cli.path("twin"), cli.path("debian/control"));
        for (Path file : FileTrees.children(cli.path("debian"))) {
            assertKept("debian/" + file.getFileName(), "check", deb);
        }
        assertKept("twin", "check", deb);

        cli.run("check", deb, "--output", "text=debian/control", "--output", "json=new.json")
                .exits(1);
        assertTrue(Files.exists(cli.path("new.json")));
    }

    @Test
    void theFilesThatOptionsName() throws IOException {
        String deb = cli.word(Deb.clean());
        cli.write("mine", "# mine\n");
        for (String option : List.of("--overrides", "--target-table", "--keyring", "--config", "--ca-file")) {
            assertKept("mine", "check", deb, option, "mine");
        }
        Files.createSymbolicLink(cli.path("rocm-audit.conf"), Path.of("mine"));
        assertKept("mine", "check", deb);
    }

    @Test
    void aFileThatAChangesFileLists() throws IOException {
        byte[] deb = Deb.clean().bytes();
        byte[] info = "Source: demo\n".getBytes(UTF_8);
        String unusedMd5 = "0".repeat(32);
        cli.write("a.deb", deb);
        cli.write("a.buildinfo", info);
        cli.write(
                "a.changes",
                "Format: 1.8\nSource: demo\nChecksums-Sha256:\n " + Oci.sha256(deb) + " " + deb.length + " a.deb\n "
                        + Oci.sha256(info) + " " + info.length + " a.buildinfo\nFiles:\n " + unusedMd5 + " "
                        + deb.length
                        + " libs optional a.deb\n " + unusedMd5 + " " + info.length + " libs optional a.buildinfo\n");
        assertKept("a.deb", "check", "a.changes");
        assertKept("a.buildinfo", "check", "a.changes");
    }

    @Test
    void theFilesOfALocalRepository() throws IOException {
        String mirror = Suite.ofRocm().write(cli);
        Files.createLink(cli.path("release"), cli.path(mirror + "/dists/sid/Release"));
        for (String file : List.of(mirror + "/pool/liar.deb", "release")) {
            assertKept(file, "archive", mirror, "--suite", "sid", "--allow-unsigned");
        }
    }

    /** The exceptions read the cache, /proc, the build's own files, or an output that is being written. */
    @Test
    void everyReadGoesThroughHostFiles() {
        String exceptions =
                "HostFiles|FactsCache|TempFiles|Mount|NativeCode|Staging|OciLayout|OwnOutput|OutputGuard|SiteDirectory|AtomicFile|DistributionFiles|InstalledManual|Standalone\\w*";
        String reading =
                "java\\.nio\\.file\\.Files\\.(read(All\\w+|String)|lines|new(InputStream|BufferedReader|ByteChannel))\\(.*"
                        + "|java\\.nio\\.channels\\.FileChannel\\.open\\(.*"
                        + "|java\\.io\\.(FileInputStream|FileReader|RandomAccessFile)\\.<init>.*";
        JavaClasses main = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .withImportOption(location -> !location.contains("fixtures"))
                .importPackages("org.rocmaudit");
        List<String> reads = main.stream()
                .filter(type -> !type.getName().matches(".*\\.(" + exceptions + ")(\\$.*)?"))
                .flatMap(type -> type.getCodeUnitAccessesFromSelf().stream())
                .filter(call -> call.getTarget().getFullName().matches(reading))
                .map(call -> call.getDescription())
                .toList();
        assertEquals(List.of(), reads);
    }
}
