package org.rocmaudit.internal.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.machine.LocalGpus;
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

    private static DeviceAccess of(State state, String description, String advice) {
        return new DeviceAccess(state, description, DoctorReport.Fix.of(advice));
    }

    /** {@code mayOpen} says whether this user may read and write a file. */
    static DeviceAccess of(Host host, Predicate<Path> mayOpen) {
        boolean hasKfd = host.has(KFD);
        if (!hasKfd && host.hasOwnTopology()) {
            return new DeviceAccess(State.NOT_CHECKED, "not checked, as the GPUs are those of --topology", null);
        }
        if (!hasKfd && host.has("/dev/dxg")) {
            return of(
                    State.WSL,
                    "this is WSL, where Windows has the driver and does not show which GPU it is",
                    "name your GPU, as in: rocm-audit supports 'RX 7900 XTX' ENVIRONMENT");
        }
        List<String> files = new ArrayList<>(List.of(KFD));
        host.gpus().stream()
                .map(LocalGpus.Card::renderNode)
                .filter(node -> !node.isEmpty())
                .forEach(files::add);
        List<String> absent = files.stream().filter(file -> !host.has(file)).toList();
        if (host.gpus().isEmpty() || !absent.isEmpty()) {
            return withoutGpu(host, absent);
        }
        for (String file : files) {
            if (!mayOpen.test(host.resolve(file))) {
                return new DeviceAccess(State.NO_PERMISSION, "you may not open " + file, permissionFor(file, host));
            }
        }
        return new DeviceAccess(State.USABLE, "you may open " + String.join(", ", files), null);
    }

    private static DeviceAccess withoutGpu(Host host, List<String> absent) {
        boolean hasDriver = host.has("/sys/class/kfd");
        if (isWsl(host)) {
            return of(
                    State.NO_DRIVER,
                    "this is WSL, and it has no /dev/dxg",
                    "use WSL 2, and install AMD's driver for Windows; in a container, add --device /dev/dxg");
        }
        if (hasDriver && isContainer(host)) {
            return of(
                    State.NOT_IN_CONTAINER,
                    "the host has the driver, but this container was not given "
                            + (absent.isEmpty() ? "a GPU" : Words.firstFew(absent)),
                    "start the container with --device /dev/kfd --device /dev/dri");
        }
        if (!host.has("/sys/class") && !host.isThisMachine()) {
            return of(
                    State.NO_TOPOLOGY,
                    "this copy of a system does not show its GPUs",
                    "give a copy of its /sys/class/kfd/kfd/topology with --topology");
        }
        if (hasDriver && absent.isEmpty()) {
            return of(
                    State.NO_GPU,
                    "the amdgpu driver is loaded, but has no GPU for ROCm",
                    "see why with 'sudo dmesg | grep -e amdgpu -e kfd'; a new GPU needs a recent kernel and its firmware");
        }
        return hasDriver
                ? of(
                        State.NO_DRIVER,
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

    private static DoctorReport.Fix permissionFor(String file, Host host) {
        int number;
        try {
            Path device = host.resolve(file);
            number = (int) Files.getAttribute(device, "unix:gid");
            if (number == 0 || !Files.getPosixFilePermissions(device).contains(PosixFilePermission.GROUP_WRITE)) {
                return DoctorReport.Fix.of(
                        "have a udev rule give " + file + " to the group render, with mode 0660, and join that group");
            }
        } catch (IOException e) {
            return DoctorReport.Fix.of("join the group that owns " + file);
        }
        if (isContainer(host)) {
            return DoctorReport.Fix.of(
                    "start the container with --group-add " + number + ", or with Podman --group-add keep-groups");
        }
        String group = host.text("/etc/group")
                .lines()
                .map(line -> Words.fields(line, ':'))
                .filter(fields -> fields.size() > 2 && fields.get(2).equals(String.valueOf(number)))
                .map(fields -> fields.get(0))
                .findFirst()
                .orElse(String.valueOf(number));
        return new DoctorReport.Fix(
                "join the group " + group + ", and then log out and in again",
                "sudo usermod -aG " + group + " \"$USER\"",
                null);
    }
}
