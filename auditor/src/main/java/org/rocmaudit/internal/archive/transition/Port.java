package org.rocmaudit.internal.archive.transition;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.rocmaudit.internal.archive.repository.IndexQuery;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.Stanza;

/**
 * All packages of one architecture, before an overlay's transition and at its end. At the end, what goes is gone, and
 * each package that depended on an old library has been rebuilt against the new one.
 */
final class Port {
    /** A dependency on such a name comes from dpkg-shlibdeps, so a new build renews it. */
    private static final Pattern SHARED_LIBRARY = Pattern.compile("lib.*[0-9]");

    final String architecture;
    final List<Stanza> packagesBefore;
    final PackageSet before;
    final PackageSet after;
    /** Each package that is there at the end, as the index lists it, with what its rebuild would make of it. */
    final IdentityHashMap<Stanza, Stanza> rebuilt = new IdentityHashMap<>();
    /** The uploads that the suite has here and the overlay does not. */
    final Set<String> notBuilt = new TreeSet<>();

    private final Overlay overlay;
    private final Set<String> knownNames = new HashSet<>();
    private final List<Stanza> arrivals;

    /** The arrivals, and then the packages that stay. */
    private final List<Stanza> remaining;
    /** The packages at the end, with their present dependencies. */
    private final PackageSet uploaded;

    /** {@code built} are the overlay's packages of the uploaded versions. */
    Port(Overlay overlay, String architecture, List<Stanza> packages, List<Stanza> built) {
        this.overlay = overlay;
        this.architecture = architecture;
        packagesBefore = packages;
        Set<String> builtNames = built.stream().map(Stanza::packageName).collect(Collectors.toSet());
        // A package that turns into Architecture: all is still there.
        notBuilt.addAll(compiledUploads(packages.stream()
                .filter(old -> !builtNames.contains(old.packageName()))
                .toList()));
        notBuilt.removeAll(compiledUploads(built));
        arrivals = new ArrayList<>(built);
        notBuilt.forEach(this::addStandIns);
        Set<String> arriving = arrivals.stream().map(Stanza::packageName).collect(Collectors.toSet());
        remaining = new ArrayList<>(arrivals);
        packages.stream()
                .filter(listed -> !overlay.isUploaded(listed) && !arriving.contains(listed.packageName()))
                .forEach(remaining::add);
        knownNames.addAll(overlay.supersededNames());
        overlay.other().packages().forEach(listed -> knownNames.add(listed.packageName()));
        before = solverOf(packages);
        uploaded = solverOf(remaining);
        remaining.forEach(listed -> rebuilt.put(listed, afterRebuild(listed)));
        after = solverOf(remaining.stream()
                .map(listed -> requireNonNull(rebuilt.get(listed)))
                .toList());
    }

    /** An index without a C library builds on another suite, which may have whatever this one has never heard of. */
    private PackageSet solverOf(List<Stanza> packages) {
        return new PackageSet(
                packages,
                List.of(),
                (set, name) -> !set.hasName("libc6") && !set.hasName(name) && !knownNames.contains(name));
    }

    Set<String> compiledUploads(List<Stanza> packages) {
        return packages.stream()
                .filter(listed -> !listed.architecture().equals("all") && overlay.isUploaded(listed))
                .map(Stanza::sourceName)
                .collect(Collectors.toSet());
    }

    /** An upload that is meant for this architecture, and has yet to be built, gets the audited one's packages. */
    private void addStandIns(String source) {
        for (Stanza binary : overlay.binariesOf(source)) {
            if (!binary.architecture().equals("all") && isStillMade(binary)) {
                Map<String, String> fields = new HashMap<>(binary.fields());
                fields.put("architecture", architecture);
                // These differ between architectures.
                fields.keySet().removeAll(List.of("depends", "pre-depends"));
                arrivals.add(new Stanza(fields));
            }
        }
    }

    /** Whether the upload of this compiled package's source is meant to make such a package here. */
    boolean isStillMade(Stanza binary) {
        return overlay.sources().stream()
                .filter(source -> source.packageName().equals(binary.sourceName()))
                .allMatch(source -> new BuildJob(source, architecture, false).makes(binary.packageName()));
    }

    List<Stanza> arrivals() {
        return arrivals;
    }

    /** The dependencies on superseded packages that nothing meets after the uploads, each by its name. */
    List<String> lostBy(Stanza binary) {
        if (!overlay.isUploaded(binary)
                && !IndexQuery.usersOf(overlay.supersededNames()).matches(binary)) {
            return List.of();
        }
        return Relation.dependenciesOf(binary).stream()
                .flatMap(alternatives -> lostName(binary, alternatives).stream())
                .toList();
    }

    /** An upload is built anew, so it also loses an old library that neither suite has any more. */
    private Optional<String> lostName(Stanza binary, List<Relation> alternatives) {
        return uploaded.satisfying(alternatives).findAny().isPresent()
                ? Optional.empty()
                : alternatives.stream()
                        .map(Relation::name)
                        .filter(name -> overlay.supersededNames().contains(name)
                                || (overlay.isUploaded(binary) && !knownNames.contains(name)))
                        .findFirst();
    }

    private Stanza afterRebuild(Stanza binary) {
        if (lostBy(binary).isEmpty()) {
            return binary;
        }
        List<String> dependencies = new ArrayList<>();
        for (List<Relation> alternatives : Relation.dependenciesOf(binary)) {
            String asItIs = alternatives.stream().map(Relation::toString).collect(Collectors.joining("|"));
            dependencies.add(lostName(binary, alternatives)
                    .flatMap(name -> renewed(binary, name))
                    .orElse(asItIs));
        }
        Map<String, String> fields = new HashMap<>(binary.fields());
        fields.remove("pre-depends");
        fields.put("depends", String.join(",", dependencies));
        return new Stanza(fields);
    }

    /** What a new build depends on in place of a lost name; empty if somebody has to edit the source for that. */
    private Optional<String> renewed(Stanza binary, String lost) {
        if (uploaded.hasName(lost)) {
            return overlay.isUploaded(binary) ? Optional.empty() : Optional.of(lost);
        }
        if (!SHARED_LIBRARY.matcher(lost).matches()) {
            return Optional.empty();
        }
        String stem = lost.replaceFirst("[-.0-9].*", "");
        return remaining.stream()
                .map(Stanza::packageName)
                .filter(name ->
                        name.startsWith(stem) && Overlay.withoutNumbers(name).equals(Overlay.withoutNumbers(lost)))
                .findFirst();
    }
}
