package org.rocmaudit.internal.input.place;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.text.Words;

/** The variables that the user gives, and those of ld.so that the user's own shell has. */
public record LoaderVariables(Map<String, String> inherited, Map<String, String> given) {
    public static final LoaderVariables NONE = new LoaderVariables(Map.of(), Map.of());
    private static final List<String> NAMES = List.of("LD_LIBRARY_PATH", "LD_PRELOAD");

    /** All variables of an input's processes. A container inherits none from the shell that starts it. */
    Map<String, String> of(Content.Unpackaged input, Placement placement) {
        Map<String, String> variables = new HashMap<>(input.environment());
        (input.kind() == SubjectKind.IMAGE ? given : outsideImages())
                .forEach((name, value) -> variables.put(name, inTree(value, input, placement)));
        return variables;
    }

    Map<String, String> outsideImages() {
        Map<String, String> variables = new HashMap<>(inherited);
        variables.keySet().retainAll(NAMES);
        variables.putAll(given);
        variables.keySet().removeIf(name -> !isKnown(name));
        return variables;
    }

    /** The directories of --library-path, and those of the variable. */
    List<String> libraryPathAfter(List<String> ofOption) {
        List<String> directories = new ArrayList<>(ofOption);
        directories.addAll(Words.split(outsideImages().getOrDefault("LD_LIBRARY_PATH", ""), ":;"));
        return directories;
    }

    /** A copy in which the relative entries of LD_LIBRARY_PATH count from a working directory. An empty one is that directory. */
    public static Map<String, String> startedIn(String directory, Map<String, String> variables) {
        Map<String, String> absolute = new HashMap<>(variables);
        absolute.computeIfPresent(
                "LD_LIBRARY_PATH",
                (name, value) -> value.isEmpty()
                        ? value
                        : Words.fields(value.replace(';', ':'), ':').stream()
                                .map(entry -> entry.startsWith("/") || entry.startsWith("$")
                                        ? entry
                                        : PosixPath.clean(directory + "/" + entry))
                                .collect(Collectors.joining(":")));
        return absolute;
    }

    /** Whether a variable counts outside an image too, where no script can read it. */
    public static boolean isKnown(String name) {
        return NAMES.contains(name) || GpuEnvironment.knows(name);
    }

    /** The user's paths name a directory by its place on disk, which is not its place in its tree. */
    private static String inTree(String paths, Content.Unpackaged input, Placement placement) {
        if (input.pathsOnDisk().isEmpty()) {
            return paths;
        }
        String onDisk = input.pathsOnDisk().stream().map(Pattern::quote).collect(Collectors.joining("|"));
        String top = PosixPath.join(Objects.requireNonNullElse(placement.at(), "/"), "");
        return paths.replaceAll("(?<![^:; ])(" + onDisk + ")(/|(?![^:; ]))", Matcher.quoteReplacement(top));
    }
}
