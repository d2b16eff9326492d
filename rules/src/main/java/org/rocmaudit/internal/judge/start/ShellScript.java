package org.rocmaudit.internal.judge.start;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.rocmaudit.internal.judge.load.Interpreters;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.text.Words;

/** Applies the plain lines of a shell script to the process, and finds the command that the script ends in. */
final class ShellScript {
    /** Few scripts that are longer have only plain lines. */
    private static final int LONGEST_FOLLOWED = 4096;

    private static final String ONLY_WAITS =
            "(trap [^;$`]*; *)?(while (true|:) *; *do sleep \\w+ *; *done|sleep \\w+ *& *wait);?";

    private final String text;
    private final String path;
    private final List<String> arguments;
    private final ShellOptions options;
    private final ProcessState process;
    private final Map<String, String> unexported = new HashMap<>();
    private final Set<String> exportedNames = new HashSet<>(Set.of("PATH"));
    private String unread;

    /**
     * The command that the script hands over to; no words if it ends without one.
     *
     * @param isLast false for a command that has to succeed, but after which the script goes on
     */
    record Ending(List<String> command, boolean isLast) {}

    /** {@code path} is the script's $0. */
    ShellScript(String text, String path, List<String> arguments, ShellOptions options, ProcessState process) {
        this.options = options;
        this.text = text;
        this.unread = text;
        this.path = path;
        this.arguments = arguments;
        this.process = process;
    }

    /** If a line is not plain, an earlier export still counts, unless the rest of the script could undo it. */
    Ending follow() throws StartFailure, NotPlain {
        require(text.length() <= LONGEST_FOLLOWED);
        Map<String, String> before = Map.copyOf(process.variables());
        ShellReader reader = new ShellReader(text.strip().matches(ONLY_WAITS) ? "" : text, arguments, this::valueOf);
        while (reader.hasNext()) {
            unread = reader.rest();
            try {
                Optional<Ending> ending = run(reader.next(), reader.hasNext());
                if (ending.isPresent()) {
                    return ending.get();
                }
            } catch (NotPlain unknown) {
                undoWhatMayChange(before);
                throw unknown;
            }
        }
        return new Ending(List.of(), true);
    }

    /** The text from the statement at which following ended. */
    String unread() {
        return unread;
    }

    /** Empty if the script goes on with its next line. */
    private Optional<Ending> run(ShellReader.Statement statement, boolean hasMore) throws StartFailure, NotPlain {
        List<String> words = statement.words();
        require(!options.stopsAtUnset() || !(words + " " + statement.assignments()).contains(ProcessState.UNKNOWN));
        boolean replacesShell = words.indexOf("exec") == 0;
        List<String> command = replacesShell ? words.subList(1, words.size()) : words;
        if (command.isEmpty()) {
            statement.assignments().forEach(this::assign);
            return Optional.empty();
        }
        if (!replacesShell && runBuiltin(command.get(0), command.subList(1, command.size()))) {
            return Optional.empty();
        }
        process.noteCommand(command);
        boolean isLast = replacesShell || !hasMore;
        // Another program may use the GPU, or install what the last command needs, as ldconfig does.
        require(isLast || (statement.isVital() && statement.assignments().isEmpty()));
        require(!command.get(0).startsWith("-"));
        process.variables().putAll(statement.assignments());
        return Optional.of(new Ending(command, isLast));
    }

    /** {@link Command} looks after the variables that choose the GPU, as other scripts may set them too. */
    private void undoWhatMayChange(Map<String, String> before) {
        boolean readsAnotherFile = Words.split(unread, ";").stream().anyMatch(Set.of(".", "source", "eval")::contains);
        process.variables()
                .keySet()
                .removeIf(name -> !GpuEnvironment.knows(name) && (readsAnotherFile || unread.contains(name)));
        before.forEach((name, value) -> {
            if (!GpuEnvironment.knows(name)) {
                process.variables().putIfAbsent(name, value);
            }
        });
    }

    /** Returns false if the shell does not have the command built in. */
    private boolean runBuiltin(String name, List<String> operands) throws StartFailure, NotPlain {
        boolean hasOptions = operands.stream().anyMatch(operand -> operand.startsWith("-"));
        switch (name) {
            case "set" -> options.readAll(operands);
            case "cd" -> {
                require(operands.size() == 1 && !hasOptions);
                process.enter(operands.get(0));
            }
            case "export" -> {
                require(!hasOptions);
                operands.forEach(this::export);
            }
            case "unset" -> {
                require(!hasOptions);
                operands.forEach(unexported::remove);
                operands.stream().filter(each -> !each.equals("PATH")).forEach(exportedNames::remove);
                operands.forEach(process.variables()::remove);
            }
            default -> {
                require(!Launchers.Group.BUILTIN.includes(name) && !name.contains(ProcessState.UNKNOWN));
                // Such as an append with +=, or an assignment after a redirection.
                require(!name.contains("="));
                return Launchers.Group.HARMLESS.includes(name);
            }
        }
        return true;
    }

    private static void require(boolean isPlain) throws NotPlain {
        if (!isPlain) {
            throw new NotPlain();
        }
    }

    private void assign(String name, String value) {
        boolean isExported = exportedNames.contains(name) || process.variables().containsKey(name);
        (isExported ? process.variables() : unexported).put(name, value);
    }

    private void export(String operand) {
        String[] setting = operand.split("=", 2);
        exportedNames.add(setting[0]);
        (setting.length == 2 ? Optional.of(setting[1]) : valueOf(operand))
                .ifPresent(value -> assign(setting[0], value));
    }

    private Optional<String> valueOf(String name) {
        if (name.matches("[1-9]")) {
            return arguments.stream().skip(Integer.parseInt(name) - 1L).findFirst();
        }
        String directory = PosixPath.parent(path);
        return switch (name.replace("${BASH_SOURCE[0]}", "$0").replace(" -- ", " ")) {
            case "0" -> Optional.of(path);
            case "@", "*" -> Optional.of(String.join(" ", arguments));
            case "PWD", "$(pwd)" -> Optional.of(process.directory());
            case "PATH" -> Optional.of(Interpreters.searchPath(process.variables()));
            case "$(dirname $0)", "${0%/*}", "$(cd $(dirname $0) && pwd)", "$(cd $(dirname $0); pwd)" ->
                Optional.of(directory).filter(known -> path.startsWith("/"));
            case "$(dirname $(readlink -f $0))", "$(dirname $(realpath $0))" ->
                process.tree()
                        .find(path)
                        .filter(Node::isFile)
                        .map(script -> script.parent().path());
            default -> Optional.ofNullable(process.variables().getOrDefault(name, unexported.get(name)));
        };
    }
}
