package org.rocmaudit.internal.audit.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Samples;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.result.Coverage;
import org.rocmaudit.internal.model.result.KernelRoute;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;

/** The files directly in resources/stored were written by release 0.1.0 (commit cfa4cb3), from the inputs below. */
public class StoredReportsTest extends CliTest {
    private static final List<String> EXPECT = List.of("--expect", "gfx90a,gfx12-generic", "--fail-on", "info");

    public static Tree tree() {
        Tree tree = new Tree()
                .file(
                        "lib/libsolver.so.1.2",
                        Elf.hip("gfx90a", "gfx9-4-generic", "gfx11-generic")
                                .needs("libblas.so")
                                .runpath("$ORIGIN"))
                .file("lib/libblas.so", Elf.library("libblas.so").bundles(Gpu.bundle("gfx90a", "gfx1100")));
        Words.split("a b c d e f")
                .forEach(name -> tree.file(
                        "bin/" + name, Elf.program().needs("libgone.so").runpath("lib")));
        return tree;
    }

    public static Tree pool() {
        Deb wrapper = new Deb("libwrap1")
                .declares("gfx90a gfx942")
                .field("Depends", "libdemo1")
                .file(
                        "lib/libwrap.so.1",
                        Elf.library("libwrap.so.1").needs("libdemo.so.1").bytes());
        return new Tree()
                .file("demo.deb", Deb.clean().bytes())
                .file("wrap.deb", wrapper.bytes())
                .file("liar.deb", new Deb("liar").declares("gfx90a").bytes());
    }

    private String stored(String name) {
        return cli.write(name, Resources.text("stored/" + name));
    }

    @Test
    void baselineStillCoversWhatItListed() {
        cli.check(tree(), EXPECT).exits(2);
        cli.check(tree(), EXPECT, "--baseline", stored("tree.json")).exits(0);
        cli.run("archive", pool(), "--expect", "gfx942", "--fail-on", "info", "--baseline", stored("archive.json"))
                .exits(0);
    }

    @Test
    void baselineCoversEachSymbolVersionThatItListedAndNoMore() {
        String baseline = cli.write("old.json", Resources.text("stored/409f949/versions.json"));
        Elf program = Elf.program()
                .runpath("$ORIGIN/../lib")
                .needsVersion("libv.so.1", "hip_6.2")
                .needsVersion("libv.so.1", "hip_6.4");
        Tree tree = new Tree().file("lib/libv.so.1", Elf.library("libv.so.1").definesVersion("hip_6.0"));
        cli.check(tree.file("bin/p", program)).exits(2);
        cli.check(tree, "--baseline", baseline).exits(0);
        cli.check(tree.file("bin/p", program.needsVersion("libv.so.1", "hip_7.0")), "--baseline", baseline)
                .exits(2);
    }

    @Test
    void baselineCoversAFileWhoseOnlyCodeIsStoredAsData() {
        Tree tree = new Tree().file("lib/libblit.so", Samples.of("embedded.so"));
        cli.check(tree, "--expect", "gfx1100").exits(2);
        cli.check(tree, "--expect", "gfx1100", "--baseline", stored("embedded.json"))
                .exits(0);
    }

    @Test
    void baselineCoversNoNewPlace() {
        Tree more = tree().file(
                        "bin/new", Elf.program().bundles(Gpu.bundle("gfx90a")).runpath("lib"));
        assertEquals(
                List.of("expected-target-missing [/bin/new]", "rpath-unsafe [/bin/e, /bin/f, /bin/new]"),
                cli.check(more, EXPECT, "--baseline", stored("tree.json"))
                        .exits(2)
                        .report()
                        .allFindings()
                        .map(finding -> finding.rule() + " " + finding.places())
                        .toList());
    }

    @Test
    void overridesInTheFormerWordingAcceptWhatTheyNamed() {
        String lines = Report.parse("stored", Resources.text("stored/tree.json"))
                .allFindings()
                .map(finding -> finding.rule() + " " + finding.message())
                .collect(joining("\n"));
        List<FindingReport> left = cli.check(
                        tree(), "--expect", "gfx90a,gfx12-generic", "--overrides", cli.write("o", lines))
                .exits(0)
                .subject()
                .findings();
        // That release did not see that the library has only a part of gfx11-generic.
        assertEquals(
                List.of("gfx1101"),
                left.stream().map(each -> each.data().targets().get(0)).toList());
        String nothing = cli.write("o", "expected-target-missing nothing serves the expected gfx12-generic");
        cli.check(new Deb("doc").file("usr/share/x", new byte[1]), "--expect", "gfx12-generic", "--overrides", nothing)
                .exits(0);
    }

