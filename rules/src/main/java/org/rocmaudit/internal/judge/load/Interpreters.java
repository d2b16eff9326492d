package org.rocmaudit.internal.judge.load;

import java.util.List;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Words;

/** What the kernel, and env after it, would start for a script. */
public final class Interpreters {
    private static final String USUAL_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

    private Interpreters() {}

    /** Their paths, whether or not the tree has them; none for a file that is no script. */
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
        List<String> places = placesOf(command, surroundings);
        return List.of(
                interpreter,
                places.stream()
                        .filter(path -> surroundings.tree().find(path).isPresent())
                        .findFirst()
                        .orElse(places.contains("/usr/bin/" + command) ? "/usr/bin/" + command : places.get(0)));
    }

    /** The kernel hands over the rest of the line as one argument, which only -S splits. */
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

    /** Where execvp looks for a command, in order. */
    public static List<String> placesOf(String command, Surroundings surroundings) {
        String here =
                surroundings.launch() == null ? "/" : surroundings.launch().workingDirectory();
        Stream<String> places = command.contains("/")
                ? Stream.of(command)
                : Words.fields(surroundings.variables().getOrDefault("PATH", USUAL_PATH), ':').stream()
                        .map(directory -> directory.isEmpty() ? command : PosixPath.join(directory, command));
        return places.map(path -> path.startsWith("/") ? path : PosixPath.join(here, path))
                .toList();
    }
}
