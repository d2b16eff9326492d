package org.rocmaudit.internal.cli;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.internal.archive.format.ArchiveFormat;
import org.rocmaudit.internal.output.Format;
import org.rocmaudit.internal.output.OwnOutput;
import org.rocmaudit.internal.output.format.ReportFormats;
import org.rocmaudit.internal.slim.size.SizeFormats;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Suite;

/** Every format recognises what it writes, whichever section of the report comes first. */
class OwnOutputTest extends CliTest {
    private static final String ASKS = "Build-Depends: pkg-rocm-tools";

    private static Deb library(String version) {
        return Deb.clean().field("Version", version).field("Maintainer", "\u00c5sa <a@example.org>");
    }

    private static Suite sound(Deb deb) {
        return new Suite().with(new Deb("libamdhip64-6")).with(deb).source("libdemo1", ASKS);
    }

    private static Suite withExperimental() {
        return sound(library("1.0-1"))
                .beside("experimental", new Suite().with(library("2.0-1")).source("libdemo1", "2.0-1", ASKS));
    }

    private void assertRecognised(List<? extends Format<?>> formats, Function<List<String>, Cli.Run> command)
            throws IOException {
        for (Format<?> format : formats) {
            if (format instanceof Format.Document) {
                for (String more : List.of("--no-config", "--quiet")) {
                    Cli.Run run = command.apply(List.of("--format", format.name(), more))
                            .omits("internal error");
                    Path file = cli.path(cli.write("out", run.out()));
                    assertTrue(OwnOutput.isIn(file, List.of(format)), () -> format.name() + ":\n" + run.out());
                }
            }
        }
    }

    private void assertRecognised(Suite suite, String... options) throws IOException {
        Cli.Run audit = suite.archive(
                cli,
                Stream.concat(Stream.of("--format=json"), Stream.of(options)).toArray());
        assertTrue(audit.out().startsWith("{"), audit.err());
        cli.write("report.json", audit.out());
        assertRecognised(ArchiveFormat.all(), format -> cli.run("merge", "report.json", format));
    }

    @Test
    void theFormatsOfCheck() throws IOException {
        String overrides = cli.write("overrides", "declared-target-missing\nfield-style");
        for (List<?> arguments : List.of(
                List.of(cli.word(Deb.clean())),
                List.of(cli.word(Deb.clean().declares("gfx942"))),
                List.of(cli.word(Deb.clean().declares("gfx942")), "--overrides", overrides, "--show-overrides"),
                List.of(cli.write("\u00c5/notes", "no GPU code")),
                List.of("absent.deb"))) {
            assertRecognised(ReportFormats.ALL, format -> cli.run("check", arguments, format));
        }
    }

    @Test
    void theFormatsOfSize() throws IOException {
        String deb = cli.word(Deb.clean());
        for (String option : List.of("--no-config", "--target=gfx90a", "--target=gfx803", "--max-size=1")) {
            assertRecognised(SizeFormats.ALL, format -> cli.run("size", deb, option, format.subList(0, 2)));
        }
    }

    @Test
    void theFormatsOfArchive() throws IOException {
        assertRecognised(new Suite().with(new Deb("vim")));
        assertRecognised(sound(library("1.0-1")));
        assertRecognised(sound(library("1.0-1").declares("gfx942")));
        assertRecognised(sound(library("1.0-1")), "--expect", "gfx90a");
        assertRecognised(sound(library("1.0-1")).on("s390x"), "--expect", "gfx90a");
        assertRecognised(Suite.ofRocm(), "--expect", "gfx1200");
        assertRecognised(Suite.ofRocm(), "--index-only");
        assertRecognised(Suite.ofRocm(), "--index-only", "--expect", "gfx1200");
        assertRecognised(Suite.ofRocm(), "--pretend", "librocblas4=-gfx1030");
        assertRecognised(withExperimental(), "--overlay", "experimental");
        assertRecognised(withExperimental(), "--overlay", "experimental", "--index-only");
    }

    @Test
    void anOptionFileMayRenewThePlanOfAnOverlay() {
        cli.write("rocm-audit.conf", "output = nmu=plan.txt\noutput = ben=plan.ben\noutput = text=plan.log");
        for (int run = 0; run < 2; run++) {
            withExperimental().archive(cli, "--overlay", "experimental").exits(0);
        }
    }
}
