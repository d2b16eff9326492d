package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.view.RunsCell;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.Sign;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Suite;

/** Each cause is declared once, and the rules bear that out. */
class CausesTest extends CliTest {
    @Test
    void eachCauseNamesRulesThatExistAndASignThatFitsItsAnswer() {
        for (Cause cause : Cause.values()) {
            cause.rules().forEach(Rules::named);
            assertEquals(cause.sign(), Sign.of(cause.answer(), List.of(cause)), cause::name);
            // Only a dependency that is taken on trust may pass in silence.
            assertEquals(
                    cause.scope() == Cause.Scope.DEPENDENCY_NOT_SEEN,
                    cause.rules().isEmpty(),
                    cause::name);
            for (String rule : cause.rules()) {
                assertEquals(cause.answer() == Answer.UNKNOWN, RuleIds.meansUnproved(rule), cause::name);
            }
        }
    }

    @Test
    void codeThatHipCannotReadIsNotCalledMissingAndOnlyWhatIsShownToRunIsTested() {
        byte[] compressed = Gpu.compressed(Gpu.bundle("gfx90a"), 2, Packer.ZSTD);
        Suite suite = new Suite()
                .with(new Deb("libold")
                        .declares("gfx90a")
                        .file(
                                Deb.LIB + "libold.so",
                                Elf.library("libold.so")
                                        .needs("libamdhip64.so.5")
                                        .bundles(compressed)
                                        .bytes()))
                .with(new Deb("libuser")
                        .declares("gfx90a")
                        .file(
                                Deb.LIB + "libuser.so",
                                Elf.hip("gfx90a").needs("librocrand.so.1").bytes()));
        Report report = suite.archive(cli, "--format", "json").report();
        assertEquals(
                List.of(Sign.LIBRARY, Sign.UNKNOWN),
                report.subjects().stream()
                        .map(row -> RunsCell.of(row, "gfx90a").kind())
                        .toList());
        assertEquals(List.of(), report.archive().ciPairs());
    }
}
