package org.rocmaudit.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.internal.support.files.FileTrees;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Installed;
import org.rocmaudit.internal.testing.Programs;

/** The commands in the manual work as they are printed. docs/development.md explains the notation. */
class GuidesIT extends CliTest {
    private static final String END_OF_OUTPUT = "=== end of output";

    /** The groups are the paragraph before a fenced block, the block's language and its content. */
    private static final Pattern BLOCK = Pattern.compile("(?m)^(.*)\\n+```(.*)\\n((?s:.*?))^```$");

    private static Path prefix;

    private record Step(String command, List<String> output) {}

    @BeforeAll
    static void install(@TempDir Path directory) throws Exception {
        prefix = Installed.fromTarball(directory);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "README.md",
                "docs/doctor.md",
                "docs/ci-gate.md",
                "docs/image-gate.md",
                "docs/slimming.md",
                "docs/archive.md",
                "docs/spot-check.md"
            })
    void eachCommandPrintsWhatThePageShows(String page) throws Exception {
        List<Step> steps = stepsOf(page);
        assertFalse(steps.isEmpty(), page);
        if (steps.stream().anyMatch(step -> step.command().startsWith("dpkg-buildpackage"))) {
            Programs.require("dpkg-buildpackage", "dh", "clang++-22", "ld.lld-22", "make");
        }
        List<String> outputs = run(steps);
        for (int i = 0; i < steps.size(); i++) {
            String printed = outputs.get(i);
            assertTrue(
                    asPattern(steps.get(i).output()).matcher(printed).matches(),
                    page + ": " + steps.get(i).command() + " printed:\n" + printed);
        }
    }

    /** This also covers the commands that need a download, and those whose inputs are only examples. */
    @Test
    void everyCommandOfTheManualHasValidArguments() throws IOException {
        Pattern command = Pattern.compile(
                "(?m)(?:^|\\| |^ +-? ?|^\\$ |^\\./)rocm-audit ([a-z]+)((?: +(?:\"[^\"]*\"|'[^']*'|[^ \\n|>#]+))*)");
        List<Path> pages = new ArrayList<>(List.of(TOP.resolve("README.md")));
        pages.addAll(FileTrees.children(TOP.resolve("docs")).stream()
                .filter(file -> file.toString().endsWith(".md"))
                .toList());
        int checked = 0;
        for (Path page : pages) {
            for (MatchResult block :
                    BLOCK.matcher(Files.readString(page)).results().toList()) {
                for (MatchResult found :
                        command.matcher(block.group(3)).results().toList()) {
                    String[] arguments = Pattern.compile("\"[^\"]*\"|'[^']*'|\\S+")
                            .matcher(found.group(1) + found.group(2))
                            .results()
                            .map(MatchResult::group)
                            .toArray(String[]::new);
                    assertDoesNotThrow(
                            () -> Application.commandLine().parseArgs(arguments), page + ": " + found.group());
                    checked++;
                }
            }
        }
        assertTrue(checked > 50, "only " + checked + " commands were found");
    }

    private static List<Step> stepsOf(String page) throws IOException {
        List<Step> steps = new ArrayList<>();
        for (MatchResult block :
                BLOCK.matcher(Files.readString(TOP.resolve(page))).results().toList()) {
            String before = block.group(1);
            if (before.matches("`[^` ]+`:")) {
                String file = before.substring(1, before.length() - 2);
                steps.add(new Step("cat > " + file + " <<'END'\n" + block.group(3) + "END", List.of()));
            } else if (block.group(2).equals("console") && !before.startsWith("<!-- Not tested")) {
                for (String line : block.group(3).lines().toList()) {
                    if (line.startsWith("$ ")) {
                        steps.add(new Step(line.substring(2), new ArrayList<>()));
                    } else {
                        steps.get(steps.size() - 1).output().add(line);
                    }
                }
            }
        }
        return steps;
    }

    /** Runs the steps in one shell, in a directory that looks like a checkout, and gives what each printed. */
    private List<String> run(List<Step> steps) throws Exception {
        Files.createSymbolicLink(
                work.resolve("fixtures"), TOP.resolve("fixtures").toAbsolutePath());
        Files.createSymbolicLink(work.resolve("rocm-audit"), prefix.resolve("bin/rocm-audit"));
        // The add-on is on the paths, but dpkg does not know of it.
        cli.write("config/dpkg/buildpackage.conf", "no-check-builddeps\n");
        Map<String, String> environment = Map.of(
                "PATH", prefix + "/bin:" + System.getenv("PATH"),
                "PERL5LIB", prefix + "/share/perl5",
                "XDG_CONFIG_HOME", work + "/config",
                "XDG_CACHE_HOME", work + "/cache");
        String keepingTheStatus = "\nstatus=$?; echo '" + END_OF_OUTPUT + "'; (exit $status)\n";
        String script =
                steps.stream().map(Step::command).collect(joining(keepingTheStatus, "exec 2>&1\n", keepingTheStatus));
        return List.of(
                Programs.run(work, environment, "bash", "-c", script).out().split(END_OF_OUTPUT + "\n", -1));
    }

    private static Pattern asPattern(List<String> shown) {
        StringBuilder pattern = new StringBuilder();
        for (String line : shown) {
            if (line.equals("...")) {
                pattern.append("(?s:.*\n)?");
            } else if (line.endsWith("...")) {
                pattern.append(Pattern.quote(line.substring(0, line.length() - "...".length())) + ".*\n");
            } else {
                pattern.append(Pattern.quote(line) + "\n");
            }
        }
        return Pattern.compile(pattern.toString());
    }
}
