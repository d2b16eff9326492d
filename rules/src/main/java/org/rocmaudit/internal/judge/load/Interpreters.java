package org.rocmaudit.internal.judge.load;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Words;

/** Finds the programs that run a script: the one in its #! line and, if that is env, the one that env starts. */
public final class Interpreters {
    private static final String USUAL_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

    private Interpreters() {}

    /** The paths of a script's interpreters, whether or not they exist. Empty for a file that is no script. */
    public static List<String> of(Node script, Surroundings surroundings) {
        List<String> line = script.facts().interpreterLine();
        if (line.isEmpty() || (!line.get(0).startsWith("/") && surroundings.launch() == null)) {
            return List.of();
        }
        String interpreter = line.get(0).startsWith("/")
                ? line.get(0)
                : placesOf("./" + line.get(0), surroundings).get(0);
        String command = PosixPath.name(interpreter).equals("env") ? commandOfEnv(line.subList(1, line.size())) : "";
        if (command.isEmpty()) {
            return List.of(interpreter);
        }
        return List.of(interpreter, findCommand(command, surroundings));
    }

    /** The first path at which the command exists. If there is none, the path at which one would expect it. */
    private static String findCommand(String command, Surroundings surroundings) {
        List<String> places = placesOf(command, surroundings);
        for (String path : places) {
            if (surroundings.tree().find(path).isPresent()) {
                return path;
            }
        }
        return places.contains("/usr/bin/" + command) ? "/usr/bin/" + command : places.get(0);
    }

    /** The command that env starts. Linux passes the rest of the #! line as one argument, which only env -S splits. */
    private static String commandOfEnv(List<String> words) {
        if (words.isEmpty() || !words.get(0).matches("-[iv]*S.*|--split-string.*")) {
            return String.join(" ", words);
        }
        List<String> split = Words.split(String.join(" ", words)
                .replaceFirst("^(-[iv]*S|--split-string=?)", "")
                .replaceAll("(^| )(-[uC]|--unset|--chdir) \\S+", ""));
        return split.stream()
                .filter(word -> !word.startsWith("-") && !word.contains("="))
                .findFirst()
                .orElse("");
    }

    /** The value of PATH, which a container runtime sets if the image does not. */
    public static String searchPath(Map<String, String> variables) {
        return variables.getOrDefault("PATH", USUAL_PATH);
    }

    /** Where execvp looks for a command, in order. */
    public static List<String> placesOf(String command, Surroundings surroundings) {
        String workingDirectory =
                surroundings.launch() == null ? "/" : surroundings.launch().workingDirectory();
        Stream<String> places = command.contains("/")
                ? Stream.of(command)
                : Words.fields(searchPath(surroundings.variables()), ':').stream()
                        .map(directory -> directory.isEmpty() ? command : PosixPath.join(directory, command));
        return places.map(path -> path.startsWith("/") ? path : PosixPath.join(workingDirectory, path))
                .toList();
    }
}
