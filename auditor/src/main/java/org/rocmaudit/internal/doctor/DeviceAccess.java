package org.rocmaudit.internal.doctor;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.machine.LocalGpus;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.text.Words;

/**
 * Whether this user may reach the GPUs' device files. None is opened.
 *
 * @param fix null if nothing is in the way
 */
public record DeviceAccess(State state, String description, DoctorReport.@Nullable Fix fix) {
    private static final String KFD = "/dev/kfd";

    /** What the device files show. */
    public enum State {
        USABLE(Answer.YES),
        NOT_CHECKED(Answer.YES),
        NO_PERMISSION(Answer.NO),
        NO_DRIVER(Answer.NO),
        NO_GPU(Answer.NO),
        NOT_IN_CONTAINER(Answer.NO),
        /** Windows has the driver, and Linux cannot see which GPU it is. */
        WSL(Answer.UNKNOWN),
        /** A copy of a system says nothing of its GPUs. */
        NO_TOPOLOGY(Answer.UNKNOWN);

        final Answer answer;

        State(Answer answer) {
            this.answer = answer;
        }
    }

    private static DeviceAccess failing(State state, String description, String advice) {
        return new DeviceAccess(state, description, DoctorReport.Fix.of(advice));
    }

    /** {@code mayOpen} says whether this user may read and write a file. */
    static DeviceAccess of(Host host, Predicate<Path> mayOpen) {
        boolean hasKfd = host.has(KFD);
        if (!hasKfd && host.isTopologyGiven()) {
            return new DeviceAccess(State.NOT_CHECKED, "not checked, as the GPUs are those of --topology", null);
        }
        if (!hasKfd && host.has("/dev/dxg")) {
            return failing(
                    State.WSL,
                    "this is WSL, where Windows has the driver and does not show which GPU it is",
                    "name your GPU, as in: rocm-audit supports 'RX 7900 XTX' --entry PATH rootfs:/");
        }
        List<String> files = new ArrayList<>(List.of(KFD));
        host.reachableGpus().stream()
                .map(LocalGpus.Card::renderNode)
                .filter(node -> !node.isEmpty())
                .forEach(files::add);
        List<String> absent = files.stream().filter(file -> !host.has(file)).toList();
        if (host.gpus().isEmpty() || !absent.isEmpty()) {
            return withoutGpu(host, absent);
        }
        List<String> closed =
                files.stream().filter(file -> !mayOpen.test(host.resolve(file))).toList();
        if (!closed.isEmpty()) {
            return new DeviceAccess(
                    State.NO_PERMISSION, "you may not open " + String.join(", ", closed), permissionFor(closed, host));
        }
        return new DeviceAccess(State.USABLE, "you may open " + String.join(", ", files), null);
    }

    private static DeviceAccess withoutGpu(Host host, List<String> absent) {
        boolean hasDriver = host.has("/sys/class/kfd");
        if (isWsl(host)) {
            return failing(
                    State.NO_DRIVER,
                    "this is WSL, and it has no /dev/dxg",
                    "use WSL 2, and install AMD's driver for Windows; in a container, add --device /dev/dxg");
        }
        if (hasDriver && isContainer(host)) {
            return failing(
                    State.NOT_IN_CONTAINER,
                    "the host has the driver, but this container was not given "
                            + (absent.isEmpty() ? "a GPU" : Words.firstFew(absent)),
                    host.has("/.singularity.d")
                            ? "start the container with --rocm"
                            : "start the container with --device /dev/kfd --device /dev/dri");
        }
        if (!host.has("/sys/class") && !host.isThisMachine()) {
            return failing(
                    State.NO_TOPOLOGY,
                    "this copy of a system does not show its GPUs",
                    "give a copy of its /sys/class/kfd/kfd/topology with --topology");
        }
        if (hasDriver && absent.isEmpty()) {
            return failing(
                    State.NO_GPU,
                    "the amdgpu driver is loaded, but has no GPU for ROCm",
                    "see why with 'sudo dmesg | grep -e amdgpu -e kfd'; a new GPU needs a recent kernel and its firmware");
        }
        return hasDriver
                ? failing(
                        State.NO_GPU,
                        "the amdgpu driver is loaded, but there is no " + Words.firstFew(absent),
                        "have udev make it, or pass it into this sandbox")
                : new DeviceAccess(
                        State.NO_DRIVER,
                        "the amdgpu driver is not loaded" + (isContainer(host) ? " on this container's host" : ""),
                        new DoctorReport.Fix(
                                "if the machine has an AMD GPU, load the driver"
                                        + (isContainer(host) ? " on the host" : ""),
                                "sudo modprobe amdgpu",
                                null));
    }

    private static boolean isWsl(Host host) {
        return host.text("/proc/sys/kernel/osrelease").matches("(?is).*(microsoft|wsl).*");
    }

    /** Docker, Podman, Kubernetes and Apptainer each leave a sign. */
    private static boolean isContainer(Host host) {
        return Stream.of("/.dockerenv", "/run/.containerenv", "/run/secrets/kubernetes.io", "/.singularity.d")
                .anyMatch(host::has);
    }

    private static DoctorReport.Fix permissionFor(List<String> closed, Host host) {
        Set<String> numbers = new TreeSet<>();
        for (String file : closed) {
            String number = groupThatMayWrite(host.resolve(file)).orElse(null);
            if (number == null) {
                return DoctorReport.Fix.of(
                        "write KERNEL==\"" + PosixPath.name(file)
                                + "\", GROUP=\"render\", MODE=\"0660\" into /etc/udev/rules.d/70-amdgpu.rules, join that group, and restart");
            }
            numbers.add(number);
        }
        if (isContainer(host)) {
            return DoctorReport.Fix.of("start the container with --group-add " + String.join(" --group-add ", numbers)
                    + ", or with Podman --group-add keep-groups");
        }
        // A line of /etc/group is NAME:PASSWORD:NUMBER:MEMBERS.
        List<List<String>> groups = host.text("/etc/group")
                .lines()
                .map(line -> Words.fields(line, ':'))
                .filter(fields -> fields.size() > 3 && numbers.contains(fields.get(2)))
                .toList();
        String names = groups.stream().map(fields -> fields.get(0)).collect(joining(","));
        if (groups.size() < numbers.size()) {
            return DoctorReport.Fix.of(
                    "ask your administrator to add you to the groups with the numbers " + Words.spaced(numbers));
        }
        String user = host.variables().getOrDefault("USER", "");
        return groups.stream()
                        .allMatch(fields -> Words.split(fields.get(3), ",").contains(user))
                ? DoctorReport.Fix.of("log out and in again; you joined " + names + " after this session began")
                : new DoctorReport.Fix(
                        "join " + names + ", and then log out and in again",
                        "sudo usermod -aG " + names + " \"$USER\"",
                        null);
    }

    /** Its number. Empty if only root may. */
    private static Optional<String> groupThatMayWrite(Path device) {
        try {
            String number = Files.getAttribute(device, "unix:gid").toString();
            boolean mayWrite = Files.getPosixFilePermissions(device).contains(PosixFilePermission.GROUP_WRITE);
            return mayWrite && !number.equals("0") ? Optional.of(number) : Optional.empty();
        } catch (IOException gone) {
            return Optional.empty();
        }
    }
}
