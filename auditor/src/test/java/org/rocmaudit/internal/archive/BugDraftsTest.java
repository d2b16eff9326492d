package org.rocmaudit.internal.archive;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Suite;

class BugDraftsTest extends CliTest {
    private final Suite suite = Suite.ofRocm();

    private Cli.Run drafts() {
        return suite.archive(cli, "--format", "bugs");
    }

    private List<String> lines(String... starts) {
        return drafts().out()
                .lines()
                .filter(line -> Stream.of(starts).anyMatch(line::startsWith))
                .toList();
    }

    private static Deb withoutField(String name) {
        return new Deb(name).field("Depends", "libamdhip64-6").library(Elf.hip("gfx1100"));
    }

    @Test
    void subjectsAreWholeSentencesAndAMissingDependencyIsSerious() {
        suite.with(Deb.clean()
                .field("Depends", "libamdhip64-6")
                .library(Elf.hip("gfx90a", "gfx1100").needs("libgone.so.1")));
        assertEquals(
                List.of(
                        "Subject: broken: broken-tests cannot be installed", "Severity: serious",
                        "Subject: liar: liar declares GPU targets but has no GPU code", "Severity: important",
                        "Subject: libdemo1: libdemo1 cannot load libgone.so.1", "Severity: serious",
                        "Subject: libsmi-dev: libsmi-dev has a library link that leads nowhere", "Severity: serious"),
                lines("Subject: ", "Severity: "));
    }

    @Test
    void textFromAPackageStartsNoMail() {
        suite.with(Deb.clean()
                .field("Depends", "libamdhip64-6")
                .library(Elf.hip("gfx90a", "gfx1100").needs("x".repeat(70) + " From me")));
        assertEquals(lines("To: ").size(), lines("From ").size());
        drafts().says("\n>From me");
    }

    @Test
    void eachDraftHasItsHeadersAndACommandThatReproducesIt() {
        drafts().says(
                        "\n\nSource: broken\nVersion: 1.0-1\nSeverity: serious\nJustification: the package is uninstallable\nUser: debian-ai@lists.debian.org\nUsertags: rocm-audit dependency-uninstallable\n\n");
        List<String> commands = lines("  rocm-audit check");
        assertEquals(3, commands.size());
        String mirror = suite.write(cli);
        commands.forEach(command -> cli.run(
                        Words.split(command.replace("rocm-audit ", "").replace("MIRROR", mirror)), "--allow-unsigned")
                .exits(2));
        String overrides = cli.write("o", "# reported as #1123456\nliar: field-without-gpu-code");
        suite.archive(cli, "--format", "bugs", "--overrides", overrides).omits("Source: liar");
        suite.archive(cli, "--format", "html", "--overrides", overrides)
                .says("href=\"https://bugs.debian.org/1123456\"");
    }

    @Test
    void aDraftShowsItsFaultWithStockToolsAndQuotesWhatThePackageSays() {
        suite.with(new Deb("tool")
                .field("Depends", "libamdhip64-6")
                .file(
                        "/usr/bin/it's $(a) {package}",
                        Elf.program().needs("libgone.so.1").bytes()));
        drafts().says(
                        "  apt install -s broken-tests=1.0-1\n",
                        "  apt install -y --no-install-recommends tool=1.0-1\n",
                        "  ldd '/usr/bin/it'\\''s $(a) {package}' | grep 'not found'\n  # prints libgone.so.1 => not found\n")
                .omits("install or depend");
    }

    @Test
    void oneCauseInOneSourceIsOneBug() {
        suite.with(new Deb("libliar-dev").field("Source", "liar").declares("gfx1100"))
                .with(new Deb("tool")
                        .field("Depends", "libamdhip64-6")
                        .file("/usr/bin/a", Elf.program().needs("liba.so.1").bytes())
                        .file("/usr/bin/b", Elf.program().needs("libb.so.1").bytes()));
        assertEquals(List.of("Source: liar", "Source: tool", "Source: tool"), lines("Source: liar", "Source: tool"));
        drafts().says("Usertags: rocm-audit field-without-gpu-code field-on-dev-package\n");
    }

