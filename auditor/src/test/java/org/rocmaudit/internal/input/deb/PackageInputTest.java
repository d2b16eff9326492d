package org.rocmaudit.internal.input.deb;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Samples;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

class PackageInputTest extends CliTest {
    private static Deb large() {
        return Deb.clean()
                .file("usr/share/noise", Out.noise(450_000))
                .file("usr/lib/last.co", Gpu.bundle("gfx90a", "gfx1100"));
    }

    @Test
    void committedSamplePassesAndSaysWhatWasRead() {
        assertEquals(
                """
                libdemo1 1.0-1: passed
                  read       1 file (40.6 kB); 1 has GPU code, in 2 bundles
                  built for  gfx90a gfx1100 (as declared)
                  runs on    gfx90a gfx1100
                  libraries  1 binary needs none
                Result: passed
                """,
                cli.run("check", Samples.of("libdemo1_1.0-1_amd64.deb"))
                        .exits(0)
                        .out());
    }

    @Test
    void readsWhatJdebWrites() throws Exception {
        assertEquals(
                List.of("gfx90a", "gfx1100"),
                cli.check(Deb.clean().buildWithJdeb(work))
                        .exits(0)
                        .subject()
                        .code()
                        .declared());
    }

    @ParameterizedTest
    @EnumSource(names = "ZLIB", mode = EnumSource.Mode.EXCLUDE)
    void everyCompressionAndDecoderGivesTheSameReport(Packer packer) {
        String expected = cli.check(large()).exits(0).out();
        byte[] deb = large().bytes(packer, large().control());
        assertEquals(expected, cli.check(deb).out());
        assertEquals(
                expected,
                cli.check(deb, "--pure-java", "--jobs", "1", "--limit", "decode-memory=1")
                        .out());
        assertEquals(expected, cli.stdin(deb).check("-").out());
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "XZ", "ZSTD", "BZIP2"})
    void concatenatedStreamsAreReadWhole(Packer packer) {
        byte[] tar = new Tree()
                .file("noise", Out.noise(102_400))
                .file("a.co", Gpu.code("gfx90a"))
                .tar();
        byte[] both = new Out()
                .raw(packer.pack(Arrays.copyOf(tar, 102_912)))
                .raw(packer.pack(Arrays.copyOfRange(tar, 102_912, tar.length)))
                .done();
        assertEquals(List.of("gfx90a"), cli.check(both).exits(0).subject().built());
        assertEquals(
                List.of("gfx90a"),
                cli.check(both, "--pure-java").exits(0).subject().built());
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "XZ", "ZSTD", "BZIP2"})
    void damageAnywhereInTheStreamIsRefusedInTheSameWordsByBothDecoders(Packer packer) {
        byte[] data = packer.pack(new Tree().file("noise", Out.noise(450_000)).tar());
        List<byte[]> damaged = new ArrayList<>();
        for (int at : List.of(200, data.length / 2, data.length - 14, data.length - 3)) {
            damaged.add(Arrays.copyOf(data, at));
            damaged.add(Out.patched(data, at, 1, ~data[at]));
        }
        for (byte[] member : damaged) {
            String deb = cli.write("x.deb", Deb.clean().withData("data.tar" + packer.suffix(), member));
            Cli.Run run = cli.check(deb).exits(1).says("x.deb > data.tar" + packer.suffix() + ": ");
            assertEquals(1, run.err().lines().count());
            assertEquals(run.out(), cli.check(deb, "--pure-java").out());
        }
    }

    @Test
    void readsTheSizedBlocksThatThreadedXzWrites() throws Exception {
        Programs.require("xz");
        cli.write(
                "t.tar",
                new Tree()
                        .file("noise", Out.noise(900_000))
                        .file("a.co", Gpu.code("gfx90a"))
                        .tar());
        Programs.sh(work, "xz -T2 --block-size=100k --check=sha256 --x86 --lzma2=preset=0 t.tar");
        assertEquals(List.of("gfx90a"), cli.check("t.tar.xz").exits(0).subject().built());
    }

    @Test
    void tarCutAtAHeaderOrWithABadChecksumIsRefused() {
        byte[] tar = new Tree().file("a", "x").file("b", "y").tar();
        cli.check(Deb.clean().withData("data.tar.gz", Packer.GZIP.pack(Arrays.copyOf(tar, 1024))))
                .exits(1)
                .says("no end record");
        byte[] zeroed = tar.clone();
        Arrays.fill(zeroed, 1024, 1536, (byte) 0);
        cli.check(Deb.clean().withData("data.tar", zeroed)).exits(1).says("more data after the end record");
        cli.check(Deb.clean().withData("data.tar", Out.patched(tar, 1030, 1, 'z')))
                .exits(1)
                .says("wrong checksum");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gnu", "posix"})
    void readsSparseFilesAndLongNamesOfRealTar(String format) throws Exception {
        Programs.require("tar");
        String name = "é".repeat(90) + ".so";
        cli.write("d/" + name, Samples.of("plain.so"));
        Programs.sh(work, "truncate -s 3M d/*; tar -C d --sparse --format=" + format + " -czf t.tgz .");
        assertEquals(
                cli.check("d").subject().files(),
                cli.check("t.tgz").exits(0).subject().files());
    }

    @Test
    void badInputsDoNotStopTheOthersAndWinOverFindings() {
        byte[] whole = Deb.clean().bytes();
        Cli.Run run = cli.check(
                cli.write("empty.deb", ""),
                "absent.deb",
                cli.write("cut.deb", Arrays.copyOf(whole, whole.length - 9)),
                cli.write("notes", "text"),
                Deb.clean().declares("gfx90a"));
        run.exits(1)
                .says(
                        "empty.deb: the input is empty",
                        "absent.deb: no such file",
                        "cut.deb > data.tar.gz: truncated",
                        "notes: not a package");
        assertEquals(
                List.of(false, false, false, false, true),
                run.report().subjects().stream().map(SubjectReport::complete).toList());
        cli.check(Deb.clean(), "--with", "absent.deb").exits(1);
        cli.run("field", "cut.deb").exits(1).omits("gfx");
    }

    @Test
    void controlDataReadsTheSameHoweverItWasSaved() {
        String expected = cli.check(Deb.clean()).out();
        String clean = Deb.clean().control();
        for (String saved : List.of(
                clean.replace("\n", "\r\n"),
                "\ufeff" + clean,
                "\n" + clean + "\n\n",
                clean.strip(),
                clean.replace(Deb.FIELD + ": gfx90a ", "x-rocm-built-for:\n\tgfx90a\n "))) {
            assertEquals(
                    expected, cli.check(Deb.clean().bytes(Packer.GZIP, saved)).out());
        }
        cli.check(Deb.clean().bytes(Packer.GZIP, clean + "oops\n"))
                .exits(1)
                .says("control.tar.gz > control: line 7 is not");
    }

    @Test
    void codeInATarballIsReadWhateverItsName() {
        assertEquals(
                List.of("gfx90a"),
                cli.check(new Tree().file("libx.target.so", Elf.hip("gfx90a")).tar())
                        .subject()
                        .built());
    }

    @Test
    void directoryStandsForItsPackages() {
        Tree packages = new Tree()
                .file("a.deb", Deb.clean().bytes())
                .file("b.udeb", new Deb("b").bytes())
                .file("c.ddeb", new Deb("c-dbgsym").bytes())
                .file("log", "x");
        assertEquals(3, cli.check(packages).exits(0).report().subjects().size());

        assertEquals(
                "libdemo1",
                cli.check(new Tree().file("pool/d/a.deb", Deb.clean().bytes()))
                        .subject()
                        .name());
    }

    private String changes(byte[] deb) {
        cli.write("libdemo1.deb", deb);
        return "Format: 1.8\nSource: demo\nChecksums-Sha256:\n " + Oci.sha256(deb) + " " + deb.length
                + " libdemo1.deb\nFiles:\n " + Oci.hash("MD5", deb) + " " + deb.length
                + " libs optional libdemo1.deb\n";
    }

    @Test
    void changesFileIsVerifiedSignedOrNot() {
        byte[] deb = Deb.clean().bytes();
        String signed = "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA512\n\n" + changes(deb)
                + "\n-----BEGIN PGP SIGNATURE-----\n\nabc\n-----END PGP SIGNATURE-----\n";
        assertEquals(
                "libdemo1",
                cli.check(cli.write("a.changes", changes(deb)))
                        .exits(0)
                        .subject()
                        .name());
        assertEquals(
                "libdemo1",
                cli.check(cli.write("b.changes", signed.replace("\n", "\r\n")))
                        .exits(0)
                        .subject()
                        .name());
        cli.write("libdemo1.deb", Out.patched(deb, 25, 1, '1'));
        cli.check("a.changes").exits(1).says("a.changes > libdemo1.deb: wrong checksum");
        cli.check(cli.write("c.changes", changes(deb).replace(" libdemo1.deb", " ../libdemo1.deb")))
                .exits(1)
                .says("leaves its directory");
    }

    @Test
    void insideASourcePackageTheLastBuildAndItsOverridesAreFound() {
        cli.write("demo/debian/changelog", "demo (1:1.0-1) unstable; urgency=medium\n");
        cli.write(
                "demo_1.0-1_amd64.changes",
                changes(Deb.clean().declares("gfx90a").bytes()));
        Cli inside = new Cli(work.resolve("demo/debian"));
        inside.check().exits(2);
        cli.write("demo/debian/libdemo1.rocm-audit-overrides", "built-target-undeclared\n");
        assertEquals(1, inside.check().exits(0).subject().triaged().overridden().size());
        cli.check().exits(1).says("name an INPUT");
    }

    @Test
    void aNewOverrideNeedsNoBuildButALaterBuildMustFinish() {
        cli.write("demo/debian/changelog", "demo (1.0-1) unstable; urgency=medium\n");
        assertTrue(cli.path(cli.write(
                        "demo_1.0-1_amd64.changes", changes(Deb.clean().bytes())))
                .toFile()
                .setLastModified(1_000_000));
        Cli inside = new Cli(work.resolve("demo"));
        inside.check().exits(1).says("debian/ has changed since");
        cli.write("demo/debian/libdemo1.rocm-audit-overrides", "");
        inside.check().exits(0);
        for (String later : List.of("files", "control", "rules", ".debhelper/rocm-audit-started")) {
            File file = cli.path(cli.write("demo/debian/" + later, "")).toFile();
            inside.check().exits(1).says("debian/ has changed since");
            assertTrue(file.delete());
        }
    }

    @Test
    void theResultLineTellsOfAnOutputThatWasLost() {
        cli.run("check", Deb.clean(), "--output", "json=/dev/full")
                .exits(1)
                .says("Result: incomplete; a file of --output");
    }

    @Test
    void aBareImageNameGetsAHint() {
        cli.run("check", "ubuntu:24.04").exits(1).says("docker://ubuntu:24.04");
        cli.run("check", "absent.deb").exits(1).omits("docker");
    }

    @Test
    void fieldTakesPackagesAndStagedDirectories() {
        assertEquals(
                "gfx90a gfx1100\n",
                cli.run("field", Deb.clean().declares(null)).exits(0).out());
        assertEquals(
                "gfx90a gfx11-generic\n",
                cli.run("field", new Tree().file("usr/lib/l.so", Samples.of("features.so")))
                        .exits(0)
                        .out());
    }

    @Test
    void debianVersionsCompareAsDpkgDoes() throws Exception {
        Programs.require("dpkg");
        List<String> versions = List.of(
                "1.0",
                "1.0-1",
                "1.0~rc1-1",
                "1:0.9",
                "1.0+dfsg-2",
                "1.0-1+b1",
                "1.00",
                "1.0a",
                "1.10",
                "1.9",
                "1.0~~",
                "1.0-1~bpo1");
        String pairs = Programs.sh(
                work,
                "for a in " + Words.spaced(versions) + "; do for b in " + Words.spaced(versions)
                        + "; do dpkg --compare-versions $a lt $b && echo true || echo false; done; done");
        assertEquals(
                pairs.lines().toList(),
                versions.stream()
                        .flatMap(a -> versions.stream().map(b -> "" + (DebianVersion.compare(a, b) < 0)))
                        .toList());
    }
}
