package org.rocmaudit.internal.input.conda;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.subject.Dependencies;

/** The conda packages that were given together or as context. They supply one another by name, along their dependencies. */
public final class CondaPackages {
    private final Map<String, Content.Conda> byName = new HashMap<>();
    private final Set<String> dependedOn = new HashSet<>();

    /** What one input gets from the others, and whether that is all that it asks for. */
    public record Beside(List<Content> contents, Dependencies dependencies) {}

    public CondaPackages(List<Content> inputs, List<Content> context) {
        for (Content content : Stream.concat(inputs.stream(), context.stream()).toList()) {
            if (content instanceof Content.Conda conda) {
                byName.putIfAbsent(conda.project(), conda);
                dependedOn.addAll(conda.depends());
            }
        }
    }

    public Beside beside(Content.Conda input) {
        List<Content> found = new ArrayList<>();
        Set<String> seen = new HashSet<>(Set.of(input.project()));
        Deque<String> open = new ArrayDeque<>(input.depends());
        Dependencies.Supplied supplied = Dependencies.Supplied.ALL;
        while (!open.isEmpty()) {
            String name = open.remove();
            Content.Conda dependency = byName.get(name);
            if (dependency == null) {
                supplied = Dependencies.Supplied.NOT_ALL;
            } else if (seen.add(name)) {
                found.add(dependency);
                open.addAll(dependency.depends());
            }
        }
        return new Beside(
                found,
                new Dependencies(supplied, List.of(), dependedOn.contains(input.project()), Dependencies.Listing.NONE));
    }

    public static Stream<PackageInfo> records(Stream<Content> contents) {
        return contents.flatMap(content -> content instanceof Content.Conda conda
                ? Stream.of(new PackageInfo(conda.project(), conda.version()))
                : Stream.empty());
    }
}
