package org.rocmaudit.internal.input.deb;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a source package's build calls rocm-target-arch.
 *
 * @param calls the different calls; without any, the plain one
 * @param wereSeen whether the build made each of these calls, and not just may have
 * @param asksForGpuCode whether the build called the tool, or may have and nobody watched it
 */
public record TargetListCalls(List<Call> calls, boolean wereSeen, boolean asksForGpuCode) {
    public static final String TOOL = "rocm-target-arch";

    /** Where the debhelper add-on keeps its notes, and the script that takes them in the tool's name. */
    public static final String NOTES = "debian/.debhelper/rocm-audit";

    /** Each line has the value of ROCM_TARGET_ARCH_FIXED, a tab and the arguments. */
    private static final String LOG = NOTES + "/calls";

    /** A call in a makefile. Its arguments end where $(shell ...), backquotes or a pipe end them. */
    private static final Pattern CALL = Pattern.compile(TOOL + "([^)`|]*)");

    private static final Pattern DISTRIBUTION = Pattern.compile("--dist[= ]+[\"']?(\\w[\\w.-]*)");
    private static final Pattern CONDITIONAL = Pattern.compile("(ifn?eq|ifn?def)\\b.*");
    private static final Pattern END_OF_BRANCH = Pattern.compile("(else|endif)\\b.*");

    /**
     * What decides the tool's answer.
     *
     * @param fixed the value of ROCM_TARGET_ARCH_FIXED, or empty
     */
    public record Call(@Nullable String distribution, boolean reduces, String fixed) {
        static Call of(String arguments, String fixed) {
            Matcher named = DISTRIBUTION.matcher(arguments);
            return new Call(named.find() ? named.group(1) : null, arguments.contains("--reduce"), fixed.strip());
        }

        public Call withoutFixed() {
            return new Call(distribution, reduces, "");
        }

        public String command() {
            return TOOL + (distribution == null ? "" : " --dist " + distribution) + (reduces ? " --reduce" : "");
        }
    }

    /**
     * The calls that the add-on saw in the build that made this package, or else those that debian/rules may make while
     * the variable is {@code fixed}.
     */
    public static TargetListCalls of(SourcePackage source, Stanza built, String fixed) throws IOException {
        List<Call> calls = new ArrayList<>();
        boolean wasWatched = Files.isDirectory(source.top().resolve(NOTES)) && source.holdsBuildOf(built);
        if (wasWatched && Files.isRegularFile(source.top().resolve(LOG))) {
            for (String line : source.text(LOG).lines().toList()) {
                int tab = line.indexOf('\t');
                calls.add(Call.of(line.substring(tab + 1), line.substring(0, tab + 1)));
            }
        }
        if (!calls.isEmpty()) {
            return new TargetListCalls(calls.stream().distinct().toList(), true, true);
        }
        // Only make could say which branches are taken, and it would run the source's commands.
        List<String> rules = source.rules();
        rules.forEach(line -> CALL.matcher(line).results().forEach(call -> calls.add(Call.of(call.group(1), fixed))));
        boolean alwaysCalls = branchAlwaysCalls(new ArrayDeque<>(rules));
        boolean asksForGpuCode = alwaysCalls || (!calls.isEmpty() && !wasWatched);
        if (!alwaysCalls) {
            calls.add(Call.of("", fixed));
        }
        return new TargetListCalls(calls.stream().distinct().toList(), false, asksForGpuCode);
    }

    /** Takes lines up to the end of their branch. */
    private static boolean branchAlwaysCalls(Deque<String> lines) {
        boolean calls = false;
        while (!lines.isEmpty() && !isDirective(END_OF_BRANCH, lines.getFirst())) {
            String line = lines.removeFirst();
            calls |= line.contains(TOOL);
            if (isDirective(CONDITIONAL, line)) {
                boolean inEachBranch = branchAlwaysCalls(lines);
                while (!lines.isEmpty() && lines.getFirst().strip().startsWith("else")) {
                    line = lines.removeFirst();
                    inEachBranch &= branchAlwaysCalls(lines);
                }
                lines.pollFirst();
                calls |= inEachBranch && line.strip().equals("else");
            }
        }
        return calls;
    }

    private static boolean isDirective(Pattern directive, String line) {
        return directive.matcher(line.strip()).matches();
    }
}
