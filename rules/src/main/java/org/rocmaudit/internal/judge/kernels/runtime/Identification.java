package org.rocmaudit.internal.judge.kernels.runtime;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.kernels.runtime.RuntimeComponent.Basis;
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
    /** AMD ends a library's file name with the ROCm release: libamdhip64.so.6.4.60403 is from 6.4.3. */
    private static final Pattern RELEASE_SUFFIX = Pattern.compile("\\.([5-9]|[1-9][0-9])([0-9]{2})([0-9]{2})$");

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
            return assumed(
                    part,
                    file,
                    null,
                    part == RuntimePart.HIP ? major(file.sonameOrName()).orElse(null) : null);
        }
        boolean debian = isDebianBuild(part, file);
        String own = majorAndMinor(version);
        String row = releases.sameOrNextRow(part, own).orElse(own);
        RuntimeRelease release = releases.find(part, row, debian).orElse(null);
        if (release == null) {
            return assumed(
                    part,
                    file,
                    version,
                    Integer.valueOf(Words.fields(version, '.').get(0)));
        }
        String title = (debian && release.hasSiblings() ? "Debian's " : "") + part.title() + " " + version
                + (row.equals(own) ? "" : " (assumed to be like " + row + ")");
        return new RuntimeComponent(part, file, version, release, Basis.IDENTIFIED, title);
    }

    /** A HIP that was not supplied. The name is the SONAME that asks for it, or empty. */
    RuntimeComponent ofAbsentHip(String name) {
        return assumed(RuntimePart.HIP, null, null, major(name).orElse(null));
    }

    /** A ROCr that is not known is taken to be from the same release as its HIP. */
    RuntimeComponent rocrBeside(RuntimeComponent hip) {
        String version = hip.version();
        RuntimeRelease release = version == null || hip.release().hasSiblings()
                ? RuntimeRelease.UNLIMITED
                : releases.sameOrNextRow(RuntimePart.ROCR, majorAndMinor(version))
                        .flatMap(row -> releases.find(RuntimePart.ROCR, row, false))
                        .orElse(RuntimeRelease.UNLIMITED);
        return new RuntimeComponent(RuntimePart.ROCR, null, null, release, Basis.NEWEST, "the ROCr of " + hip.title());
    }

    /** A part whose release is unknown, or not in the table, can do whatever any release of its major version can. */
    private RuntimeComponent assumed(
            RuntimePart part, @Nullable Node file, @Nullable String version, @Nullable Integer major) {
        int newest = releases.newestMajor(part);
        int assumedMajor = major == null ? newest : Math.min(Math.max(major, FIRST_KNOWN_MAJOR), newest);
        RuntimeRelease release = releases.anyOfMajor(part, assumedMajor).orElse(RuntimeRelease.UNLIMITED);
        String title = version == null ? part.title() : part.title() + " " + version;
        if (assumedMajor == newest) {
            return new RuntimeComponent(
                    part, file, version, release, Basis.NEWEST, title + " (assumed to be the newest)");
        }
        title += " (assumed to be any " + assumedMajor + ".x)";
        return new RuntimeComponent(part, file, version, release, Basis.MAJOR_VERSION, title);
    }

    /** The ROCm release of a file: the first plausible one that its package, its name or its prefix gives. */
    public Optional<String> version(RuntimePart part, Node file) {
        List<String> candidates = new ArrayList<>();
        debianPackage(part, file).ifPresent(info -> candidates.add(info.version()));
        condaVersion(part, file).ifPresent(candidates::add);
        candidates.addAll(versionsInName(part, file.name()));
        surroundings
                .tree()
                .text(file.parent().parent() + "/.info/version")
                .ifPresent(text -> candidates.add(text.strip()));
        for (String candidate : candidates) {
            Matcher release = RELEASE.matcher(candidate);
            if (release.lookingAt() && isPlausible(part, file, Integer.parseInt(release.group(1)))) {
                return Optional.of(
                        release.group(1) + "." + release.group(2) + requireNonNullElse(release.group(3), ""));
            }
        }
        return Optional.empty();
    }

    /** HIP's file version is the ROCm release. ROCr and comgr number their files otherwise, so the table translates. */
    private List<String> versionsInName(RuntimePart part, String name) {
        Matcher named = FILE_VERSION.matcher(name);
        String fileVersion = named.find() && named.group(2) != null ? named.group(1) + named.group(2) : "";
        Matcher suffix = RELEASE_SUFFIX.matcher(name);
        String ofSuffix = suffix.find()
                ? suffix.group(1) + "." + Integer.parseInt(suffix.group(2)) + "." + Integer.parseInt(suffix.group(3))
                : "";
        if (part != RuntimePart.HIP) {
            return List.of(ofSuffix, releases.withFileVersion(part, fileVersion).orElse(""));
        }
        // A build between releases, such as 7.2.53150-1a2b3c, can be of a much later ROCm than its number says.
        boolean isSnapshot = name.matches(".*\\.so\\.([7-9]|[0-9]{2})\\..*-[0-9a-f]+");
        return List.of(ofSuffix.startsWith(fileVersion + ".") ? ofSuffix : "", isSnapshot ? "" : fileVersion);
    }

    /** HIP's SONAME has the major version of its ROCm release, so the two must agree. */
    private static boolean isPlausible(RuntimePart part, Node file, int major) {
        return part == RuntimePart.HIP ? major(file.sonameOrName()).orElse(major) == major : major >= FIRST_KNOWN_MAJOR;
    }

    /** Debian names the package after the SONAME, as in libamdhip64-6 and libamd-comgr3. */
    private Optional<PackageInfo> debianPackage(RuntimePart part, Node file) {
        String stem = part.library().replace('_', '-');
        boolean endsInDigit = Character.isDigit(stem.charAt(stem.length() - 1));
        String name = stem + (endsInDigit ? "-" : "") + sonameMajor(file);
        return surroundings.runtimePackages().stream()
                .filter(info -> info.name().equals(name) && isInMultiarchDirectory(file))
                .findFirst();
    }

    /** A conda environment has a NAME-VERSION-BUILD.json for each of its packages. */
    private Optional<String> condaVersion(RuntimePart part, Node file) {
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

    private boolean isDebianBuild(RuntimePart part, Node file) {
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
        return major(file.sonameOrName()).orElse(0);
    }

    public static Optional<Integer> major(String name) {
        Matcher version = FILE_VERSION.matcher(name);
        return version.find() ? Optional.of(Integer.parseInt(version.group(1))) : Optional.empty();
    }

    public static String majorAndMinor(String version) {
        return String.join(".", Words.fields(version, '.').subList(0, 2));
    }
}
