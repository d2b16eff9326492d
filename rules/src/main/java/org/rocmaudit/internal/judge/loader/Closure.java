package org.rocmaudit.internal.judge.loader;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What starting one binary loads, in ld.so's order. It is cheap to work out and large, so nothing keeps one. */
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

    /** The requests that an object's own tags make. */
    public List<Need> linkedBy(LoadedObject object) {
        return object.ownAmong(needs);
    }

    /** Each name that a later request would find loaded. */
    public Map<String, Attempt> byName() {
        Map<String, Attempt> names = new HashMap<>();
        for (LoadedObject object : objects) {
            String soname = object.elf().linkage().soname();
            if (soname != null) {
                names.putIfAbsent(soname, object.found());
            }
        }
        for (Need need : needs) {
            if (need.provider() != null && need.end() != null) {
                names.put(need.name(), need.provider().found());
            }
        }
        return names;
    }

    public List<Link> links() {
        return needs.stream().map(Need::link).toList();
    }
}
