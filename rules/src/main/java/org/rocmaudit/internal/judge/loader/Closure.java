package org.rocmaudit.internal.judge.loader;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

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
        return providerOf(name).isPresent();
    }

    public Optional<LoadedObject> providerOf(String name) {
        return name.equals(root().elf().linkage().soname())
                ? Optional.of(root())
                : needs.stream()
                        .filter(need -> need.name().equals(name))
                        .flatMap(need -> Stream.ofNullable(need.provider()))
                        .findFirst();
    }
}
