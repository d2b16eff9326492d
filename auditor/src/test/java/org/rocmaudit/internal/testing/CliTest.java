package org.rocmaudit.internal.testing;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a directory and a command line that runs in it. */
public abstract class CliTest {
    public static final Path TOP = Path.of(System.getProperty("top", ".."));

    protected Path work;
    protected Cli cli;

    @BeforeEach
    void prepare(@TempDir Path directory) throws IOException {
        work = directory.toRealPath();
        cli = new Cli(work);
    }
}
