package org.rocmaudit.internal.archive;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.internal.archive.format.ArchiveFormat;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.input.deb.ArchitectureList;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.OwnOutput;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;
import org.rocmaudit.internal.testing.Suite;

/** Which sources an overlay makes unbuildable, held against Debian's own tools. */
class BuildabilityTest extends CliTest {
    private static final Map<String, String> SOURCES = Map.ofEntries(
            Map.entry("direct", "Build-Depends: libsmi-dev"),
            Map.entry("indirect", "Build-Depends: libpapi-dev"),
            Map.entry("restricted", "Build-Depends: libsmi-dev [any-amd64]"),
            Map.entry("arm", "Build-Depends-Arch: libsmi-dev [any-arm]"),
            Map.entry("hurd", "Build-Depends: libsmi-dev [hurd-any]"),
            Map.entry("profile", "Build-Depends: libsmi-dev <stage1>"),
            Map.entry("first", "Build-Depends: libsmi-dev | libc6"),
            Map.entry("second", "Build-Depends: libc6 [amd64] | libsmi-dev"),
            Map.entry("range", "Build-Depends: libsmi-dev (<< 2) | libsmi-dev (>= 2)"),
            Map.entry("pinned", "Build-Depends: libsmi-dev (<< 2) [linux-any]"),
            Map.entry("docs", "Build-Depends-Indep: libsmi1"),
            Map.entry("conflict", "Build-Depends: libsmi-dev [amd64]\nBuild-Conflicts: drm"),
            Map.entry("already", "Build-Depends: libsmi-dev, gone"));

    private static Deb smi(String name, String version, String depends) {
        return new Deb(name)
                .field("Source", "smi")
                .field("Maintainer", "ROCm")
                .field("Version", version)
                .field("Depends", depends);
    }

    private static List<Deb> staying() {
        return List.of(
                new Deb("libc6"),
                new Deb("build-essential"),
                new Deb("drm"),
                new Deb("libpapi-dev").field("Depends", "libsmi-dev"));
    }

    private static List<Deb> before() {
        return Stream.concat(
                        staying().stream(), Stream.of(smi("libsmi1", "1", "libc6"), smi("libsmi-dev", "1", "libsmi1")))
                .toList();
    }

    private static List<Deb> arriving() {
        return List.of(smi("libsmi2", "2", "drm"), smi("libsmi-dev", "2", "libsmi2"));
    }

    private static Suite suite() {
        Suite experimental = new Suite().source("smi", "2", "Architecture: amd64\nBinary: libsmi2, libsmi-dev");
        arriving().forEach(experimental::with);
        Suite sid = new Suite().on("armhf", before().toArray(Deb[]::new)).beside("experimental", experimental);
        before().forEach(sid::with);
        SOURCES.forEach((name, fields) -> sid.source(name, "Architecture: any all\n" + fields));
        return sid;
    }

    private Set<String> unbuildable(List<Deb> packages, String architecture) throws Exception {
        String host = architecture.equals("all") ? "amd64" : architecture;
        cli.write(
                "Packages",
                packages.stream()
                        .map(deb -> deb.field("Architecture", host).control() + "\n")
                        .collect(Collectors.joining()));
        StringBuilder sources = new StringBuilder();
        SOURCES.forEach((name, fields) ->
                sources.append("Package: " + name + "\nVersion: 1\nArchitecture: any all\n" + fields + "\n\n"));
        cli.write("Sources", sources.toString());
        String drop = architecture.equals("all") ? "--deb-drop-b-d-arch" : "--deb-drop-b-d-indep";
        String report = Programs.run(
                        work,
                        Map.of(),
                        "dose-builddebcheck",
                        "--failures",
                        "--deb-emulate-sbuild",
                        drop,
                        "--deb-native-arch=" + host,
                        "Packages",
                        "Sources")
                .out();
        return Pattern.compile("(?m)^  package: (?:src:)?(\\S+)")
                .matcher(report)
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    @ParameterizedTest
    @ValueSource(strings = {"amd64", "armhf", "all"})
    void agreesWithDose(String architecture) throws Exception {
        Programs.require("dose-builddebcheck");
        List<Deb> after = new ArrayList<>(staying());
        after.addAll(architecture.equals("armhf") ? List.of() : arriving());
        Set<String> expected = unbuildable(after, architecture);
        expected.removeAll(unbuildable(before(), architecture));
        OverlayReport overlay = suite().archive(cli, "--overlay", "experimental", "--index-only", "--format", "json")
                .report()
                .archive()
                .overlay();
        Set<String> found = overlay.blockers().stream()
                .filter(blocker ->
                        blocker.packages().isEmpty() && blocker.architectures().contains(architecture))
                .map(OverlayReport.Blocker::source)
                .collect(Collectors.toCollection(TreeSet::new));
        assertEquals(expected, found);
    }

    @Test
    void aDroppedArchitectureGetsARemovalRequestAndItsUsersAreBlockers() {
        suite().archive(cli, "--overlay", "experimental", "--index-only", "--format", "nmu")
                .says(
                        "# Blocker: indirect on armhf: it cannot be built, as libpapi-dev needs libsmi-dev, which the uploads remove\n",
                        "# Blocker: libpapi-dev on armhf: libpapi-dev cannot be installed, as",
                        "#   smi 2 (no longer for armhf)\n",
                        "RM: smi [armhf] -- ANAIS",
                        "# Try a rebuild of: restricted\n");
    }

    @Test
    void aPlanWithBlockersIsKnownAsOurOwnOutput() throws IOException {
        String plan = suite().archive(cli, "--overlay", "experimental", "--index-only", "--format", "nmu")
                .out();
        assertTrue(OwnOutput.isIn(cli.path(cli.write("plan", plan)), ArchiveFormat.all()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"amd64", "arm64", "armhf", "armel", "i386", "x32", "hurd-amd64", "mips64el", "musl-linux-armhf"})
    void wildcardsMeanWhatDpkgMeans(String architecture) throws Exception {
        Programs.require("dpkg-architecture");
        String patterns =
                "any any-arm linux-any hurd-any any-amd64 any-i386 amd64 linux-amd64 armhf gnu-any-any musl-linux-any eabihf-any-any-arm all";
        String script = "for p in " + patterns + "; do if dpkg-architecture -a" + architecture
                + " -i$p 2>/dev/null; then echo $p; fi; done";
        assertEquals(
                Words.split(Programs.sh(work, script)),
                Words.split(patterns).stream()
                        .filter(pattern -> ArchitectureList.covers(List.of(pattern), architecture))
                        .toList());
    }
}
