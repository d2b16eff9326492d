package org.rocmaudit.internal.judge.start;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.judge.load.Interpreters;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;

/**
 * Starts one file as execvp and Linux do: through PATH, and from a script to its interpreter. Throws a {@link
 * StartFailure} at the first step that would fail.
 *
 * @param roles collects what a message puts before the path of each file that was started
 */
record Execve(ProcessState process, Map<EntryPoint, String> roles) {
    /** Linux's exec_binprm goes from a script to its interpreter this many times. */
    private static final int MOST_SCRIPTS = 5;

    /** The file that the container runtime starts, then its interpreters. */
    List<EntryPoint> byRuntime(String command) throws StartFailure, NotPlain {
        List<String> places = process.placesOf(command);
        String path = find(places).orElse(null);
        if (path == null && !command.contains("/")) {
            throw new StartFailure(
                    "its command '" + command + "' is not in PATH",
                    "install it, give its full path, or extend ENV PATH");
        }
        List<EntryPoint> files = new ArrayList<>();
        execute(path == null ? places.get(0) : path, "its command ", files, 0);
        List<String> directories = Words.fields(Interpreters.searchPath(process.variables()), ':');
        if (!command.contains("/") && !directories.get(places.indexOf(path)).startsWith("/")) {
            throw new StartFailure(
                    "its command '" + command + "' is found through a relative entry of PATH, which runc refuses",
                    "give the command's full path, or make the entry '" + directories.get(places.indexOf(path))
                            + "' of PATH absolute");
        }
        return files;
    }

    /** The file that a launcher or shell starts, then its interpreters. */
    List<EntryPoint> byLauncher(String launcher, String command) throws StartFailure, NotPlain {
        String path = find(process.placesOf(command)).orElseThrow(() -> failure(launcher, command, "is not found"));
        FileFacts facts = requireExecutable(path, "its command ").facts();
        // Unlike the runtime, a shell and execvp take any other file for a shell script.
        if (facts.elf() == null && facts.interpreterLine().isEmpty()) {
            throw new NotPlain();
        }
        List<EntryPoint> files = new ArrayList<>();
        execute(path, "its command ", files, 0);
        return files;
    }

    /** The script that an interpreter is given as an argument, which needs no execute bit. */
    EntryPoint script(String interpreter, String name, List<String> places) throws StartFailure, NotPlain {
        List<String> files = places.stream()
                .filter(place ->
                        process.tree().find(place).filter(Node::isDirectory).isEmpty())
                .toList();
        String problem = files.equals(places) ? "is not found" : "is a directory";
        String path = present(files).stream().findFirst().orElseThrow(() -> failure(interpreter, name, problem));
        return new EntryPoint(process.tree().find(path).orElseThrow(), path, true);
    }

    private static StartFailure failure(String launcher, String command, String problem) {
        return new StartFailure(
                "its command has " + launcher + " start " + command + ", which " + problem,
                "install it, or correct its path; if it is mounted at run time, declare its directory as a VOLUME, or name the software with --entry");
    }

    private Optional<String> find(List<String> places) throws NotPlain {
        List<String> present = present(places);
        return present.stream()
                .filter(this::isExecutable)
                .findFirst()
                .or(() -> present.stream().findFirst());
    }

    private List<String> present(List<String> places) throws NotPlain {
        List<String> present = places.stream()
                .filter(path -> process.tree().find(path).isPresent())
                .toList();
        if (present.isEmpty() && places.stream().anyMatch(process::isUnknown)) {
            throw new NotPlain();
        }
        return present;
    }

    private boolean isExecutable(String path) {
        Node file = process.tree().find(path).orElse(null);
        return file != null
                && file.isFile()
                && process.account().barrierTo(file, Account.EXECUTE).isEmpty();
    }

    /**
     * Simulates execve, and adds each file that it runs to {@code files}.
     *
     * @param role what a message puts before the path, such as "its command "
     */
    private void execute(String path, String role, List<EntryPoint> files, int depth) throws StartFailure {
        Node file = requireExecutable(path, role);
        EntryPoint started = new EntryPoint(file, path, true);
        files.add(started);
        roles.putIfAbsent(started, role);
        ElfFacts elf = file.facts().elf();
        if (elf != null) {
            requireStartable(file, elf, role + path);
        } else if (!file.isUnreadable() && file.entry().whyUnopened().isEmpty()) {
            List<String> interpreters = interpretersOf(file, role + path);
            if (depth == MOST_SCRIPTS) {
                throw new StartFailure(
                        "the interpreters of its command are nested too deeply", "name a program in the #! line");
            }
            for (String interpreter : interpreters) {
                execute(interpreter, file.name() + "'s interpreter ", files, depth + 1);
            }
        }
    }

    private Node requireExecutable(String path, String role) throws StartFailure {
        Lookup lookup = process.tree().resolve(path);
        Node file = lookup.node();
        if (file == null) {
            String problem =
                    lookup.brokenLink() == null ? " does not exist" : " leads nowhere (" + lookup.describeBreak() + ")";
            String removedBy = process.tree().removals().get(lookup.absent());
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
            Node barrier = process.account().barrierTo(step, Account.EXECUTE).orElse(null);
            if (barrier != null) {
                throw new StartFailure(
                        "the user " + process.account().name() + " may not execute " + path + ": "
                                + process.account().describeBarrier(barrier, file),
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
        if (endsInAName
                && Words.fields(String.valueOf(script.facts().text()), '\n')
                        .get(0)
                        .endsWith("\r")) {
            throw new StartFailure(
                    description + " has DOS line ends, so its interpreter is not found", "convert it with dos2unix");
        }
        return Interpreters.of(script, process.surroundings());
    }
}
