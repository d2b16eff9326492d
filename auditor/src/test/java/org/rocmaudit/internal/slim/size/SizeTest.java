package org.rocmaudit.internal.slim.size;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.slim.closure.ClosureReport;
import org.rocmaudit.internal.testing.CliTest;

class SizeTest extends CliTest {
    private SizeReport size(Object... arguments) {
        return cli.run("size", "--format", "json", List.of(arguments)).json(SizeReport.class);
    }

    @Test
    void deletedBytesAreShippedAndCountAgainstTheBudget() {
        Oci image = new Oci()
                .layer(
                        "ADD",
                        new Tree()
                                .file("opt/big", new byte[5000])
                                .file("opt/kept", new byte[300])
                                .hardLink("opt/same", "opt/kept"))
                .layer("RUN rm", new Tree().file("opt/.wh.big", "").file("srv/<b>", new byte[20]));
        SizeReport report = size(image);
        assertEquals(new SizeReport.Totals(2, 320, 5320), report.totals());
        List<SizeReport.LayerSize> layers = report.breakdown().layers();
        assertEquals(
                List.of("layer 1: ADD 5300 5000", "layer 2: RUN rm 20 0"),
                layers.stream()
                        .map(layer -> layer.name() + " " + layer.bytes() + " " + layer.deletedBytes())
                        .toList());
        assertNotEquals(layers.get(0).digest(), layers.get(1).digest());
        cli.run("size", image, "--format", "html")
                .says("layer 2: RUN rm [" + layers.get(1).digest().substring(0, 19) + "]");
        assertEquals(
                List.of(new SizeReport.Part("/opt/big", 5000)),
                report.breakdown().deleted());
        assertEquals(
                List.of(new SizeReport.Part("/opt", 300), new SizeReport.Part("/srv", 20)),
                report.breakdown().directories());
        assertEquals(
                new SizeReport.Totals(1, 20, 5020),
                size(image, "--without", "opt").totals());
        cli.run("size", image, "--max-size", "5.32kB").exits(0).says("5.0 kB ###################. /opt/big");
        cli.run("size", image, "--max-size", "5319").exits(2).says("size-over-budget");
        cli.run("size", image, "--max-size", "big").exits(1);
        cli.run("size", image, "--format", "html")
                .exits(0)
                .says("<svg", "/srv/&lt;b&gt;")
                .omits("<b>");
    }

    @Test
    void thePageAccountsForTheFilesThatItDoesNotList() {
        Tree tree = new Tree().file("lib/libfat.so", Elf.hip("gfx90a", "gfx1100"));
        for (int i = 0; i < 50; i++) {
            tree.file("kernels/k" + i + "_gfx90a.kpack", Gpu.kpack("gfx90a", false, "demo#0"));
        }
        SizeReport.Pruning pruning = size(tree, "--target", "gfx1100").pruning();
        assertTrue(pruning.largest().stream().allMatch(file -> file.name().startsWith("/kernels/")));
        assertEquals("/lib/libfat.so", pruning.shrunk().get(0).name());
        cli.run("size", tree, "--format", "html")
                .says("and 40 more files", "Files that must stay", ">(smaller files) ");
    }

    @Test
    void storedAndInflatedBytesAreToldApart() {
        byte[] packed = Gpu.compressed(Gpu.bundle("gfx90a", "gfx1100"), 3, Packer.ZSTD);
        Elf library = Elf.library("libx.so").bundles(packed);
        SizeReport.TargetSize code = size(library).targets().get(0);
        assertEquals(Gpu.code("gfx90a").length, code.inflatedBytes());
        assertTrue(code.storedBytes() > 0 && code.storedBytes() <= packed.length / 2, code.toString());
        cli.run("list", library).says(" uncompressed)");
        cli.run("list", Elf.hip("gfx90a")).omits("uncompressed");
    }

    @Test
    void savingsAreApartForWholeFilesAndForCodeInBinaries() {
        byte[] archive = Gpu.kpack("gfx942", false, "demo#0");
        Tree tree = new Tree()
                .file("lib/libfat.so", Elf.hip("gfx90a", "gfx11-generic"))
                .file("lib/libdemo.so.1", Elf.library("libdemo.so.1").split(1))
                .file(".kpack/demo_gfx942.kpack", archive)
                .file(".kpack/demo_gfx1100.kpack", Gpu.kpack("gfx1100", false, "demo#0"));
        long object = Gpu.code("gfx90a").length;
        SizeReport.Pruning pruning = size(tree, "--target", "gfx1100").pruning();
        assertEquals(
                List.of(1, (long) archive.length, object, object),
                List.of(
                        pruning.files(),
                        pruning.fileBytes(),
                        pruning.storedInBinaries(),
                        pruning.inflatedInBinaries()));
        assertEquals(3, size(tree, "--entry", "libfat.so").unreached().files());
        assertEquals(
                size(tree).totals().bytes(),
                cli.run("closure", "--format", "json", tree)
                        .json(ClosureReport.class)
                        .bytes());
    }
}
