package org.rocmaudit.internal.audit;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.rocmaudit.internal.input.run.ReadTools;

/**
 * What every stage of one run shares.
 *
 * @param notices takes the remarks that go to standard error
 */
public record RunEnvironment(
        ReadTools tools, Path workingDirectory, InputStream standardInput, Consumer<String> notices) {}
