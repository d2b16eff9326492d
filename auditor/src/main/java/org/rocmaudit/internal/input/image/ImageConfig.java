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

/** The parts of an image's configuration that matter here. */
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
            @Nullable Object volumes) {}

    record Rootfs(@JsonProperty("diff_ids") List<String> diffIds) {}

    record HistoryStep(
            @JsonProperty("created_by") String createdBy,
            @JsonProperty("empty_layer") boolean emptyLayer) {}

    Descriptor.Platform platform() {
        return new Descriptor.Platform(os, architecture, variant);
    }

    Launch launch() {
        if (config == null) {
            return new Launch(List.of(), "", "/", List.of());
        }
        // A lone empty word resets the Entrypoint of a base image.
        Stream<String> entrypoint =
                config.entrypoint().equals(List.of("")) ? Stream.empty() : config.entrypoint().stream();
        return new Launch(
                Stream.concat(entrypoint, config.cmd().stream()).toList(),
                config.user(),
                PosixPath.clean(config.workingDir()),
                config.volumes() instanceof Map<?, ?> volumes
                        ? volumes.keySet().stream()
                                .map(path -> PosixPath.clean(String.valueOf(path)))
                                .toList()
                        : List.of());
    }

    Map<String, String> environment() {
        Map<String, String> variables = new TreeMap<>();
        for (String setting : config == null ? List.<String>of() : config.env()) {
            int equals = setting.indexOf('=');
            if (equals > 0) {
                variables.put(setting.substring(0, equals), setting.substring(equals + 1));
            }
        }
        return variables;
    }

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
        String buildCommand = buildCommand(index);
        return "layer " + (index + 1)
                + (buildCommand.isBlank() ? "" : ": " + String.join(" ", Words.split(buildCommand)));
    }
}
