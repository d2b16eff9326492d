package org.rocmaudit.internal.model.facts;

import java.util.List;

/**
 * How a container runtime starts an image.
 *
 * @param command its Entrypoint followed by its Cmd; empty where it has neither
 * @param user USER or USER:GROUP, by name or by number; empty for root
 * @param volumes the mount points, whose content may be replaced at run time
 */
public record Launch(List<String> command, String user, String workingDirectory, List<String> volumes) {}
