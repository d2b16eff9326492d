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

/** Chooses the packages that go into the tree of a conda package, by following the names of its dependencies. */
public final class CondaPackages {
    private final Map<String, Content.Conda> byName = new HashMap<>();
    private final Set<String> dependedOn = new HashSet<>();

    /** The direct and indirect dependencies that were given, as inputs or as context, and whether any is missing. */
    public record Supply(List<Content> packages, Dependencies dependencies) {}

    public CondaPackages(List<Content> inputs, List<Content> context) {
        for (Content content : Stream.concat(inputs.stream(), context.stream()).toList()) {
            if (content instanceof Content.Conda conda) {
                byName.putIfAbsent(conda.project(), conda);
                dependedOn.addAll(conda.depends());
            }
        }
    }

    public Supply supplyFor(Content.Conda input) {
        List<Content> found = new ArrayList<>();
        Set<String> seen = new HashSet<>(Set.of(input.project()));
        Deque<String> pending = new ArrayDeque<>(input.depends());
        Dependencies.Supplied supplied = Dependencies.Supplied.ALL;
        while (!pending.isEmpty()) {
            String name = pending.remove();
            Content.Conda dependency = byName.get(name);
            if (dependency == null) {
                supplied = Dependencies.Supplied.NOT_ALL;
            } else if (seen.add(name)) {
                found.add(dependency);
                pending.addAll(dependency.depends());
            }
        }
        boolean servesAnother = dependedOn.contains(input.project());
        return new Supply(found, new Dependencies(supplied, List.of(), servesAnother, Dependencies.Listing.NONE));
    }

    /** The name and version of each conda package among the contents. */
    public static List<PackageInfo> infoOf(List<Content> contents) {
        List<PackageInfo> packages = new ArrayList<>();
        for (Content content : contents) {
            if (content instanceof Content.Conda conda) {
                packages.add(new PackageInfo(conda.project(), conda.version()));
            }
        }
        return packages;
    }
}
