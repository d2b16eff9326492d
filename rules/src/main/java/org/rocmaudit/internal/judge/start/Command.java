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

/** Follows an image's command as the runtime and the kernel do: through PATH, and from a script to its interpreter. */
record Command(Launch launch, Account account, SystemView system) {
    /** The kernel's BINPRM_MAX_RECURSION. */
    private static final int MOST_INTERPRETERS = 4;

    private static final Set<String> SHELLS = Set.of("sh", "bash", "dash");
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w/.][\\w/.+-]*");

    /** The command's file, then its interpreters; none where it lies in a volume. */
    List<EntryPoint> files() throws StartFailure {
        if (system.tree()
                .find(launch.workingDirectory())
                .filter(node -> !node.isDirectory())
                .isPresent()) {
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
        requireWhatItIsGiven(
                PosixPath.name(path),
                launch.command().subList(1, launch.command().size()));
        return files;
    }

    /** The shell form of CMD puts a shell in front of the real command. Only a plain first word is followed. */
    private void requireWhatItIsGiven(String program, List<String> arguments) throws StartFailure {
        boolean shell = SHELLS.contains(program);
        boolean inline = shell && arguments.size() > 1 && arguments.get(0).equals("-c");
        List<String> words = inline ? Words.split(arguments.get(1)) : arguments;
        boolean replaced = inline && words.size() > 1 && words.get(0).equals("exec");
        String word = words.stream().skip(replaced ? 1 : 0).findFirst().orElse("");
        // Any other bare word may be built into the shell, and what follows || may make up for a failure.
        boolean isAFile = program.equals("env") || replaced || (shell && word.contains("/"));
        if (isAFile
                && PLAIN_WORD.matcher(word).matches()
                && !words.contains("||")
                && Interpreters.placesOf(word, system.surroundings()).stream()
                        .noneMatch(path ->
                                isInVolume(path) || system.tree().find(path).isPresent())) {
            throw new StartFailure(
                    "its command has " + program + " start " + word + ", which is not found",
                    "install it, or correct its path");
        }
    }

    private boolean isInVolume(String path) {
        return launch.volumes().stream()
                .anyMatch(volume -> PosixPath.clean(path).startsWith(PosixPath.join(volume, "")));
    }

    private boolean isExecutable(String path) {
        return system.tree()
                .find(path)
                .filter(file -> file.isFile()
                        && account.barrierTo(file, Account.EXECUTE).isEmpty())
                .isPresent();
    }

    private void execute(String path, String role, List<EntryPoint> files, int depth) throws StartFailure {
        Node file = executable(path, role);
        files.add(new EntryPoint(file, path, true));
        ElfFacts elf = file.facts().elf();
        if (elf != null) {
            startBinary(file, elf, role + path);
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

    private Node executable(String path, String role) throws StartFailure {
        Lookup lookup = system.tree().resolve(path);
        Node file = lookup.node();
        if (file == null) {
            String removedBy = system.tree().removals().get(lookup.absent());
            throw new StartFailure(
                    role
                            + path
                            + (lookup.brokenLink() == null
                                    ? " does not exist"
                                    : " leads nowhere (" + lookup.describeBreak() + ")"),
                    removedBy == null
                            ? "install it, or correct its path"
                            : "keep " + lookup.absent() + ", which was removed by " + removedBy);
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
                        Startup.GRANT);
            }
        }
        return file;
    }

    private void startBinary(Node file, ElfFacts elf, String called) throws StartFailure {
        if (elf.kind() != ElfKind.PROGRAM && elf.interpreter() == null && !LibraryRole.SYSTEM.includes(file.name())) {
            throw new StartFailure(called + " is no program", "correct ENTRYPOINT or CMD");
        }
        if (elf.isLoadable() && system.loading().of(file).skip() == Loading.Skip.OTHER_ARCHITECTURE) {
            throw new StartFailure(called + " is for another architecture", "build it for the image's own");
        }
        String interpreter = elf.interpreter();
        if (interpreter != null) {
            executable(interpreter, file.name() + "'s interpreter ");
        }
    }

    /** No shell stands behind a runtime's execve, so a file without a #! line does not run. */
    private List<String> interpretersOf(Node script, String called) throws StartFailure {
        List<String> line = script.facts().interpreterLine();
        if (line.isEmpty()) {
            throw new StartFailure(
                    called + " is neither a program nor a script with a #! line",
                    "begin it with a line such as #!/bin/sh");
        }
        boolean endsInAName = line.size() == 1
                || (line.size() == 2 && PosixPath.name(line.get(0)).equals("env"));
        if (endsInAName && String.valueOf(script.facts().text()).endsWith("\r")) {
            throw new StartFailure(
                    called + " has DOS line ends, so its interpreter is not found", "convert it with dos2unix");
        }
        return Interpreters.of(script, system.surroundings());
    }
}
