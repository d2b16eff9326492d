package org.rocmaudit.internal.judge.start;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.judge.load.Interpreters;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Launch;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;

/**
 * Follows an image's command as the container runtime and Linux do: through PATH, and from a script to its interpreter.
 * Throws a {@link StartFailure} at the first step that would fail.
 */
record Command(Launch launch, Account account, SystemView system) {
    /** Linux's BINPRM_MAX_RECURSION. */
    private static final int MOST_INTERPRETERS = 4;

    private static final Set<String> SHELLS = Set.of("sh", "bash", "dash");
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w/.][\\w/.+-]*");

    /**
     * The command's file, then its interpreters. Empty if the command may lie in a volume, whose content is unknown.
     */
    List<EntryPoint> files() throws StartFailure {
        Node workingDirectory = system.tree().find(launch.workingDirectory()).orElse(null);
        if (workingDirectory != null && !workingDirectory.isDirectory()) {
            throw new StartFailure(
                    "its WorkingDir " + launch.workingDirectory() + " is no directory", "correct WORKDIR");
        }
        String command = launch.command().get(0);
        List<String> places = Interpreters.placesOf(command, system.surroundings());
        List<String> present = places.stream()
                .filter(path -> system.tree().find(path).isPresent())
                .toList();
        if (present.isEmpty() && places.stream().anyMatch(this::isInVolume)) {
            return List.of();
        }
        if (present.isEmpty() && !command.contains("/")) {
            throw new StartFailure(
                    "its command '" + command + "' is not in PATH",
                    "install it, give its full path, or extend ENV PATH");
        }
        String path = present.stream()
                .filter(this::isExecutable)
                .findFirst()
                .orElse((present.isEmpty() ? places : present).get(0));
        List<EntryPoint> files = new ArrayList<>();
        execute(path, "its command ", files, 0);
        requireInnerCommand(
                PosixPath.name(path),
                launch.command().subList(1, launch.command().size()));
        return files;
    }

    /**
     * If the command is a shell or env, checks that the program that it starts exists. The shell form of CMD is such a
     * command: {@code /bin/sh -c "exec app"}. Only a first word without any shell syntax is checked.
     */
    private void requireInnerCommand(String program, List<String> arguments) throws StartFailure {
        boolean isShell = SHELLS.contains(program);
        boolean isInlineScript =
                isShell && arguments.size() > 1 && arguments.get(0).equals("-c");
        List<String> words = isInlineScript ? Words.split(arguments.get(1)) : arguments;
        boolean usesExec = isInlineScript && words.size() > 1 && words.get(0).equals("exec");
        String inner = words.stream().skip(usesExec ? 1 : 0).findFirst().orElse("");
        // Any other bare word may be built into the shell, and what follows || may make up for a failure.
        boolean namesAFile = program.equals("env") || usesExec || (isShell && inner.contains("/"));
        if (!namesAFile || !PLAIN_WORD.matcher(inner).matches() || words.contains("||")) {
            return;
        }
        boolean mayExist = Interpreters.placesOf(inner, system.surroundings()).stream()
                .anyMatch(path -> isInVolume(path) || system.tree().find(path).isPresent());
        if (!mayExist) {
            throw new StartFailure(
                    "its command has " + program + " start " + inner + ", which is not found",
                    "install it, or correct its path");
        }
    }

    private boolean isInVolume(String path) {
        return launch.volumes().stream()
                .anyMatch(volume -> PosixPath.clean(path).startsWith(PosixPath.join(volume, "")));
    }

    private boolean isExecutable(String path) {
        Node file = system.tree().find(path).orElse(null);
        return file != null
                && file.isFile()
                && account.barrierTo(file, Account.EXECUTE).isEmpty();
    }

    /**
     * Simulates execve, and adds each file that it runs to {@code files}.
     *
     * @param role what a message puts before the path, such as "its command "
     */
    private void execute(String path, String role, List<EntryPoint> files, int depth) throws StartFailure {
        Node file = requireExecutable(path, role);
        files.add(new EntryPoint(file, path, true));
        ElfFacts elf = file.facts().elf();
        if (elf != null) {
            requireStartable(file, elf, role + path);
        } else if (!file.isUnreadable() && file.entry().whyUnopened().isEmpty()) {
            List<String> interpreters = interpretersOf(file, role + path);
            if (depth == MOST_INTERPRETERS) {
                throw new StartFailure(
                        "the interpreters of its command are nested too deeply", "name a program in the #! line");
            }
            for (String interpreter : interpreters) {
                execute(interpreter, file.name() + "'s interpreter ", files, depth + 1);
            }
        }
    }

    private Node requireExecutable(String path, String role) throws StartFailure {
        Lookup lookup = system.tree().resolve(path);
        Node file = lookup.node();
        if (file == null) {
            String problem =
                    lookup.brokenLink() == null ? " does not exist" : " leads nowhere (" + lookup.describeBreak() + ")";
            String removedBy = system.tree().removals().get(lookup.absent());
            String remedy = removedBy == null
                    ? "install it, or correct its path"
                    : "keep " + lookup.absent() + ", which was removed by " + removedBy;
            throw new StartFailure(role + path + problem, remedy);
        }
        if (!file.isFile()) {
            throw new StartFailure(role + path + " is no regular file", "correct its path");
        }
        if (file.entry().lacksExecuteBit()) {
            throw new StartFailure(role + path + " has no execute bit", "chmod +x it, or use COPY --chmod=755");
        }
        for (Node step : Stream.concat(lookup.links().stream(), Stream.of(file)).toList()) {
            Node barrier = account.barrierTo(step, Account.EXECUTE).orElse(null);
            if (barrier != null) {
                throw new StartFailure(
                        "the user " + account.name() + " may not execute " + path + ": "
                                + account.describeBarrier(barrier, file),
                        Startup.GRANT_ACCESS_REMEDY);
            }
        }
        return file;
    }

    private void requireStartable(Node file, ElfFacts elf, String description) throws StartFailure {
        // ld.so itself is a library without an interpreter, and can be run.
        if (elf.kind() != ElfKind.PROGRAM && elf.interpreter() == null && !LibraryRole.SYSTEM.includes(file.name())) {
            throw new StartFailure(description + " is no program", "correct ENTRYPOINT or CMD");
        }
        if (elf.isLoadable() && system.loading().of(file).skip() == Loading.Skip.OTHER_ARCHITECTURE) {
            throw new StartFailure(description + " is for another architecture", "build it for the image's own");
        }
        String interpreter = elf.interpreter();
        if (interpreter != null) {
            requireExecutable(interpreter, file.name() + "'s interpreter ");
        }
    }

    /** The runtime calls execve without a shell, so a script without a #! line does not run. */
    private List<String> interpretersOf(Node script, String description) throws StartFailure {
        List<String> line = script.facts().interpreterLine();
        if (line.isEmpty()) {
            throw new StartFailure(
                    description + " is neither a program nor a script with a #! line",
                    "begin it with a line such as #!/bin/sh");
        }
        boolean endsInAName = line.size() == 1
                || (line.size() == 2 && PosixPath.name(line.get(0)).equals("env"));
        if (endsInAName && String.valueOf(script.facts().text()).endsWith("\r")) {
            throw new StartFailure(
                    description + " has DOS line ends, so its interpreter is not found", "convert it with dos2unix");
        }
        return Interpreters.of(script, system.surroundings());
    }
}
