package org.rocmaudit.internal.input.gpu;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;

/** Compressed bundles are read on other threads, and the report does not show it. */
class ParallelBundlesTest extends CliTest {
    private static byte[] bundle(int number) {
        return Gpu.compressed(Gpu.bundle(number % 2 == 0 ? "gfx90a" : "gfx1100", "gfx906"), 2, Packer.ZSTD);
    }

    private static Tree files(Set<Integer> damaged) {
        byte[][] bundles =
                IntStream.range(0, 600).mapToObj(ParallelBundlesTest::bundle).toArray(byte[][]::new);
        Tree files = new Tree();
        for (int number = 0; number < bundles.length; number++) {
            // The hash ends the header.
            bundles[number][23] ^= (byte) (damaged.contains(number) ? 1 : 0);
            files.file("kernels/" + number % 7 + "/" + number + ".co", bundles[number]);
        }
        return files.file("libk.so", Elf.library("libk.so").bundles(bundles));
    }

    private Cli.Run sameOnAnyThreads(String input) {
        Cli.Run serial = cli.run("list", "--format", "json", input, "--jobs", "1");
        assertEquals(serial, cli.run("list", "--format", "json", input));
        assertEquals(serial, cli.run("list", "--format", "json", input, "--limit", "decode-memory=1"));
        return serial;
    }

    @Test
    void orderIsKeptOnDiskAndInAStream() {
        Tree files = files(Set.of());
        for (String input : List.of(cli.word(files), cli.word(Packer.GZIP.pack(files.tar())))) {
            assertEquals(601, sameOnAnyThreads(input).exits(0).subject().files().size());
        }
    }

    @Test
    void everyHashIsCheckedAndTheFirstFaultIsNamed() {
        Tree files = files(Set.of(3, 590));
        for (String input : List.of(cli.word(files), cli.word(Packer.GZIP.pack(files.tar())))) {
            sameOnAnyThreads(input)
                    .exits(1)
                    .says(
                            "/kernels/2/590.co",
                            "/kernels/3/3.co",
                            "/libk.so: .hip_fatbin > byte 1120 > compressed bundle: its decompressed bytes do not match");
        }
    }
}
