package org.rocmaudit.internal.input.image;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rocmaudit.internal.support.BadInputException;

/** An image in a registry: {@code HOST/NAME[:TAG|@DIGEST]}, with Docker's short names. */
record ImageName(String host, String repository, String reference) {
    static final String DOCKER_HUB = "docker.io";

    private static final Pattern SYNTAX =
            Pattern.compile("(?:(?<host>localhost|[\\w-]+[.:][\\w.:-]+|\\[[0-9a-f:]+\\](?::[0-9]+)?)/)?"
                    + "(?<name>[a-z0-9][a-z0-9._/-]*)(?::(?<tag>\\w[\\w.-]*))?(?:@(?<digest>sha[0-9]+:[0-9a-f]+))?");

    static ImageName parse(String text) throws BadInputException {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches() || parts.group("name").contains("..")) {
            throw new BadInputException(
                    "name the image as docker://HOST/NAME:TAG, in lower case and without a user or password; to log in, run docker login or podman login first");
        }
        String host = requireNonNullElse(parts.group("host"), DOCKER_HUB);
        String name = parts.group("name");
        String repository = host.equals(DOCKER_HUB) && !name.contains("/") ? "library/" + name : name;
        String tag = requireNonNullElse(parts.group("tag"), "latest");
        return new ImageName(host, repository, requireNonNullElse(parts.group("digest"), tag));
    }

    /** Compares with the defaults filled in: {@code debian} is {@code docker.io/library/debian:latest}. */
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
