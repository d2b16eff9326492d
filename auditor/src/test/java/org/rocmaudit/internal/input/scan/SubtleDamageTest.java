package org.rocmaudit.internal.input.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.compress.Compression;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.FuzzTargets;
import org.rocmaudit.internal.testing.Programs;

/** Damage that leaves every header looking sound, beside the sound input that is nearest to it. */
class SubtleDamageTest extends CliTest {
    private static final byte[] BUNDLE = Gpu.bundle("gfx90a", "gfx1100");

    private static byte[] ar(Object... namesAndContents) {
        Out out = new Out().text("!<arch>\n");
        for (int i = 0; i < namesAndContents.length; i += 2) {
            byte[] content = (byte[]) namesAndContents[i + 1];
            out.text(String.format(
                            Locale.ROOT,
                            "%-16s%-32s%-10d`\n",
                            namesAndContents[i],
                            "0           0     0     644",
                            content.length))
                    .raw(content)
                    .text(content.length % 2 == 0 ? "" : "\n");
        }
        return out.done();
    }

    @Test
    void noFlippedBitOfACompressedBundleChangesItsCodeUnseen() throws IOException {
        byte[] sound = Gpu.compressed(BUNDLE, 3, Packer.ZSTD);
        for (int bit = 32 * 8; bit < sound.length * 8; bit += 3) {
            byte[] flipped = sound.clone();
            flipped[bit / 8] ^= (byte) (1 << (bit % 8));
            if (FuzzTargets.FILES
                            .scan("/a.co", Cursor.over(Bytes.of(flipped)))
                            .facts()
                            .problem()
                    == null) {
                Cursor data = Cursor.over(Bytes.of(Arrays.copyOfRange(flipped, 32, flipped.length)));
                assertArrayEquals(
                        BUNDLE,
                        FuzzTargets.FILES
                                .context()
                                .decompressor()
                                .onDemand(Compression.ZSTD, data)
                                .readAllBytes());
            }
        }
    }

    @Test
    void bundleHashIsCheckedInEveryWrapping() {
        byte[] sound = Gpu.compressed(BUNDLE, 3, Packer.ZSTD);
        for (Object input : wrappings("a.co", Out.patched(sound, 24, 8, 1))) {
            cli.check(input).exits(1).says("do not match its hash");
        }
        wrappings("a.co", sound).forEach(input -> cli.check(input).exits(0));
    }

    @Test
    void compressedKernelFileIsCodeInEveryWrapping() {
        for (Packer packer : List.of(Packer.ZSTD, Packer.GZIP, Packer.XZ)) {
            String name = "kernel_gfx1100.fatbin" + packer.suffix();
            byte[] packed = packer.pack(Gpu.bundle("gfx1100"));
            for (Object input : wrappings(name, packed)) {
                Report report = cli.check(input, "--expect", "gfx1100").exits(0).report();
                assertEquals(
                        List.of(List.of("gfx1100")),
                        report.subjects().stream().map(SubjectReport::built).toList());
            }
            for (int length : List.of(20, packed.length - 3)) {
                wrappings(name, Arrays.copyOf(packed, length))
                        .forEach(input -> cli.check(input).exits(1).says(name));
            }
        }
    }

    private static List<Object> wrappings(String name, byte[] content) {
        Tree tree = new Tree().file("usr/lib/" + name, content).file("usr/bin/app", Elf.program());
        return List.of(
                tree,
                tree.tar(),
                tree.zip(),
                Packer.GZIP.pack(tree.tar()),
                new Oci().layer("COPY", tree),
                new Deb("a").withData("data.tar.xz", Packer.XZ.pack(tree.tar())));
    }

    @Test
    void wrapperMustNotPointAtZeros() {
        Elf library = Elf.library("liba.so").bundles(BUNDLE, new byte[4096]);
        int first = Out.indexOf(library.bytes(), "__CLANG_OFFLOAD_BUNDLE__");
        IntFunction<byte[]> secondAt = address -> library.section(
                        ".hipFatBinSegment",
                        new Out()
                                .text("FPIH")
                                .ints(4, 1)
                                .ints(8, first, 0)
                                .text("FPIH")
                                .ints(4, 1)
                                .ints(8, address, 0)
                                .done())
                .bytes();
        for (UnaryOperator<byte[]> wrap : List.<UnaryOperator<byte[]>>of(
                elf -> elf,
                elf -> Packer.GZIP.pack(new Tree().file("liba.so", elf).tar()))) {
            cli.check(wrap.apply(secondAt.apply(first))).exits(0);
            cli.check(wrap.apply(secondAt.apply(first + BUNDLE.length + 64)))
                    .exits(1)
                    .says("only zeros");
        }
    }

