package org.rocmaudit.internal.model.facts;

import java.util.List;

/**
 * How a container runtime starts an image.
 *
 * @param command its Entrypoint followed by its Cmd; empty where it has neither
 * @param healthCheck the command that tests the running container; empty where it has none
 * @param user USER or USER:GROUP, by name or by number; empty for root
 * @param volumes the mount points, whose content may be replaced at run time
 */
public record Launch(
        List<String> command, List<String> healthCheck, String user, String workingDirectory, List<String> volumes) {
    public Launch running(List<String> otherCommand) {
        return new Launch(otherCommand, healthCheck, user, workingDirectory, volumes);
    }
}
