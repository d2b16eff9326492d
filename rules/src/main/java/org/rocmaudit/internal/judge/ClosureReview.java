package org.rocmaudit.internal.judge;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.judge.loader.LoadedObject;
import org.rocmaudit.internal.judge.loader.Loader;
import org.rocmaudit.internal.judge.loader.Need;
import org.rocmaudit.internal.place.Subject;

/** How the binaries of one subject load, taken together. */
public final class ClosureReview {
    private final Loader loader;
    private final List<Loading> all;

    ClosureReview(Subject subject, SystemView system) {
        loader = system.loader();
        // An installed package's closure is judged once, with its system.
        all = subject.kind() == SubjectKind.INSTALLED_PACKAGE
                ? List.of()
                : loader.binaries().stream()
                        .filter(system.loading()::isRoot)
                        .map(system.loading()::of)
                        .toList();
    }

    /** One for each binary that was checked. */
    public List<Loading> loadings() {
        return all.stream().filter(loading -> loading.skip() == null).toList();
    }

    /** Those binaries, and the judged libraries that they load. */
    public List<Node> binaries() {
        Set<Node> binaries = new LinkedHashSet<>();
        loadings().forEach(loading -> binaries.add(loading.binary()));
        ownNeeds()
                .flatMap(need -> Stream.ofNullable(need.provider()))
                .map(LoadedObject::node)
                .filter(node -> node.origin().judged())
                .forEach(binaries::add);
        return List.copyOf(binaries);
    }

    private Stream<Need> ownNeeds() {
        return loadings().stream()
                .flatMap(loading -> loading.closure().needs().stream())
                .filter(need -> need.requester().node().origin().judged());
    }

    /** The requests made by the subject's own files that were answered. */
    public Stream<Need> resolved() {
        return ownNeeds().filter(need -> !need.isMissing());
    }

    /** The requests for which ld.so finds no library. */
    public Stream<Need> notFound() {
        return all.stream()
                .flatMap(loading -> loading.faults().stream())
                .map(Loading.Fault::need)
                .filter(Need::isMissing);
    }

    /** Names that are left to the system or to dependencies that were not supplied. */
    public SortedSet<String> external() {
        Set<Need> failing = Collections.newSetFromMap(new IdentityHashMap<>());
        notFound().forEach(failing::add);
        return all.stream()
                .flatMap(loading -> loading.needs().stream())
                .filter(need ->
                        need.isMissing() && need.requester().node().origin().judged())
                .filter(need ->
                        !failing.contains(need) && loader.unreadableFor(need).isEmpty())
                .map(Need::name)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public List<String> notChecked() {
        return all.stream()
                .flatMap(loading ->
                        Stream.ofNullable(loading.skip()).map(skip -> loading.binary() + " (" + skip.reason() + ")"))
                .toList();
    }
}
