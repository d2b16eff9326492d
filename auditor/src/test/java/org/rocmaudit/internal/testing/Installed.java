package org.rocmaudit.internal.testing;

import java.nio.file.Path;
import org.rocmaudit.internal.support.Version;

/** The built distribution, unpacked outside the checkout. */
public final class Installed {
    public static final Path TARGET = CliTest.TOP.resolve("auditor/target").toAbsolutePath();
    public static final Path DEB = TARGET.resolve("rocm-audit_" + Version.get() + "_all.deb");
    public static final Path TARBALL = TARGET.resolve("rocm-audit-" + Version.get() + ".tar.gz");

    private Installed() {}

    /** Returns the prefix. */
    public static Path fromTarball(Path directory) throws Exception {
        Programs.require("tar", "bash");
        Programs.sh(directory, "mkdir prefix; tar -C prefix --strip-components=1 -xf " + TARBALL);
        return directory.resolve("prefix");
    }
}