    @Test
    void aFaultOnSeveralArchitecturesIsOneBugThatNamesThem() {
        suite.with(new Deb("user").field("Depends", "libamdhip64-6, lost (>= 1)"))
                .carrying(
                        "arm64",
                        new Deb("libamdhip64-6"),
                        new Deb("user").field("Source", "user (0.9-1)").field("Depends", "libamdhip64-6, lost (>= 2)"))
                .carrying("ppc64el", new Deb("libamdhip64-6"), new Deb("user").field("Depends", "libamdhip64-6"));
        drafts().says("  user [amd64]: ", "read only for amd64.");
        Cli.Run all = suite.archive(cli, "--format", "bugs", "--package", "user", "--arch", "amd64,arm64,ppc64el");
        all.says("  user [amd64 arm64]: ", "Control: found -1 0.9-1\n", "read only for amd64 arm64 ppc64el.");
        assertEquals(1, all.out().lines().filter("Source: user"::equals).count());
    }

    @Test
    void theIndexesTellWhereElseAPackageIsUninstallableOrOnlyBuilt() {
        suite.on("arm64", new Deb("broken-tests").field("Depends", "gone"), new Deb("liar"))
                .on("ppc64el", new Deb("broken-tests"), new Deb("liar").field("Source", "liar (0.9-1)"))
                .on("s390x");
        assertEquals(
                List.of(
                        "    by the indexes, uninstallable also on: arm64",
                        "    built from this source, but not checked, on: arm64"),
                lines("    by the", "    built from"));
    }

    @Test
    void missingFieldsAreOneWishThatSparesTestsAndStable() {
        suite.with(withoutField("liba")).with(withoutField("liba-tests"));
        drafts().says("Subject: liba: liba does not declare its GPU targets", "Severity: wishlist")
                .omits("liba-tests");
        IntStream.range(1, 9).forEach(number -> suite.with(withoutField("libb" + number)));
        assertEquals(9, lines("Severity: wishlist").size());
        drafts().omits("mass-bug").omits("$(shell rocm-target-arch)");
        suite.with(withoutField("libc"));
        drafts().says(
                        "10 source packages do not declare",
                        "   liba: liba [amd64]\n",
                        "cat > template <<'END'\nDear maintainer,\n",
                        "  libc_1.0-1 \\\n\nmass-bug --display --source --no-wrap --severity=wishlist \\\n",
                        "--usertags='rocm-audit field-missing'")
                .omits("Severity: wishlist")
                .omits("--send");
        suite.named("stable");
        drafts().omits("wishlist").says("Source: broken");
    }

    @Test
    void aClashIsABugOnlyOfThePackageThatBringsBothSidesTogether() {
        suite.with(new Deb("top").field("Depends", "libamdhip64-6, middle"))
                .with(new Deb("middle").field("Depends", "libamdhip64-6, left, right"))
                .with(new Deb("left").field("Depends", "libamdhip64-6, leaf"))
                .with(new Deb("right").field("Breaks", "leaf"))
                .with(new Deb("leaf"));
        assertEquals(List.of("Source: middle"), lines("Source: top", "Source: middle", "Source: left"));
        suite.archive(cli).says("middle has to be made installable first");
    }

    @Test
    void aMissingPackageOfItsOwnSourceIsNotLeftToABinNmu() {
        suite.with(new Deb("libx-tests").field("Source", "x").field("Depends", "libamdhip64-6, libx-data"))
                .source("x", "Binary: libx-tests, libx-data\nPackage-List:\n libx-data deb libs optional arch=all")
                .with(new Deb("bystander").field("Depends", "libx-tests"));
        drafts().says("libx-data is an Architecture: all package").omits("bystander");
    }
}
