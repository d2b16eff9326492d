package org.rocmaudit.internal.testing;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.process.Tool;

/** Outside tools. A test that lacks one is skipped, but fails under CI. */
public final class Programs {
    private Programs() {}

    public static void require(String... names) {
        for (String name : names) {
            require(Tool.find(name, System.getenv()).isPresent(), name + " is not installed");
        }
    }

    public static void require(boolean available, String reason) {
        assertTrue(available || !"true".equals(System.getenv("CI")), reason);
        assumeTrue(available, reason);
    }

    public static Cli.Run run(Path directory, Map<String, String> environment, Object... command) throws Exception {
        Path out = Files.createTempFile("program", ".out");
        Path err = Files.createTempFile("program", ".err");
        ProcessBuilder builder =
                new ProcessBuilder(Stream.of(command).map(Object::toString).toList());
        builder.environment().putAll(environment);
        Process process = builder.directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            process.getOutputStream().close();
            assertTrue(process.waitFor(5, TimeUnit.MINUTES), "it hangs: " + builder.command());
            return new Cli.Run(
                    process.exitValue(), Names.decode(Files.readAllBytes(out)), Names.decode(Files.readAllBytes(err)));
        } finally {
            process.destroyForcibly();
            Files.delete(out);
            Files.delete(err);
        }
    }

    /** Runs a shell script that must succeed, and returns what it printed. */
    public static String sh(Path directory, String script) throws Exception {
        return run(directory, Map.of(), "bash", "-euo", "pipefail", "-c", script)
                .exits(0)
                .out();
    }

    public static boolean isRoot() {
        return System.getProperty("user.name").equals("root");
    }
}
