package org.rocmaudit.internal.input.image;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Launch;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;

/** The keys of an image's configuration JSON that the audit uses. */
record ImageConfig(
        String os,
        String architecture,
        String variant,
        @Nullable Settings config,
        @Nullable Rootfs rootfs,
        List<HistoryStep> history) {
    record Settings(
            List<String> env,

            @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
            List<String> entrypoint,

            @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
            List<String> cmd,

            String user,
            String workingDir,
            @Nullable Object volumes,

            @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
            List<String> shell,

            @Nullable HealthCheck healthcheck) {
        List<String> healthCommand() {
            List<String> test = healthcheck == null ? List.of() : healthcheck.test();
            if (test.size() < 2) {
                return List.of();
            }
            List<String> words = test.subList(1, test.size());
            List<String> ownShell = shell.isEmpty() ? List.of("/bin/sh", "-c") : shell;
            return switch (test.get(0)) {
                case "CMD" -> words;
                case "CMD-SHELL" ->
                    Stream.concat(ownShell.stream(), words.stream()).toList();
                default -> List.of();
            };
        }
    }

    record HealthCheck(List<String> test) {}

    record Rootfs(@JsonProperty("diff_ids") List<String> diffIds) {}

    record HistoryStep(
            @JsonProperty("created_by") String createdBy,
            @JsonProperty("empty_layer") boolean emptyLayer) {}

    Descriptor.Platform platform() {
        return new Descriptor.Platform(os, architecture, variant);
    }

    Launch launch() {
        if (config == null) {
            return new Launch(List.of(), List.of(), "", "/", List.of());
        }
        // ENTRYPOINT [""] clears the entrypoint of a base image.
        List<String> entrypoint = config.entrypoint().equals(List.of("")) ? List.of() : config.entrypoint();
        List<String> command =
                Stream.concat(entrypoint.stream(), config.cmd().stream()).toList();
        Map<?, ?> volumes = config.volumes() instanceof Map<?, ?> byPath ? byPath : Map.of();
        List<String> volumePaths = volumes.keySet().stream()
                .map(path -> PosixPath.clean(String.valueOf(path)))
                .toList();
        return new Launch(
                command, config.healthCommand(), config.user(), PosixPath.clean(config.workingDir()), volumePaths);
    }

    Map<String, String> environment() {
        Map<String, String> variables = new TreeMap<>();
        if (config == null) {
            return variables;
        }
        for (String setting : config.env()) {
            int equals = setting.indexOf('=');
            if (equals > 0) {
                variables.put(setting.substring(0, equals), setting.substring(equals + 1));
            }
        }
        return variables;
    }

    /** The digests of the uncompressed layers, base first. */
    List<String> diffIds() {
        return rootfs == null ? List.of() : rootfs.diffIds();
    }

    boolean isFromUmoci(int layer) {
        return buildCommand(layer).startsWith("umoci ");
    }

    private String buildCommand(int layer) {
        return history.stream()
                .filter(step -> !step.emptyLayer())
                .skip(layer)
                .map(HistoryStep::createdBy)
                .findFirst()
                .orElse("");
    }

    /** The layer's number and the build command that made it. */
    String describeLayer(int index) {
        String command = buildCommand(index);
        return "layer " + (index + 1) + (command.isBlank() ? "" : ": " + Words.spaced(Words.split(command)));
    }
}
