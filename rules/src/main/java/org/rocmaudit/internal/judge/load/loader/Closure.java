package org.rocmaudit.internal.judge.load.loader;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Node;

/** What starting one binary loads, in ld.so's order. It is cheap to work out and large, so nothing keeps one. */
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

    /** Empty unless it is the closure at run time. */
    public List<Opened> opened() {
        return opened;
    }

    /** Whether an object's own requests have just these answers. */
    public boolean gives(LoadedObject object, @Nullable Node[] answers) {
        if (object.endOfNeeds() - object.firstNeed() != answers.length) {
            return false;
        }
        for (int i = 0; i < answers.length; i++) {
            if (needs.get(object.firstNeed() + i).answer() != answers[i]) {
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

    /** The requests that an object's own tags make. */
    public List<Need> linkedBy(LoadedObject object) {
        return needs.subList(object.firstNeed(), object.endOfNeeds());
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
