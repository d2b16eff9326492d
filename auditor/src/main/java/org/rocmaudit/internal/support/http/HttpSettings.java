package org.rocmaudit.internal.support.http;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The network options of a run.
 *
 * @param authorities PEM files with certificates to trust besides the system's
 * @param allowDowngrade whether an HTTPS address may redirect to plain HTTP
 */
public record HttpSettings(
        Map<String, String> environment,
        List<Path> authorities,
        Duration timeout,
        int retries,
        boolean allowDowngrade) {}
