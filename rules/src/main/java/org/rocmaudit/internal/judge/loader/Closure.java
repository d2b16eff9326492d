package org.rocmaudit.internal.judge.loader;

import java.util.List;

/** What starting one binary loads, in ld.so's order. */
public record Closure(List<LoadedObject> objects, List<Need> needs) {
    public LoadedObject root() {
        return objects.get(0);
    }

    public List<LoadedObject> dependencies() {
        return objects.subList(1, objects.size());
    }

    public List<Need> misses() {
        return needs.stream().filter(Need::isMissing).toList();
    }

    public boolean provides(String name) {
        return needs.stream().anyMatch(need -> need.name().equals(name) && !need.isMissing())
                || name.equals(root().elf().linkage().soname());
    }
}
