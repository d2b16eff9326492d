package org.rocmaudit.internal.slim.extract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

/** A result works as its source did, and its records are true. */
class WorkingResultTest extends CliTest {
    private static final byte[] BUNDLE = Gpu.bundle("gfx90a", "gfx1100");

    @Test
    void looseBundlesKeepTheirFormat() throws IOException {
        Tree tree = new Tree()
                .file("plain.co", BUNDLE)
                .file("libhsa.so", Elf.library("libhsa.so").section(".rodata", BUNDLE));
        for (int version = 1; version <= 3; version++) {
            tree.file(version + ".co", Gpu.compressed(BUNDLE, version, version == 1 ? Packer.ZLIB : Packer.ZSTD));
        }
        cli.run("extract", tree, "--target", "gfx1100", "--thin", "--to", "out").exits(0);
        for (String name : List.of("plain.co", "1.co", "2.co", "3.co")) {
            assertEquals(
                    List.of("gfx1100"),
                    cli.check("out/" + name).exits(0).subject().built(),
                    name);
            assertArrayEquals(
                    Arrays.copyOf(tree.content(name), 8),
                    Arrays.copyOf(Files.readAllBytes(cli.path("out/" + name)), 8));
        }
        assertArrayEquals(tree.content("libhsa.so"), Files.readAllBytes(cli.path("out/libhsa.so")));
        cli.run("extract", tree, "--thin", "--to", "other").exits(1).says("--thin needs --target");
    }

    @Test
    void gpuThatNothingServesIsRefused() {
        Tree tree = new Tree()
                .file("cpu", Elf.program().needs("libc.so.6").calls("dlopen"))
                .file("k.co", BUNDLE);
        cli.run("extract", tree, "--target", "gfx1030", "--to", "out")
                .exits(2)
                .says("nothing in the result has code for gfx1030");
        cli.run("extract", tree, "--entry", "cpu", "--target", "gfx1100", "--to", "out")
                .exits(2)
                .says("nothing in the result has code for");
        cli.run("extract", tree, "--entry", "cpu", "--to", "out").exits(0).says("--opens cpu=GLOB");
        cli.run("size", tree, "--target", "gfx1030").says("no code for gfx1030").omits("would save");
    }

    @Test
    void dpkgsRecordsFollowTheFiles() throws IOException {
        Tree system = new Tree()
                .file("usr/share/k.co", BUNDLE)
                .file("usr/share/gone", "x")
                .file(
                        "var/lib/dpkg/status",
                        "Package: k\nStatus: install ok installed\nVersion: 1\nArchitecture: amd64\n" + Deb.FIELD
                                + ": gfx90a\n gfx1100\n\n")
                .file("var/lib/dpkg/info/k.list", "/usr\n/usr/share/k.co\n/usr/share/gone\n")
                .file(
                        "var/lib/dpkg/info/k.md5sums",
                        Oci.hash("MD5", BUNDLE) + "  usr/share/k.co\n" + "0".repeat(32) + "  usr/share/gone\n");
        cli.run("extract", system, "--target", "gfx1100", "--thin", "--without", "gone", "--to", "out")
                .exits(0);
        assertEquals(List.of(), cli.check("out").exits(0).rules());
        assertEquals("/usr\n/usr/share/k.co\n", Files.readString(cli.path("out/var/lib/dpkg/info/k.list")));
        assertEquals(
                Oci.hash("MD5", Files.readAllBytes(cli.path("out/usr/share/k.co"))) + "  usr/share/k.co\n",
                Files.readString(cli.path("out/var/lib/dpkg/info/k.md5sums")));
    }

    @Test
    void wheelGetsARecordOfWhatItHas() throws IOException {
        Tree files = new Tree()
                .file("p-1.data/platlib/p/k.co", BUNDLE)
                .file("p-1.dist-info/METADATA", "Name: p\nVersion: 1\n")
                .file("p-1.dist-info/WHEEL", "Wheel-Version: 1.0\n")
                .file("p-1.dist-info/RECORD", "p-1.data/platlib/p/k.co,sha256=old,1\n");
        String wheel = cli.write("p-1-py3-none-any.whl", files.zip());
        cli.run("extract", wheel, "--target", "gfx1100", "--thin", "--to", "site")
                .exits(0);
        cli.run("extract", wheel, "--target", "gfx1100", "--thin", "--to", "p-1-1-py3-none-any.whl")
                .exits(0);
        byte[] thinned = Files.readAllBytes(cli.path("site/p/k.co"));
        String line = "p/k.co,sha256="
                + Base64.getUrlEncoder()
                        .withoutPadding()
                        .encodeToString(HexFormat.of().parseHex(Oci.sha256(thinned))) + "," + thinned.length;
        assertEquals(line + "\n", Files.readString(cli.path("site/p-1.dist-info/RECORD")));
        try (ZipFile zip = new ZipFile(cli.path("p-1-1-py3-none-any.whl").toFile())) {
            List<String> record = new String(
                            zip.getInputStream(zip.getEntry("p-1.dist-info/RECORD"))
                                    .readAllBytes(),
                            UTF_8)
                    .lines()
                    .toList();
            assertTrue(record.size() == zip.size() && record.contains("p-1.data/platlib/" + line), record::toString);
        }
        cli.run("extract", new Tree().file("k.co", BUNDLE), "--to", "x-1-a-b-c.whl")
                .exits(1)
                .says("the input is not one");
        cli.run("extract", wheel, "--to", "x.whl").exits(1).says("pip takes only");
        cli.run("extract", wheel, "--without", "METADATA", "--to", "p-1-a-b-c.whl")
                .exits(1)
                .says("METADATA");
    }

