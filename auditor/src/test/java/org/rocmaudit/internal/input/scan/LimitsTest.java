package org.rocmaudit.internal.input.scan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Samples;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.testing.CliTest;

class LimitsTest extends CliTest {
    private static byte[] nested(int depth) {
        byte[] inner = depth == 0 ? Gpu.code("gfx90a") : nested(depth - 1);
        return new Out()
                .text("!<arch>\n")
                .text(String.format(Locale.ROOT, "%-48s%-10d`\n", "m/", inner.length))
                .raw(inner)
                .done();
    }

    @ParameterizedTest
    @CsvSource({
        "entries=1",
        "name-length=20",
        "names-size=30",
        "file-size=100",
        "stream-size=2K",
        "table-size=100",
        "bundle-entries=2",
        "code-objects=1",
        "decoder-window=1K"
    })
    void eachLimitRefusesAndNamesItself(String limit) {
        byte[] deb = Samples.of("libdemo1_1.0-1_amd64.deb");
        cli.check(deb, "--limit", limit).exits(1).says("past the limit " + limit.substring(0, limit.indexOf('=') + 1));
    }

    @Test
    void nestingAndExpansion() {
        assertEquals(List.of("gfx90a"), cli.check(nested(3)).exits(0).subject().built());
        cli.check(nested(50)).exits(1).says("nesting=4");
        byte[] zeros =
                Packer.ZSTD.pack(new Tree().file("zeros", new byte[30 << 20]).tar());
        cli.check(zeros).exits(0);
        cli.check(zeros, "--limit", "expansion-allowance=1M").exits(1).says("expansion=2000");
        cli.check(zeros, "--limit", "expanson=1").exits(1).says("nearest: expansion");
    }

    @Test
    void bundleWithoutAHashIsReadToItsEndOrRefused() {
        byte[] object = Gpu.code("gfx90a");
        int headers = object.length - 384;
        byte[] padded = new Out()
                .raw(Arrays.copyOf(object, headers))
                .raw(new byte[4 << 20])
                .raw(Arrays.copyOfRange(object, headers, object.length))
                .done();
        byte[] withoutSymbols = Out.patched(Out.patched(padded, 40, 8, headers + (4 << 20)), padded.length - 124, 4, 1);
        byte[] bundle = Gpu.compressed(Gpu.bundle(Map.of(Gpu.ID + "gfx90a", withoutSymbols)), 3, Packer.ZSTD);
        cli.check(bundle).exits(2).says("code-object-damaged");
        byte[] withoutHash = Out.patched(bundle, 24, 8, 0);
        cli.check(withoutHash, "--limit", "bundle-tail=1M").exits(1).says("bundle-tail");
        cli.check(withoutHash).exits(2).says("code-object-damaged");
    }

    @Test
    void manualListsEveryLimit() throws IOException {
        String manual = Files.readString(TOP.resolve("docs/limits.md"));
        for (Limit limit : Limit.values()) {
            int unit = Math.min(3, Long.numberOfTrailingZeros(limit.standard()) / 10);
            String value = (limit.standard() >> (10 * unit))
                    + List.of("", "K", "M", "G").get(unit);
            assertTrue(manual.contains("| `" + Words.label(limit) + "` | " + value + " |"), limit + " " + value);
        }
    }
}
