package org.rocmaudit.internal.judge.kernels.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

/**
 * Puts random questions to Debian's real HIP runtimes. It downloads them, so it is run by hand; see
 * docs/runtimes.md. With -Drecord=true the answers replace those that RecordedAnswersTest replays.
 */
class HipOracleCheck extends CliTest {
    private static final String ASK =
            TOP.resolve("src/hip-oracle/ask").toAbsolutePath().toString();

    private final Map<String, String> runtimes = new HashMap<>();

    @Test
    void modelAgreesWithTheRealRuntimes() throws Exception {
        Programs.require("clang++-22", "mmdebstrap", "cc", "nm");
        cli.write("k.hip", "extern \"C\" __attribute__((global)) void k(float *v) { *v = 0; }\n");
        Random random = new Random(Long.getLong("seed", 1));
        List<String> rows = new ArrayList<>(
                List.of("# SUITE GPU FORMAT KIND SPIR-V VERSION ENTRIES LOADED, as HipOracleCheck recorded them."));
        List<String> disagreements = new ArrayList<>();
        for (int left = Integer.getInteger("questions", 600); left > 0; left--) {
            HipQuestion question = HipQuestion.random(random);
            byte[] file = question.file(this::compile);
            String real = ask(question, file);
            String modelled = question.modelled(cli, file, runtimes.computeIfAbsent(question.suite(), this::runtime));
            rows.add(question + " " + real);
            if (!real.equals(modelled)) {
                disagreements.add(question + ": HIP loads " + real + ", the model " + modelled + "\n");
            }
        }
        if (Boolean.getBoolean("record")) {
            Files.write(TOP.resolve("auditor/src/test/resources/org/rocmaudit/hip-answers.txt"), rows);
        }
        assertEquals(List.of(), disagreements);
    }

    private String ask(HipQuestion question, byte[] file) {
        String said = sh((question.forced() ? "HIP_FORCE_SPIRV_CODEOBJECT=1 " : "") + ASK + " " + question.suite() + " "
                + question.gpu() + " " + cli.write("asked.co", file) + " || [ $? = 2 ]");
        String loaded = Words.split(said, ":").get(0);
        // The mock ROCr takes anything. The real one refuses a bare generic object outside its family.
        boolean stranger = loaded.contains("generic")
                && !TargetTable.bundled().isMember(GpuTarget.processorOf(question.gpu()), loaded);
        return stranger ? HipQuestion.NONE : loaded;
    }

    /** The real HIP, ROCr and comgr, without the rest of their system. */
    private String runtime(String suite) {
        String libraries = suite + "/" + Deb.LIB;
        sh("mkdir -p " + libraries + "; from=$(" + ASK + " " + suite + " --root)/" + Deb.LIB
                + "; cp -a $from/libamdhip64.so.* $from/libamd_comgr.so.* $from/libhsa-runtime64.so.* " + libraries);
        return suite;
    }

    private byte[] compile(String target, int version) {
        if (target.equals(GpuTarget.AMD_SPIRV)) {
            return Gpu.SPIRV;
        }
        String name = target + "." + version + ".o";
        sh("[ -f " + name + " ] || clang++-22 -x hip -nogpuinc -nogpulib -O2 --cuda-device-only --no-gpu-bundle-output"
                + " -mcode-object-version=" + version + " --offload-arch=" + target + " -c k.hip -o " + name);
        try {
            return Files.readAllBytes(work.resolve(name));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private String sh(String script) {
        try {
            return Programs.sh(work, script);
        } catch (Exception e) {
            throw new AssertionError(script, e);
        }
    }
}
