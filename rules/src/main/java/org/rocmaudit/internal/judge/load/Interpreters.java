package org.rocmaudit.internal.judge.load;

import java.util.List;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.place.Surroundings;
import org.rocmaudit.internal.text.Words;

/** What the kernel, and env after it, would start for a script. */
public final class Interpreters {
    private static final String USUAL_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

    private Interpreters() {}

    /** Their paths, whether or not the tree has them; none for a file that is no script. */
    public static List<String> of(Node script, Surroundings surroundings) {
        List<String> line = script.facts().interpreterLine();
        if (line.isEmpty() || !line.get(0).startsWith("/")) {
            return List.of();
        }
        String command = !PosixPath.name(line.get(0)).equals("env")
                ? null
                : line.stream()
                        .skip(1)
                        .filter(word -> !word.startsWith("-") && !word.contains("="))
                        .findFirst()
                        .orElse(null);
        if (command == null) {
            return List.of(line.get(0));
        }
        List<String> places = placesOf(command, surroundings);
        return List.of(
                line.get(0),
                places.stream()
                        .filter(path -> surroundings.tree().find(path).isPresent())
                        .findFirst()
                        .orElse("/usr/bin/" + command));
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