    @Test
    void aReportWithoutVerdictsSaysSo() {
        cli.run("merge", stored("archive.json"), "--output", "json=merged.json");
        for (String report : List.of("archive.json", "merged.json")) {
            cli.run("supports", "gfx90a", "apt:libdemo1", "--from", report)
                    .exits(1)
                    .says("does not record which GPUs")
                    .omits("no GPU code");
        }
        cli.run("diff", stored("tree.json"), tree()).says("was written by rocm-audit 0.1.0");
    }

    @Test
    void reportsStillCompareAndConvert() {
        cli.run("diff", stored("tree.json"), tree(), "--fail-on", "info")
                .exits(0)
                .omits("  new ");
        cli.check(tree(), EXPECT, "--output", "json=now.json");
        cli.run("diff", "tree.json", "now.json")
                .exits(0)
                .says("no target is lost")
                .omits("  new ")
                .omits("  gone ");
        cli.run("diff", "tree.json", tree().file("lib/libblas.so", Elf.library("libblas.so")))
                .exits(2)
                .says("/lib/libblas.so: gfx90a gfx1100");
        cli.run(
                        "diff",
                        "tree.json",
                        tree().file("lib/libnew.so", Elf.library("libnew.so").needs("liblost.so")))
                .exits(2)
                .says("no longer runs on");
        cli.run("merge", stored("archive.json"), "--format", "html").exits(2).says("field-without-gpu-code");
        cli.run("merge", "archive.json", "--format", "nmu").says("nmu libdemo1_1.0-1");
    }

    @Test
    void aReportThatLacksAnyKeyOfItsReleaseIsRefused() throws IOException {
        ObjectMapper mapper = new ObjectMapper();
        for (String name : List.of("tree.json", "archive.json")) {
            JsonNode report = mapper.readTree(Resources.text("stored/" + name));
            for (ObjectNode object : records(report, "").toList()) {
                for (String key :
                        object.properties().stream().map(Map.Entry::getKey).toList()) {
                    JsonNode value = object.remove(key);
                    byte[] damaged = mapper.writeValueAsBytes(report);
                    String message = assertThrows(
                                    UsageException.class, () -> Report.parse(name, new String(damaged, UTF_8)), key)
                            .getMessage();
                    assertTrue(
                            message.contains(key.equals("schema") ? "not a rocm-audit report" : "'" + key + "'"),
                            message);
                    object.set(key, value);
                }
            }
        }
        cli.write(
                "null.json",
                Resources.text("stored/tree.json").replaceFirst("\"built\": \\[[^]]*]", "\"built\": null"));
        cli.run("diff", "null.json", tree()).exits(1).says("null.json", "'built'", "line");
    }

    /** The objects whose keys are fixed, as opposed to names of targets or reasons. */
    private static Stream<ObjectNode> records(JsonNode node, String key) {
        if (node instanceof ObjectNode object) {
            return Set.of("coverage", "passedOver").contains(key)
                    ? Stream.empty()
                    : Stream.concat(
                            Stream.of(object),
                            object.properties().stream().flatMap(each -> records(each.getValue(), each.getKey())));
        }
        return node.valueStream().flatMap(item -> records(item, key));
    }

    @Test
    void noKeyIsLost() {
        Function<String, Set<String>> keys = json -> Pattern.compile("\"(\\w+)\": ")
                .matcher(json)
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toCollection(TreeSet::new));
        String tree = cli.word(tree());
        Map<String, Cli.Run> now = Map.of(
                "tree.json", cli.check(tree, EXPECT),
                "archive.json", cli.run("archive", pool(), "--expect", "gfx90a,gfx942", "--format", "json"),
                "supports.json", cli.run("supports", "gfx1101", tree, "--format", "json"),
                "closure.json", cli.run("closure", tree, "--format", "json"),
                "diff.json", cli.run("diff", tree, Deb.clean(), "--format", "json"));
        now.forEach((name, run) -> {
            Set<String> lost = keys.apply(Resources.text("stored/" + name));
            lost.removeAll(keys.apply(run.out()));
            assertEquals(Set.of(), lost, name);
        });
    }

    /** These enums reach the JSON by name, so renaming a constant would change the format. */
    @Test
    void enumsAreSpelledAsTheSchemaSays() throws IOException {
        String schema = Files.readString(TOP.resolve("docs/report.schema.json"));
        for (Class<? extends Enum<?>> type : List.of(
                SubjectKind.class, KernelSource.class, Coverage.class, Packing.class, CodeForm.class, Severity.class)) {
            Stream.of(type.getEnumConstants())
                    .forEach(constant ->
                            assertTrue(schema.contains("\"" + Words.label(constant) + "\""), constant::name));
        }
        assertEquals(
                "native generic sibling spirv run-time inherited",
                Stream.of(KernelRoute.values()).map(Words::label).collect(joining(" ")));
    }
}