    @Test
    void staticArchiveCutBetweenMembersIsToldByItsIndex() {
        byte[] first = Elf.hip("gfx90a").bytes();
        int second = ar("/", new byte[10], "a.o/", first).length;
        byte[] whole = ar("/", new Out(true).ints(4, 1, second).text("f\0").done(), "a.o/", first, "b.o/", first);
        cli.check(whole).exits(0);
        cli.check(Arrays.copyOf(whole, second)).exits(1).says("truncated: the symbol index");
    }

    @Test
    void changesCutBeforeItsFilesFieldIsRefused() {
        byte[] deb = Deb.clean().bytes();
        cli.write("a.deb", deb);
        String head = "Format: 1.8\nChecksums-Sha256:\n " + Oci.sha256(deb) + " " + deb.length + " a.deb\n";
        cli.check(cli.write(
                        "a.changes",
                        head + "Files:\n " + Oci.hash("MD5", deb) + " " + deb.length + " libs optional a.deb\n"))
                .exits(0);
        cli.check(cli.write("b.changes", head)).exits(1).says("truncated");
    }

    @ParameterizedTest
    @ValueSource(strings = {"liba.so", "liba.so.1.2", "a.hsaco", "a.co"})
    void emptyBinaryIsUnread(String name) {
        Tree tree = new Tree().file("__init__.py", "").file("b.co", Gpu.code("gfx90a"));
        cli.check(tree).exits(0);
        cli.check(tree.file(name, "")).exits(1).says(name, "empty");
        cli.check(tree.tar()).exits(1);
    }

    @Test
    void packageIsRefusedExactlyWhenDpkgRefusesIt() throws Exception {
        Programs.require("dpkg-deb");
        byte[] version = "2.0\n".getBytes(UTF_8);
        byte[] control = new Tree().file("./control", new Deb("demo").control()).tar();
        byte[] data = new Tree().file("./a", "b").tar();
        for (byte[] deb : List.of(
                ar("debian-binary", version, "control.tar", control, "data.tar", data),
                ar(
                        "debian-binary",
                        version,
                        "_extra",
                        version,
                        "control.tar",
                        control,
                        "data.tar",
                        data,
                        "last",
                        version),
                ar("debian-binary", version, "data.tar", data, "control.tar", control),
                ar("debian-binary", version, "control.tar", control, "other", version, "data.tar", data),
                ar("debian-binary", version, "control.tar.bz2", Packer.BZIP2.pack(control), "data.tar", data),
                ar("debian-binary", version, "control.tar", control, "data.tar.xz", Packer.GZIP.pack(data)),
                ar("debian-binary", version, "control.tar", control, "data.tar", Packer.XZ.pack(data)),
                ar("debian-binary", version, "control.tar", control, "data.tar.gz", data),
                ar("debian-binary", version, "control.tar", control, "data.tar.lz4", data))) {
            String name = cli.word(deb);
            int dpkg = Programs.run(work, Map.of(), "sh", "-c", "dpkg-deb -I " + name + " && dpkg-deb -c " + name)
                    .exit();
            cli.check(name).exits(dpkg == 0 ? 0 : 1);
        }
    }

    @Test
    void hardLinkIntoALowerLayerIsUnread() {
        Tree layer = new Tree().file("a.co", Gpu.code("gfx90a")).hardLink("b.co", "lower.co");
        cli.check("layer:" + cli.word(layer.tar())).exits(1).says("a hard link to /lower.co");
    }

    @Test
    void zerosMayFollowGzipDataButNothingElse() {
        byte[] packed = Packer.GZIP.pack(new Tree()
                .file("noise", Out.noise(300_000))
                .file("a.co", Gpu.code("gfx90a"))
                .tar());
        for (List<String> decoder : List.of(List.<String>of(), List.of("--pure-java"))) {
            for (int zeros : List.of(1, 300_000)) {
                cli.check(Arrays.copyOf(packed, packed.length + zeros), decoder)
                        .exits(0)
                        .says("gfx90a");
                cli.check(new Out().raw(packed).raw(new byte[zeros]).raw(packed).done(), decoder)
                        .exits(1)
                        .says("corrupt");
            }
        }
    }

    @Test
    void incrementalTarArchiveIsRead() throws Exception {
        Programs.require("tar");
        Programs.sh(work, "tar -g snapshot -cf a.tar " + cli.word(new Tree().file("lib/a.co", Gpu.code("gfx90a"))));
        cli.check("a.tar").exits(0).says("gfx90a");
    }
}
