package org.rocmaudit.internal.judge.load.loader;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Node;

/**
 * A binary and all the libraries that ld.so loads for it, in load order. A closure is large and cheap to work out, so
 * callers do not cache it.
 */
public final class Closure {
    private final ArrayList<LoadedObject> objects;
    private final ArrayList<Need> needs;
    private final List<Opened> opened;

    @SuppressWarnings("NonApiType")
    Closure(ArrayList<LoadedObject> objects, ArrayList<Need> needs, List<Opened> opened) {
        this.opened = opened;
        this.objects = objects;
        this.needs = needs;
    }

    public List<LoadedObject> objects() {
        return objects;
    }

    public List<Need> needs() {
        return needs;
    }

    /** What the process opens at run time. Empty for a closure that was worked out without dlopen. */
    public List<Opened> opened() {
        return opened;
    }

    /** Whether the object's requests end at exactly these files, each as given by {@link Need#endFile}. */
    public boolean resolvesTo(LoadedObject object, @Nullable Node[] answers) {
        if (object.endOfNeeds() - object.firstNeed() != answers.length) {
            return false;
        }
        for (int i = 0; i < answers.length; i++) {
            if (needs.get(object.firstNeed() + i).endFile() != answers[i]) {
                return false;
            }
        }
        return true;
    }

    public LoadedObject root() {
        return objects.get(0);
    }

    public List<LoadedObject> dependencies() {
        return objects.subList(1, objects.size());
    }

    public List<Need> misses() {
        return needs.stream().filter(Need::isMissing).toList();
    }

    /** The requests for the libraries that the object links, and for the root's interpreter. Excludes dlopen. */
    public List<Need> linkedBy(LoadedObject object) {
        return needs.subList(object.firstNeed(), object.endOfNeeds());
    }

    /** The loaded objects by each name that ld.so would reuse them for: SONAMEs, and the names that were requested. */
    public Map<String, Attempt> byName() {
        Map<String, Attempt> names = new HashMap<>();
        for (LoadedObject object : objects) {
            String soname = object.elf().linkage().soname();
            if (soname != null) {
                names.putIfAbsent(soname, object.found());
            }
        }
        for (Need need : needs) {
            if (need.provider() != null && need.lastAttempt() != null) {
                names.put(need.name(), need.provider().found());
            }
        }
        return names;
    }

    public List<Link> links() {
        return needs.stream().map(Need::link).toList();
    }
}
