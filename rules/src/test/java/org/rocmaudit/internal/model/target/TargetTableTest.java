package org.rocmaudit.internal.model.target;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.Facts;

class TargetTableTest {
    private static String error(String table) {
        return assertThrows(UsageException.class, () -> TargetTable.withAdditions(Map.of("t", table)))
                .getMessage();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RX 6700 XT                      | gfx1031
            rx6700xt                        | gfx1031
            AMD Radeon(TM) RX-6700XT        | gfx1031
            6800                            | gfx1030
            RX 6800M                        | gfx1031
            780M                            | gfx1103
            Radeon 780m Graphics            | gfx1103
            mi 300 x                        | gfx942
            MI300                           | gfx942
            MI25                            | gfx900
            Instinct MI250:xnack+           | gfx90a:xnack+
            RX 7900                         | gfx1100
            radeon ai pro r9700             | gfx1201
            strix halo                      | gfx1151
            Radeon VII                      | gfx906
            gfx90a RX 7900 XTX gfx803       | gfx90a gfx1100 gfx803
            MI308X MI455X W6400             | gfx942 gfx1250 gfx1034
            RX 7600M XT, RX 6750 GRE 12GB   | gfx1102 gfx1031
            Ryzen AI Max+ 395               | gfx1151
            Ryzen AI 9 HX PRO 370           | gfx1150
            Ryzen 7 7840U, ryzen 5700g      | gfx1103 gfx90c
            AMD Ryzen 9 7950X 16-Core Processor               | gfx1036
            model name : AMD RYZEN AI MAX+ 395 w/ Radeon 8060S | gfx1151
            Marketing Name:  AMD Instinct MI300X VF           | gfx942
            Name: amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-   | gfx90a:sramecc+:xnack-
            03:00.0 VGA compatible controller: Advanced Micro Devices, Inc. [AMD/ATI] Navi 22 [Radeon RX 6700/6700 XT/6750 XT / 6800M/6850M XT] (rev c1) | gfx1031
            c1:00.0 Display controller [0380]: Advanced Micro Devices, Inc. [AMD/ATI] Device [1002:1586] (rev c1) | gfx1151
            03:00.0 VGA compatible controller: Advanced Micro Devices, Inc. [AMD/ATI] Device 7550 (rev c0) | gfx1201
            Advanced Micro Devices, Inc. [AMD/ATI] Aqua Vanjaram [Instinct MI350X] | gfx950
            Advanced Micro Devices, Inc. [AMD/ATI] Vega 10 XL/XT [Radeon RX Vega 56/64] | gfx900
            Ryzen 9 7950X with RX 7900 XTX         | gfx1036 gfx1100
            AMD Ryzen 9 6900HX + Radeon RX 6850M XT | gfx1035 gfx1031
            AMD Ryzen 7 5700G with Radeon Graphics | gfx90c
            Vega 12 [Radeon Pro Vega 20]           | gfx904
            AMD Instinct MI250X/MI250              | gfx90a
            AMD Radeon RX 6700 XT (radeonsi, navi22, LLVM 19.1.7) | gfx1031
            MI210 MI300X; RX 7600, Vega 64  | gfx90a gfx942 gfx1102 gfx900
            """)
    void productNamesStandForTheirProcessors(String typed, String targets) {
        assertEquals(targets, Words.spaced(Facts.TABLE.select(typed)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RX 7700     | may be several GPUs; name one of: Radeon RX 7700 XT (gfx1101), RX 7700S (gfx1102)
            RX 6700 XTX | unknown GPU 'RX 6700 XTX'; nearest: RX 6700 XT (gfx1031)
            Radeon RX Vega 10 | unknown GPU
            Radeon Pro 5600M | may be several GPUs
            01:00.0 PCI bridge: Advanced Micro Devices, Inc. [AMD/ATI] Navi 10 XL Upstream Port of PCI Express Switch | is not a GPU
            Ryzen 5 7500F | unknown GPU
            Ryzen 7 5800X | unknown GPU
            00:01.0 Advanced Micro Devices, Inc. [AMD/ATI] Device 9999 | unknown GPU 'Device 9999'
            MI2         | unknown GPU
            Radeon      | unknown GPU
            """)
    void doubtfulNameIsRefused(String typed, String message) {
        String said = assertThrows(UsageException.class, () -> Facts.TABLE.select(typed))
                .getMessage();
        assertTrue(said.contains(message), said);
    }

    @Test
    void ofACardsLinesOnlyThatOfItsGpuCounts() {
        assertEquals("gfx1102", Words.spaced(Facts.TABLE.select("""
  02:00.0 PCI bridge: Advanced Micro Devices, Inc. [AMD/ATI] Navi 10 XL Downstream Port of PCI Express Switch
  03:00.0 VGA compatible controller: Advanced Micro Devices, Inc. [AMD/ATI] Navi 33 [Radeon RX 7700S/7600S]
  03:00.1 Audio device: Advanced Micro Devices, Inc. [AMD/ATI] Navi 31 HDMI/DP Audio
  """)));
    }

    @Test
    void xnackFollowsTheKernelsDefaults() {
        BiFunction<String, Feature, Feature> mode =
                (gpu, asked) -> Facts.TABLE.inMode(Facts.gpu(gpu), asked).xnack();
        assertEquals(
                List.of(Feature.OFF, Feature.ON, Feature.ON, Feature.OFF, Feature.OFF, Feature.ON, Feature.ON),
                List.of(
                        mode.apply("gfx90a", Feature.ANY),
                        mode.apply("gfx90a", Feature.ON),
                        mode.apply("gfx90c", Feature.ANY),
                        mode.apply("gfx902", Feature.OFF),
                        mode.apply("gfx1010", Feature.ON),
                        mode.apply("gfx1250", Feature.OFF),
                        mode.apply("gfx1010:xnack+", Feature.ANY)));
    }

    @Test
    void usersTableExtendsRuntimesAndOverrides() {
        TargetTable table = TargetTable.withAdditions(Map.of("t", """
                processor gfx1155 mach=0xf1 generic=gfx11-generic
                runtime hip 7.3 like=7.2 gpus+=gfx1155, gfx1250 gpus-=gfx803 bundles-=v1
                override gfx1151 gfx1155
                """));
        RuntimeRelease release =
                table.runtimes().find(RuntimePart.HIP, "7.3", true).orElseThrow();
        assertEquals(
                List.of("gfx950", "gfx1155", "gfx1250"),
                Stream.of("gfx803", "gfx950", "gfx1155", "gfx1250")
                        .filter(release::accepts)
                        .toList());
        assertEquals(
                List.of("v3-zstd"),
                Stream.of("v1-zlib", "v3-zstd").filter(release::reads).toList());
        assertFalse(table.runtimes()
                .find(RuntimePart.HIP, "7.2", false)
                .orElseThrow()
                .accepts("gfx1155"));
        assertEquals(List.of("gfx1151"), table.overridesFor("gfx1155"));
    }

    @Test
    void wrongLineNamesItsPlaceAndCause() {
        assertEquals("t:2: no earlier line defines HIP 9.9", error("\nruntime hip 7.3 like=9.9"));
        assertEquals("t:1: spirv takes =yes or =no, found 'maybe'", error("runtime hip 7.3 spirv=maybe"));
        assertTrue(error("runtime hip 7.3 gpu=gfx90a").startsWith("t:1: unknown setting 'gpu'; nearest: gpus"));
        assertTrue(error("runtime cuda 12.0").startsWith("t:1: expected 'runtime hip'"));
        assertEquals("t:1: override gfx1030 names no GPU that works as it", error("override gfx1030"));
    }
}
