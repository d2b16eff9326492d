package org.rocmaudit.internal.judge.kernels.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.testing.CliTest;

/** Replays what Debian's real runtimes answered, with stand-ins that have only their names and marks. */
class RecordedAnswersTest extends CliTest {
    static Tree runtime(String suite) {
        return switch (suite) {
            case "trixie" -> runtime("5.7.31921", "1.13.0", Elf.library("libamd_comgr.so.2"), "libamd_comgr.so.2");
            case "sid" -> runtime("6.4.43484", "1.15.0", withoutSpirv(), "libamd_comgr.so.3");
            default -> runtime("7.2.53211", "1.18.0", withoutSpirv(), "libamd_comgr.so.3");
        };
    }

    private static Elf withoutSpirv() {
        return Elf.library("libamd_comgr.so.3").mentions("Comgr is built with -DCOMGR_DISABLE_SPIRV.");
    }

    private static Tree runtime(String hip, String rocr, Elf comgr, String comgrName) {
        String soname = "libamdhip64.so." + hip.charAt(0);
        return new Tree()
                .file(Deb.LIB + "libamdhip64.so." + hip, Elf.library(soname).needs("libhsa-runtime64.so.1"))
                .link(Deb.LIB + soname, "libamdhip64.so." + hip)
                .file(Deb.LIB + "libhsa-runtime64.so." + rocr, Elf.library("libhsa-runtime64.so.1"))
                .link(Deb.LIB + "libhsa-runtime64.so.1", "libhsa-runtime64.so." + rocr)
                .file(Deb.LIB + comgrName, comgr);
    }

    @Test
    void modelGivesEveryRecordedAnswer() {
        Map<String, String> runtimes = new HashMap<>();
        List<DataLine> rows = DataLine.parse(Resources.text("hip-answers.txt"));
        for (DataLine row : rows) {
            HipQuestion question = HipQuestion.parse(row.words());
            String runtime = runtimes.computeIfAbsent(question.suite(), suite -> cli.word(runtime(suite)));
            assertEquals(
                    row.words().get(7),
                    question.modelled(cli, question.file((id, version) -> Gpu.code(id, 1, version)), runtime),
                    question::toString);
        }
        assertEquals(3, runtimes.size());
    }
}
