package org.rocmaudit.internal.check.loading;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.runtime.Identification;
import org.rocmaudit.internal.judge.kernels.runtime.Runtimes;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.judge.load.loader.Link;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.RuntimePart;

/** One process that gets parts of ROCm from different releases. */
public final class RocmReleasesMixed extends Rule {
    private static final String OPENCL_LOADER = "libOpenCL";
    private static final String OPENCL_DRIVER = "libamdocl64";

    /** A runtime library whose ROCm release is known. */
    private record Part(RuntimePart kind, Node file, String release) {
        /** A distributor that puts two releases into one directory, as Debian does, has made them work together. */
        boolean clashesWith(Part other) {
            return !Identification.majorAndMinor(release).equals(Identification.majorAndMinor(other.release))
                    && !file.parent().equals(other.file.parent());
        }

        String describe() {
            return file.path() + " of ROCm " + release;
        }
    }

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        Map<Node, Optional<Part>> identified = new HashMap<>();
        Function<Node, Optional<Part>> known =
                file -> identified.computeIfAbsent(file, key -> identify(file, audit.runtimes()));
        Map<Node, List<Link>> openedByHip = new HashMap<>();
        Map<Part, Node> comgrUsers = new LinkedHashMap<>();
        for (Loading loading : audit.closures().loadings()) {
            Node binary = loading.binary();
            List<Part> parts = among(
                    RuntimeConflict.atRunTime(
                            loading, openedByHip, audit.closures().loader()),
                    known);
            Optional<String> clash = firstClash(parts);
            if (clash.isPresent()) {
                report.accept(finding(binary, "loads " + clash.get())
                        .causedBy("one process loads " + clash.get())
                        .fix("take HIP, ROCr and comgr from one installation of ROCm"));
            } else if (!LibraryRole.isRocm(binary.name())) {
                parts.stream()
                        .filter(part -> part.kind() == RuntimePart.COMGR)
                        .forEach(comgr -> comgrUsers.putIfAbsent(comgr, binary));
            }
        }
        comgrUsers.forEach((comgr, user) -> checkOpenCl(comgr, user, known, audit, report));
    }

    private static Optional<Part> identify(Node file, Runtimes runtimes) {
        return Stream.of(RuntimePart.values())
                .filter(kind -> LibraryRole.is(kind, file.name()))
                .flatMap(kind -> runtimes.version(kind, file).map(release -> new Part(kind, file, release)).stream())
                .findFirst();
    }

    private static List<Part> among(Collection<Link> links, Function<Node, Optional<Part>> known) {
        return links.stream()
                .flatMap(link -> Optional.ofNullable(link.file()).flatMap(known).stream())
                .toList();
    }

    /** Two copies of one part are left to runtime-conflict. */
    private static Optional<String> firstClash(List<Part> parts) {
        return parts.stream()
                .flatMap(one -> parts.stream()
                        .filter(other -> one.kind().compareTo(other.kind()) < 0 && one.clashesWith(other))
                        .map(other -> one.describe() + " with " + other.describe()))
                .findFirst();
    }

    /**
     * An environment's packages share the interpreter's process. Once one has loaded the environment's comgr, the
     * system's OpenCL driver gets that too, because ld.so reuses a SONAME that is loaded.
     */
    private void checkOpenCl(
            Part comgr, Node user, Function<Node, Optional<Part>> known, Audit audit, Consumer<Finding> report) {
        Optional<Node> environment = audit.owners().environmentOf(comgr.file());
        Predicate<Node> isInside = file -> audit.owners().environmentOf(file).equals(environment);
        if (environment.isEmpty()
                || audit.closures().binaries().stream()
                        .filter(RocmReleasesMixed::usesOpenCl)
                        .noneMatch(isInside)) {
            return;
        }
        Loader loader = audit.closures().loader();
        List<Node> drivers = loader.librariesWithStem(
                OPENCL_DRIVER, comgr.file().elf().orElseThrow().abi());
        if (drivers.stream().anyMatch(isInside)) {
            return;
        }
        String soname = comgr.file().sonameOrName();
        drivers.stream()
                .filter(Node::isFile)
                .flatMap(driver ->
                        among(loader.closureAtRunTime(driver, driver.path()).links(), known).stream())
                .filter(own -> own.file().sonameOrName().equals(soname) && own.clashesWith(comgr))
                .findFirst()
                .ifPresent(own -> report.accept(finding(
                                user,
                                "loads " + comgr.describe() + ", which the OpenCL driver then gets in place of "
                                        + own.describe())
                        .withDetail(soname)
                        .fix("give the environment the system's release of ROCm, or an OpenCL driver of its own")));
    }

    private static boolean usesOpenCl(Node binary) {
        return binary.elf().orElseThrow().linkage().needed().stream()
                .map(LibraryRole::stem)
                .anyMatch(OPENCL_LOADER::equals);
    }
}
