package org.rocmaudit.internal.judge.application;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.kernels.runtime.Identification;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.FrameworkBuild;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.target.RuntimePart;

/** Tells which release of ROCm a package would pick its library for. */
record InstalledRocm(Loader loader, Owners owners, Frameworks frameworks, Identification identification) {
    /** Such as "7.2", or only "7" where nothing but HIP's SONAME shows it. Empty if the input has no ROCm. */
    Optional<String> seenBy(List<Node> libraries) {
        // AMD's wheels of torch have a version such as 2.8.0+rocm7.1, and bitsandbytes goes by torch.
        for (FrameworkBuild leader : frameworks.leadersOf(libraries.get(0))) {
            Matcher release =
                    Pattern.compile("\\+rocm([0-9]{1,2}\\.[0-9]{1,2})").matcher(leader.version());
            if (release.find()) {
                return Optional.of(release.group(1));
            }
        }
        return hipFor(libraries).flatMap(this::releaseOf);
    }

    /** The HIP of their own environment, or else the one that they would load, or else any. */
    private Optional<Node> hipFor(List<Node> libraries) {
        Optional<Node> environment = owners.environmentOf(libraries.get(0));
        List<Node> hips = loader.binariesNamed(InstalledRocm::isHip);
        Stream<Node> inEnvironment = hips.stream()
                .filter(hip ->
                        environment.isPresent() && owners.environmentOf(hip).equals(environment));
        Stream<Node> loaded = libraries.stream()
                .flatMap(library -> loader.closure(library).objects().stream())
                .map(LoadedObject::node);
        return Stream.of(inEnvironment, loaded, hips.stream())
                .flatMap(candidates -> candidates.filter(file -> isHip(file.name())))
                .findFirst();
    }

    private static boolean isHip(String name) {
        return LibraryRole.is(RuntimePart.HIP, name);
    }

    private Optional<String> releaseOf(Node hip) {
        return identification
                .version(RuntimePart.HIP, hip)
                .map(Identification::majorAndMinor)
                .or(() -> Identification.major(hip.sonameOrName()).map(String::valueOf));
    }
}
