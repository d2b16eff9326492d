package org.rocmaudit.internal.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.cli.Application;
import org.rocmaudit.internal.cli.Terminal;
import org.rocmaudit.internal.support.Json;

/** Runs the command line in this process, in a directory of its own. */
public final class Cli {
    private final Path directory;
    private final Map<String, String> environment = new HashMap<>();
    private byte[] input = new byte[0];
    private boolean terminal;
    private int names;

    /** How a run ended. */
    public record Run(int exit, String out, String err) {
        public Report report() {
            assertTrue(out.startsWith("{"), () -> out + err);
            return Report.parse("standard output", out);
        }

        public <T> T json(Class<T> type) {
            try {
                return Json.read(out.getBytes(UTF_8), type);
            } catch (IOException e) {
                throw new AssertionError(out + err, e);
            }
        }

        public SubjectReport subject() {
            return report().subjects().get(0);
        }

        public List<String> rules() {
            return report().allFindings().map(FindingReport::rule).toList();
        }

        public List<String> findings() {
            return report().allFindings()
                    .map(finding -> finding.rule() + " " + finding.context())
                    .toList();
        }

        public Run exits(int code) {
            assertEquals(code, exit, () -> out + err);
            assertFalse(err.contains("internal error"), err);
            return this;
        }

        public Run says(String... fragments) {
            for (String fragment : fragments) {
                assertTrue((out + err).contains(fragment), () -> "no '" + fragment + "' in:\n" + out + err);
            }
            return this;
        }

        public Run omits(String fragment) {
            assertFalse((out + err).contains(fragment), () -> "'" + fragment + "' in:\n" + out + err);
            return this;
        }
    }

    public Cli(Path directory) {
        this.directory = directory;
        environment.put("HOME", directory.resolve("home").toString());
        environment.put("PATH", System.getenv("PATH"));
    }

    public Path path(String name) {
        return directory.resolve(name);
    }

    public Cli env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    public Cli stdin(byte[] bytes) {
        input = bytes;
        return this;
    }

    public Cli onTerminal() {
        terminal = true;
        return this;
    }

    public String write(String name, byte[] content) {
        new Tree().file(name, content).writeTo(directory);
        return name;
    }

    public String write(String name, String text) {
        return write(name, text.getBytes(UTF_8));
    }

    /** Packages, trees, images and bytes among the arguments are written to files first. */
    public Run run(Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        String[] words = Stream.of(arguments)
                .flatMap(each -> each instanceof List<?> list ? list.stream() : Stream.of(each))
                .map(this::word)
                .toArray(String[]::new);
        int exit = Application.run(
                new Terminal(new ByteArrayInputStream(input), out, err, environment, directory, terminal, false),
                words);
        return new Run(exit, out.toString(UTF_8), err.toString(UTF_8));
    }

    public Run check(Object... arguments) {
        return run(
                "check",
                "--format",
                "json",
                List.of(arguments).stream()
                        .flatMap(each -> each instanceof List<?> list ? list.stream() : Stream.of(each))
                        .toList());
    }

    public String word(Object argument) {
        if (argument instanceof Deb deb) {
            return write(deb.name() + "_" + ++names + ".deb", deb.bytes());
        }
        if (argument instanceof Tree tree) {
            return directory.relativize(tree.writeTo(path("tree" + ++names))).toString();
        }
        if (argument instanceof Oci image) {
            return word(image.layout());
        }
        if (argument instanceof Elf elf) {
            return word(elf.bytes());
        }
        return argument instanceof byte[] bytes ? write("input" + ++names, bytes) : argument.toString();
    }
}
