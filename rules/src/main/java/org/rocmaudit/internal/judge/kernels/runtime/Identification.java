package org.rocmaudit.internal.judge.kernels.runtime;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.subject.HostArchitecture;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.target.RuntimeRelease;
import org.rocmaudit.internal.model.target.RuntimeReleases;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Words;

/** Tells the release of HIP, ROCr and comgr from their packages, their file names and their prefix. */
public final class Identification {
    private static final Pattern RELEASE =
            Pattern.compile("(?:[0-9]+:)?([0-9]{1,4})\\.([0-9]{1,4})(\\.[0-9]{1,2}(?![0-9]))?");
    private static final Pattern AMD_SUFFIX = Pattern.compile("\\.([5-9]|[1-9][0-9])([0-9]{2})([0-9]{2})$");
    private static final Pattern FILE_VERSION = Pattern.compile("\\.so\\.([0-9]{1,4})(\\.[0-9]{1,4})?");
    private static final int FIRST_KNOWN_MAJOR = 5;

    private final Surroundings surroundings;
    private final RuntimeReleases releases;

    public Identification(Surroundings surroundings, TargetTable table) {
        this.surroundings = surroundings;
        this.releases = table.runtimes();
    }

    RuntimeComponent of(RuntimePart part, Node file) {
        String version = version(part, file).orElse(null);
        if (version == null) {
            return assumed(part, file, null, part == RuntimePart.HIP ? major(soname(file)) : Optional.empty());
        }
        boolean debian = isDebians(part, file);
        String own = majorAndMinor(version);
        String row = releases.orNext(part, own).orElse(own);
        return releases.find(part, row, debian)
                .map(release -> new RuntimeComponent(
                        part,
                        file,
                        version,
                        release,
                        RuntimeComponent.Basis.IDENTIFIED,
                        (debian && release.hasSiblings() ? "Debian's " : "") + part.title() + " " + version
                                + (row.equals(own) ? "" : " (assumed to be like " + row + ")")))
                .orElseGet(() -> assumed(
                        part,
                        file,
                        version,
                        Optional.of(Integer.parseInt(Words.fields(version, '.').get(0)))));
    }

    /** A HIP that is not there, and is needed by this name or by none. */
    RuntimeComponent ofAbsentHip(String name) {
        return assumed(RuntimePart.HIP, null, null, major(name));
    }

    /** A ROCr that is not known is taken to be from the same release as its HIP. */
    RuntimeComponent rocrBeside(RuntimeComponent hip) {
        String version = hip.version();
        RuntimeRelease release = version == null || hip.release().hasSiblings()
                ? RuntimeRelease.UNLIMITED
                : releases.orNext(RuntimePart.ROCR, majorAndMinor(version))
                        .flatMap(row -> releases.find(RuntimePart.ROCR, row, false))
                        .orElse(RuntimeRelease.UNLIMITED);
        return new RuntimeComponent(
                RuntimePart.ROCR, null, null, release, RuntimeComponent.Basis.NEWEST, "the ROCr of " + hip.title());
    }

    private RuntimeComponent assumed(
            RuntimePart part, @Nullable Node file, @Nullable String version, Optional<Integer> major) {
        int newest = releases.newestMajor(part);
        int bound = major.map(each -> Math.max(each, FIRST_KNOWN_MAJOR))
                .filter(each -> each < newest)
                .orElse(newest);
        RuntimeRelease release = releases.anyOfMajor(part, bound).orElse(RuntimeRelease.UNLIMITED);
        String known = version == null ? part.title() : part.title() + " " + version;
        return bound == newest
                ? new RuntimeComponent(
                        part,
                        file,
                        version,
                        release,
                        RuntimeComponent.Basis.NEWEST,
                        known + " (assumed to be the newest)")
                : new RuntimeComponent(
                        part,
                        file,
                        version,
                        release,
                        RuntimeComponent.Basis.MAJOR_VERSION,
                        known + " (assumed to be any " + bound + ".x)");
    }