    @Test
    void imageKeepsWhatItsConfigurationNamesWithItsOwners() throws Exception {
        Programs.require("umoci", "tar");
        Tree files = new Tree()
                .file("etc/passwd", "app:x:1000:1000::/home/app:/bin/sh\n")
                .file("etc/group", "app:x:1000:\n")
                .file("etc/hosts", "")
                .file("etc/ssl/certs/ca.pem", "")
                .link("etc/ssl/certs/12ab.0", "ca.pem")
                .file("etc/ssl/certs/key.pem", "")
                .file("etc/ssl/private/key.pem", "")
                .mode("etc/ssl/private/key.pem", 0600)
                .link("etc/ssl/certs/34cd.0", "../private/key.pem")
                .directory("home/app")
                .file("usr/lib/libssl.so.3", Elf.library("libssl.so.3").defines("getaddrinfo"))
                .file("usr/bin/init", Elf.program())
                .file("usr/bin/app", Elf.program().needs("libssl.so.3").calls("getaddrinfo"))
                .mode("usr/bin/app", 0700)
                .owner("usr/bin/app", 1000, 1000)
                .attribute("usr/bin/app", "user.note", "kept")
                .directory("work")
                .owner("work/", 1000, 1000)
                .file("work/left-over", "");
        Oci image = new Oci()
                .layer("COPY", files)
                .setting("User", "'app'")
                .setting("WorkingDir", "'/work'")
                .setting("Entrypoint", "['init']");
        cli.run("extract", image, "--entry", "app", "--to", "oci:out:v1").exits(0);
        cli.check("oci:out:v1", "--entry", "app").exits(0);
        cli.check("oci:out:v1").exits(0);
        Programs.sh(
                work,
                "umoci stat --image out:v1; for blob in out/blobs/*/*; do tar --xattrs --numeric-owner -tvvf $blob || true; done 2>/dev/null >listing");
        String listing = Files.readString(cli.path("listing")).replaceAll(" +[0-9]+ 19\\S+ \\S+", "");
        for (String line :
                List.of("1000/1000 work/", "1000/1000 usr/bin/app", "user.note", "etc/hosts", "home/app/", "ca.pem")) {
            assertTrue(listing.contains(line), listing);
        }
        assertFalse(listing.contains("key.pem") || listing.contains("left-over"), listing);
        cli.run("extract", image, "--entry", "app", "--without", "passwd", "--to", "oci:broken:v1")
                .exits(2);
    }

    @Test
    void packageInOrBesideADirectoryIsNoSurprise() throws IOException {
        String deb = cli.word(Deb.clean());
        cli.run(
                        "extract",
                        new Tree()
                                .file("lib.so", Elf.hip("gfx90a"))
                                .link("a.deb", cli.path(deb).toString()),
                        "--to",
                        "out")
                .exits(0);
        assertTrue(Files.isSymbolicLink(cli.path("out/a.deb")));
        cli.run(
                        "extract",
                        new Tree().file("run.py", "").file("a.deb", Deb.clean().bytes()),
                        "--to",
                        "inner")
                .says("took only what libdemo1 holds");
    }

    @Test
    void sizePreviewsTheExtract() {
        String tree = cli.word(new Tree()
                .file("a b.co", BUNDLE)
                .file("libhsa.so", Elf.library("libhsa.so").section(".rodata", Gpu.bundle("gfx906", "gfx908")))
                .file("cut.hsaco", ""));
        cli.run("size", tree, "--target", "gfx1100", "--keep", "a *", "--without", "cut.hsaco")
                .says(
                        "--thin would save another " + Words.bytes(Gpu.code("gfx90a").length),
                        "Files that must stay",
                        "2 more targets")
                .says("rocm-audit extract " + tree
                        + " --keep 'a *' --without cut.hsaco --target gfx1100 --thin --to DEST");
        cli.run("size", tree, "--format", "html")
                .says("<summary>gfx90a", "<summary>gfx1100", "Could not be read")
                .omits("<summary>gfx906");
    }
}
