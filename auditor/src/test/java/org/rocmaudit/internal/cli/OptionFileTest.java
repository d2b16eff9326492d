package org.rocmaudit.internal.cli;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;

class OptionFileTest extends CliTest {
    private Cli.Run checkWith(String file, Object... more) {
        return cli.run("check", Deb.clean(), "--config", cli.write("options", file), List.of(more));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "expect = gfx90a gfx942",
                "--expect=gfx942",
                "--expect gfx942 # MI300",
                "Expect: \"gfx90a, gfx942\"",
                "\ufeff# GPUs\r\n\r\n\texpect\u00a0=\u00a0gfx942 \r\n",
                "[check]\nexpect gfx942\n[field]\nformat json",
                "expect = gfx90a\nexpect = gfx942\nstrict"
            })
    void everyUsualSpellingCounts(String file) {
        checkWith(file).exits(2).says("cannot run on gfx942").omits("using the options");
    }

    @Test
    void theCommandLineWinsOverTheSectionAndThatOverTheTop() {
        String file = "expect = gfx942\nfail-on = info\nquiet = no\n[check]\nfail-on = none\n";
        checkWith(file).exits(0).says("fix ");
        checkWith(file, "--fail-on", "error", "--expect", "gfx906").exits(2).says("gfx906 gfx942");
        checkWith("expect = gfx942\nsuppress = field-style, expected-target-missing")
                .exits(0);
        checkWith("[archive]\nexpect = gfx942").exits(0);
    }

    @Test
    void theUsualFileIsFoundAndAnnounced() {
        cli.write("debian/changelog", "other (1) unstable; urgency=low\n");
        cli.write("debian/rocm-audit.conf", "expect = gfx942\n");
        cli.run("check", Deb.clean()).exits(2).says("using the options in debian/rocm-audit.conf");
        cli.run("field", Deb.clean()).exits(0).omits("using the options");
        cli.run("check", Deb.clean(), "--no-config").exits(0);
        cli.write("rocm-audit.conf", "expect = gfx90a\n");
        cli.run("check", Deb.clean()).exits(2).says("using the options in debian/rocm-audit.conf");
    }

    @Test
    void aFileThatNobodyNamedWritesOnlyBelowTheWorkingDirectory() {
        Cli inside =
                new Cli(new Tree().link("up", "..").link("dangling", "../new").writeTo(work.resolve("tree")));
        for (String place : List.of("../victim", "up/victim", "dangling", work + "/victim")) {
            inside.write("rocm-audit.conf", "output = json=" + place);
            inside.run("check", Deb.clean()).exits(1).says("rocm-audit.conf:1: this line writes outside");
        }
        inside.run("check", Deb.clean(), "--config", "rocm-audit.conf").exits(0);
        inside.write("rocm-audit.conf", "expect = gfx90a\n[archive]\noutput = site=../site");
        inside.run("check", Deb.clean()).exits(0);
        inside.write("rocm-audit.conf", "output = json=report.json");
        inside.run("check", Deb.clean()).exits(0).says("using the options in rocm-audit.conf");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "expekt = gfx90a|unknown option '--expekt'; nearest: --expect",
                "[chekc]|unknown command 'chekc'",
                "= gfx90a|expected 'OPTION = VALUE'",
                "expect|--expect needs a value",
                "expect = no-such-gpu|no-such-gpu",
                "quiet = perhaps|--quiet takes yes or no",
                "fail-on = sometimes|sometimes",
                "jobs = 0|must be at least 1",
                "suppress = field-mising|unknown rule",
                "limit = table-size=lots|expected a number",
                "overrides = absent|absent",
                "max-size = big|--max-size needs a size",
                "at = opt|absolute path",
                "output = pdf=x|unknown format",
                "retries = 2|only once",
                "no-cache = no|only once",
                "config = other|belongs on the command line"
            })
    void aWrongLineIsNamed(String line, String cause) {
        checkWith("retries = 1\nno-cache\n" + line + "\nexpect = gfx90a\n")
                .exits(1)
                .says("options:3: ", cause);
    }

    @Test
    void aMistakeOnTheCommandLineIsNotBlamedOnTheFile() {
        checkWith("expect = gfx90a", "--suppress", "nothing")
                .exits(1)
                .says("unknown rule")
                .omits("options:");
        cli.run("check", Deb.clean(), "--config", "absent").exits(1).says("absent");
    }
}
