package org.rocmaudit;

import org.rocmaudit.internal.cli.Application;

/** Starts rocm-audit. Everything under {@code org.rocmaudit.internal} may change in any release. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.exit(Application.runAsProcess(args));
    }
}
