package org.rocmaudit.internal.judge.load.loader;

import java.util.List;
import java.util.Random;

/** Draws the symbols of the files in a random layout, and writes the commands that assemble them. */
final class RandomSymbols {
    static final int LIBRARIES = 5;
    private static final int SYMBOLS = 3;

    private final Random random;
    private final StringBuilder script;

    RandomSymbols(Random random, StringBuilder script) {
        this.random = random;
        this.script = script;
    }

    /** A library to link against, with all its symbols. It gives its users their versions, or none. */
    String stub(int library) {
        boolean versioned = random.nextInt(3) > 0;
        StringBuilder source = new StringBuilder();
        for (int symbol = 0; symbol < SYMBOLS; symbol++) {
            source.append(definition(name(library, symbol), versioned ? "@@V" + (1 + symbol % 2) : ""));
        }
        return assemble(source, versioned ? "V1 {}; V2 {};" : "");
    }

    /** A library as it is installed: symbols may be gone, hidden, under another version, or in another library. */
    String library(int library) {
        String versions = List.of("", "V1 {};", "V1 {}; V2 {};", "V1 {}; V2 {};", "V2 {}; V1 {};", "V1 {}; V2 {};")
                .get(random.nextInt(6));
        StringBuilder source = new StringBuilder();
        for (int owner = 0; owner < LIBRARIES; owner++) {
            for (int symbol = 0; symbol < SYMBOLS; symbol++) {
                if (owner == library ? random.nextInt(6) > 0 : random.nextInt(10) == 0) {
                    String version = "V" + (1 + (symbol + (random.nextInt(6) == 0 ? 1 : 0)) % 2);
                    String mark = List.of("@@", "@@", "@@", "@", "").get(random.nextInt(5));
                    source.append(definition(
                            name(owner, symbol), versions.contains(version) && !mark.isEmpty() ? mark + version : ""));
                } else if (random.nextInt(8) == 0) {
                    source.append(reference(name(owner, symbol)));
                }
            }
        }
        return assemble(source.append(reference("base")), versions);
    }

    String program() {
        StringBuilder source = new StringBuilder();
        for (int owner = 0; owner < LIBRARIES; owner++) {
            String name = name(owner, random.nextInt(SYMBOLS));
            source.append(random.nextInt(4) == 0 ? definition(name, "") : reference(name));
        }
        return assemble(source, "") + " --export-dynamic --unresolved-symbols=ignore-all";
    }

    /** Every library uses it, so that each has a version table; ld.so's answer for one without changed in time. */
    String base() {
        return assemble(new StringBuilder(definition("base", "@@BASE")), "BASE {};");
    }

    private static String name(int library, int symbol) {
        return "s" + library + "_" + symbol;
    }

    private String definition(String name, String version) {
        return (random.nextInt(5) == 0 ? ".weak " : ".globl ") + name + "; .type " + name + ", @function; " + name
                + ": ret; " + (version.isEmpty() ? "" : ".symver " + name + ", " + name + version + ", remove; ");
    }

    private String reference(String name) {
        String use = List.of(
                        "call " + name + "@PLT; ", "mov " + name + "@GOTPCREL(%rip), %rax; ", ".globl " + name + "; ")
                .get(random.nextInt(name.equals("base") ? 2 : 3));
        return use + (random.nextInt(4) == 0 ? ".weak " + name + "; " : "");
    }

    /** Returns the linker's arguments. */
    private String assemble(StringBuilder source, String versions) {
        script.append("echo '" + source + "' | as -o code.o; echo '" + versions + "' > versions\n");
        return " code.o --hash-style=" + (random.nextBoolean() ? "gnu" : "sysv")
                + (versions.isEmpty() ? "" : " --version-script versions");
    }
}
