package org.rocmaudit.internal.input.image;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rocmaudit.internal.support.BadInputException;

/** An image in a registry: {@code HOST/NAME[:TAG|@DIGEST]}, with Docker's short names. */
record ImageName(String host, String repository, String reference) {
    static final String DOCKER_HUB = "docker.io";

    private static final Pattern SYNTAX = Pattern.compile(
            "(?:(localhost|[\\w-]+[.:][\\w.:-]+|\\[[0-9a-f:]+\\](?::[0-9]+)?)/)?([a-z0-9][a-z0-9._/-]*)(?::(\\w[\\w.-]*))?(?:@(sha[0-9]+:[0-9a-f]+))?");

    static ImageName parse(String text) throws BadInputException {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches() || parts.group(2).contains("..")) {
            throw new BadInputException(
                    "expected docker://HOST/NAME[:TAG|@DIGEST]; credentials belong in an auth file");
        }
        String host = requireNonNullElse(parts.group(1), DOCKER_HUB);
        boolean official = host.equals(DOCKER_HUB) && !parts.group(2).contains("/");
        return new ImageName(
                host,
                (official ? "library/" : "") + parts.group(2),
                requireNonNullElse(parts.group(4), requireNonNullElse(parts.group(3), "latest")));
    }

    /** Docker stores docker.io/library/debian:latest for what the user calls debian. */
    static boolean areSame(String one, String other) {
        try {
            return one.equals(other) || parse(one).equals(parse(other));
        } catch (BadInputException notAName) {
            return false;
        }
    }

    String apiHost() {
        return host.equals(DOCKER_HUB) ? "registry-1.docker.io" : host;
    }
}
