package org.rocmaudit.internal.judge;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.Abi;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.ElfKind;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.judge.loader.Attempt;
import org.rocmaudit.internal.judge.loader.Closure;
import org.rocmaudit.internal.judge.loader.LoadedObject;
import org.rocmaudit.internal.judge.loader.Loader;
import org.rocmaudit.internal.judge.loader.Need;
import org.rocmaudit.internal.place.Assumptions;
import org.rocmaudit.internal.place.Subject;
import org.rocmaudit.internal.place.SubjectKind;

/** Loads each of a subject's binaries and sorts what is not found by how much the input lets one assume. */
public final class ClosureReview {
    private final Assumptions assumptions;
    private final Loader loader;
    private final List<Closure> closures = new ArrayList<>();
    private final SortedMap<String, List<Need>> notFound = new TreeMap<>();
    private final SortedSet<String> external = new TreeSet<>();
    private final Map<Abi, Boolean> hasLibc = new HashMap<>();
    private final List<Plugin> plugins = new ArrayList<>();
    private final List<String> notChecked = new ArrayList<>();

    /** A library that loads only inside a host. */
    public record Plugin(Node library, List<String> names, Node host) {}

    ClosureReview(Subject subject, SystemView system) {
        this.assumptions = system.assumptions();
        this.loader = system.loader();
        // An installed package's closure is judged once, with its system.
        if (subject.kind() == SubjectKind.INSTALLED_PACKAGE) {
            return;
        }

        List<Node> roots = loader.binaries().stream()
                .filter(node -> node.origin().judged())
                .toList();
        roots.forEach(root -> hasLibc.computeIfAbsent(root.elf().orElseThrow().abi(), this::hasLibc));
        for (Node root : roots) {
            ElfFacts elf = root.elf().orElseThrow();
            boolean libc = hasLibc.getOrDefault(elf.abi(), false);
            if (elf.isMusl()) {
                notChecked.add(root + " (musl)");
            } else if (assumptions.mustHoldLibc() && !libc && hasLibc.containsValue(true)) {
                notChecked.add(root + " (another architecture)");
            } else {
                review(loader.closure(root));
            }
        }
    }

    private boolean hasLibc(Abi abi) {
        return loader.librariesNamed("libc.so.6", abi).stream()
                .anyMatch(libc -> libc.isFile() && loader.isOnSearchPath(libc));
    }

    private void review(Closure closure) {
        closures.add(closure);
        List<Need> misses = new ArrayList<>();
        for (Need need : closure.misses()) {
            if (!need.requester().node().origin().judged()) {
                continue;
            }
            if (mustBeFound(need)) {
                misses.add(need);
            } else if (!need.endsIn(Attempt.Outcome.UNREADABLE::equals)) {
                external.add(need.name());
            }
        }
        if (misses.isEmpty()) {
            return;
        }
        List<String> names = misses.stream().map(Need::name).distinct().toList();
        Optional<Node> host = host(closure.root(), names);
        if (host.isPresent()) {
            plugins.add(new Plugin(closure.root().node(), names, host.get()));
        } else {
            misses.forEach(need -> notFound.computeIfAbsent(need.name(), name -> new ArrayList<>())
                    .add(need));
        }
    }

    /** Whether a miss is an error, as opposed to a library that may come from outside the input. */
    public boolean mustBeFound(Need need) {
        Abi abi = need.requester().elf().abi();
        if (need.endsIn(Attempt.Outcome.UNREADABLE::equals)) {
            return false;
        }
        if (need.endsIn(Attempt.Outcome::isFatal)) {
            return true;
        }
        return assumptions.ofLibrary(need.name(), need.requester().node(), new Assumptions.Libraries() {
                    @Override
                    public boolean hasLibc() {
                        return hasLibc.getOrDefault(abi, false);
                    }

                    @Override
                    public boolean ships(String name) {
                        return loader.librariesNamed(name, abi).stream()
                                .anyMatch(node -> node.origin().judged());
                    }
                })
                == Assumptions.Absence.FAULT;
    }

    /** A program that has all the names loaded, or a library that loads the plugin along with them. */
    private Optional<Node> host(LoadedObject plugin, List<String> names) {
        if (plugin.elf().kind() != ElfKind.LIBRARY || loader.isOnSearchPath(plugin.node())) {
            return Optional.empty();
        }
        return loader.binaries().stream()
                .filter(binary ->
                        binary.elf().orElseThrow().abi().equals(plugin.elf().abi()))
                .map(loader::closure)
                .filter(closure -> names.stream().allMatch(closure::provides))
                .filter(closure -> closure.root().elf().kind() == ElfKind.PROGRAM
                        || closure.dependencies().stream().anyMatch(object -> object.node() == plugin.node()))
                .map(closure -> closure.root().node())
                .findFirst();
    }

    public List<Closure> closures() {
        return closures;
    }

    /** The requests made by the subject's own files that were answered. */
    public Stream<Need> resolved() {
        return closures.stream()
                .flatMap(closure -> closure.needs().stream())
                .filter(need ->
                        !need.isMissing() && need.requester().node().origin().judged());
    }

    /** Library name to the requests for it that would fail. */
    public SortedMap<String, List<Need>> notFound() {
        return notFound;
    }

    /** Names that are left to the system or to dependencies that were not supplied. */
    public SortedSet<String> external() {
        return external;
    }

    public List<Plugin> plugins() {
        return plugins;
    }

    public List<String> notChecked() {
        return notChecked;
    }
}
