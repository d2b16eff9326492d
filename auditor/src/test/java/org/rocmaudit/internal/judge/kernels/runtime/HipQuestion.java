package org.rocmaudit.internal.judge.kernels.runtime;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.audit.report.SupportReport;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.Processor;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.target.XnackMode;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.Cli;

/**
 * One question for a HIP runtime: which entry of this bundle, or this bare object, does it load on this GPU?
 *
 * @param format bare, plain, wide (plain, with an entry table beyond 4096 bytes), or compressed as in v3-zstd
 * @param kind how the entries' ids begin: their kind, or all that precedes the target
 * @param forced whether HIP_FORCE_SPIRV_CODEOBJECT is set
 */
record HipQuestion(
        String suite, String gpu, String format, String kind, boolean forced, int version, List<String> entries) {
    static final String NONE = "none";

    private static final List<String> SUITES = List.of("trixie", "sid", "experimental");
    private static final List<String> FORMATS = List.of(
            "plain", "plain", "plain", "plain", "plain", "bare", "wide", "v1-zlib", "v1-zstd", "v2-zstd", "v2-zlib",
            "v3-zstd", "v3-zstd");
    private static final List<String> ODD_IDS = Words.split("""
            hip-amdgpu-amd-amdhsa-- hip-amdgpu9.0a-amd-amdhsa-- hip-amdgcn-amd-amdhsa-llvm- hip-amdgcn-amd-amdhsa-
            hipv4-amdgpu-amd-amdhsa-- hipv4-amdgcn-amd-amdhsa-unknown- openmp-amdgcn-amd-amdhsa-- hcc-amdgcn-amd-amdhsa--""");

    /** The families that clang-22 can compile for. Most questions stay within one, where the choices are. */
    private static final List<List<String>> FAMILIES = Stream.of(
                    "gfx9-generic gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c",
                    "gfx9-4-generic gfx908 gfx90a gfx942 gfx950",
                    "gfx10-1-generic gfx1010 gfx1011 gfx1012 gfx1013",
                    "gfx10-3-generic gfx1030 gfx1031 gfx1032 gfx1035 gfx1036",
                    "gfx11-generic gfx1100 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153",
                    "gfx12-generic gfx1200 gfx1201 gfx1250 gfx803 gfx802")
            .map(Words::split)
            .toList();

    private static final TargetTable TABLE = TargetTable.bundled();

    static HipQuestion random(Random random) {
        List<String> family = pick(FAMILIES, random);
        String processor = pick(family.subList(1, family.size()), random);
        String format = pick(FORMATS, random);
        List<String> names = new ArrayList<>(family);
        names.add(GpuTarget.AMD_SPIRV);
        Collections.shuffle(names, random);
        names.removeIf(name -> format.equals("bare") && name.equals(GpuTarget.AMD_SPIRV));
        names = new ArrayList<>(names.subList(0, format.equals("bare") ? 1 : 1 + random.nextInt(4)));
        if (random.nextInt(3) == 0 && !names.contains(processor)) {
            names.set(random.nextInt(names.size()), processor);
        }
        return new HipQuestion(
                pick(SUITES, random),
                withFeatures(processor, 1, random),
                format,
                pick(List.of(pick(ODD_IDS, random), "hip", "hipv4", "hipv4", "hipv4"), random),
                random.nextInt(10) == 0,
                pick(List.of(4, 5, 5, 5, 6), random),
                names.stream().map(name -> withFeatures(name, 5, random)).toList());
    }

    private static <T> T pick(List<T> items, Random random) {
        return items.get(random.nextInt(items.size()));
    }

    /** Sets each feature that the processor has, one time in so many. */
    private static String withFeatures(String name, int rarity, Random random) {
        StringBuilder id = new StringBuilder(name);
        for (String feature : TABLE.named(name).map(Processor::features).orElse(List.of())) {
            if (TABLE.xnackOf(name) != XnackMode.ALWAYS && random.nextInt(rarity) == 0) {
                id.append(':').append(feature).append(random.nextBoolean() ? '+' : '-');
            }
        }
        return id.toString();
    }

    static HipQuestion parse(List<String> row) {
        return new HipQuestion(
                row.get(0),
                row.get(1),
                row.get(2),
                row.get(3),
                row.get(4).equals("forced"),
                Integer.parseInt(row.get(5)),
                Words.split(row.get(6), ","));
    }

    @Override
    public String toString() {
        return String.join(
                " ", suite, gpu, format, kind, forced ? "forced" : "-", "" + version, String.join(",", entries));
    }

    /** The file, around objects that the function gives for a target and a code object version. */
    byte[] file(BiFunction<String, Integer, byte[]> object) {
        Function<String, byte[]> code = id -> object.apply(id, id.contains("generic") ? 6 : version);
        if (format.equals("bare")) {
            return code.apply(entries.get(0));
        }
        Map<String, byte[]> payloads = new LinkedHashMap<>();
        payloads.put("host-x86_64-unknown-linux-gnu-" + (format.equals("wide") ? "x".repeat(4040) : ""), new byte[0]);
        for (String id : entries) {
            String usual = kind.replaceFirst("-.*", "") + (id.equals(GpuTarget.AMD_SPIRV) ? "-spirv64" : "-amdgcn")
                    + "-amd-amdhsa--";
            payloads.put(
                    (ODD_IDS.contains(kind) && !id.equals(GpuTarget.AMD_SPIRV) ? kind : usual) + id, code.apply(id));
        }
        byte[] bundle = Gpu.bundle(payloads, 4096);
        return format.startsWith("v")
                ? Gpu.compressed(bundle, format.charAt(1) - '0', format.endsWith("zlib") ? Packer.ZLIB : Packer.ZSTD)
                : bundle;
    }

    /** The processor or generic target that rocm-audit expects to be loaded, or "none". */
    String modelled(Cli cli, byte[] file, Object runtime) {
        Object input = forced
                ? new Oci().layer("COPY", new Tree().file("k.co", file)).env(GpuEnvironment.FORCE_SPIRV + "=1")
                : file;
        SupportReport report = cli.run("supports", "--format", "json", gpu, input, "--with", runtime)
                .json(SupportReport.class);
        Matcher chosen = Pattern.compile("gfx[0-9a-z-]+|amdgcnspirv")
                .matcher(report.results().get(0).binaries().get(0).reason());
        return report.answer() == Answer.YES && chosen.find() ? chosen.group() : NONE;
    }
}