    /** HIP's version is the ROCm release's, and its SONAME must bear that out. The others' files have their own. */
    public Optional<String> version(RuntimePart part, Node file) {
        Matcher suffix = AMD_SUFFIX.matcher(file.name());
        Matcher named = FILE_VERSION.matcher(file.name());
        String fileVersion = named.find() && named.group(2) != null ? named.group(1) + named.group(2) : "";
        String built = suffix.find()
                ? suffix.group(1) + "." + Integer.parseInt(suffix.group(2)) + "." + Integer.parseInt(suffix.group(3))
                : "";
        boolean hip = part == RuntimePart.HIP;
        String ofPrefix = surroundings
                .tree()
                .text(file.parent().parent() + "/.info/version")
                .orElse("")
                .strip();
        // A build between releases, such as 7.2.53150-1a2b3c, can be of a much later ROCm than its number says.
        String ofHipFile = file.name().matches(".*\\.so\\.([7-9]|[0-9]{2})\\..*-[0-9a-f]+") ? "" : fileVersion;
        return Stream.of(
                        owner(part, file).map(PackageInfo::version).orElse(""),
                        ofConda(part, file).orElse(""),
                        !hip || built.startsWith(fileVersion + ".") ? built : "",
                        hip
                                ? ofHipFile
                                : releases.withFileVersion(part, fileVersion).orElse(""),
                        ofPrefix)
                .map(RELEASE::matcher)
                .filter(Matcher::lookingAt)
                .filter(release -> hip
                        ? major(soname(file))
                                .map(major -> major == Integer.parseInt(release.group(1)))
                                .orElse(true)
                        : Integer.parseInt(release.group(1)) >= FIRST_KNOWN_MAJOR)
                .map(release -> release.group(1) + "." + release.group(2) + requireNonNullElse(release.group(3), ""))
                .findFirst();
    }

    /** Debian names the package after the SONAME, as in libamdhip64-6 and libamd-comgr3. */
    private Optional<PackageInfo> owner(RuntimePart part, Node file) {
        String stem = part.library().replace('_', '-');
        String name = stem
                + (Character.isDigit(stem.charAt(stem.length() - 1)) ? "-" : "")
                + major(soname(file)).orElse(0);
        return surroundings.runtimePackages().stream()
                .filter(info -> info.name().equals(name) && isInMultiarchDirectory(file))
                .findFirst();
    }

    /** An environment has a NAME-VERSION-BUILD.json for each of its packages. */
    private Optional<String> ofConda(RuntimePart part, Node file) {
        String name =
                switch (part) {
                    case HIP -> "hip-runtime-amd";
                    case ROCR -> "rocr-runtime";
                    case COMGR -> "rocm-comgr";
                };
        Stream<String> installed = surroundings.tree().find(file.parent().parent() + "/conda-meta").stream()
                .flatMap(directory -> directory.children().stream())
                .map(Node::name)
                .filter(each -> each.startsWith(name + "-"))
                .map(each -> each.substring(name.length() + 1));
        Stream<String> given = surroundings.runtimePackages().stream()
                .filter(each -> each.name().equals(name))
                .map(PackageInfo::version);
        return Stream.concat(installed, given)
                .filter(version -> RELEASE.matcher(version).lookingAt())
                .findFirst();
    }

    private boolean isDebians(RuntimePart part, Node file) {
        return isInMultiarchDirectory(file)
                || (part == RuntimePart.HIP
                        && file.elf().orElseThrow().mentions().contains(ElfFacts.DEBIAN_HIP));
    }

    private static boolean isInMultiarchDirectory(Node file) {
        return HostArchitecture.of(file.elf().orElseThrow().abi())
                .filter(architecture -> file.parent().path().equals("/usr/lib/" + architecture.triplet()))
                .isPresent();
    }

    static int sonameMajor(Node file) {
        return major(soname(file)).orElse(0);
    }

    static String soname(Node file) {
        return requireNonNullElse(file.elf().orElseThrow().linkage().soname(), file.name());
    }

    static Optional<Integer> major(String name) {
        Matcher version = FILE_VERSION.matcher(name);
        return version.find() ? Optional.of(Integer.parseInt(version.group(1))) : Optional.empty();
    }

    public static String majorAndMinor(String version) {
        return String.join(".", Words.fields(version, '.').subList(0, 2));
    }
}
