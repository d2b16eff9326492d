package org.rocmaudit.internal.support;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.stream.Stream;

/** Turns exceptions into messages for users. The JDK's own message is often just a path. */
public final class Failures {
    private Failures() {}

    public static String describe(IOException e) {
        if (e instanceof NoSuchFileException) {
            return "no such file or directory";
        }
        if (e instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (e instanceof FileSystemException failure && failure.getReason() != null) {
            return failure.getReason();
        }
        if (e instanceof ConnectException) {
            return "cannot connect";
        }
        return requireNonNullElse(e.getMessage(), e.getClass().getSimpleName());
    }

    public static String describe(String input, IOException e) {
        if (e instanceof NoSuchFileException && input.contains("://") && !input.startsWith("file:")) {
            return input + ": no such file; a local file has to be named here, and not an address";
        }
        return e instanceof BadInputException bad ? describe(bad.within(input)) : input + ": " + describe(e);
    }

    /** Enough of an unexpected exception for a bug report, on one line. */
    public static String describeBug(Throwable bug) {
        return bug + " at " + Stream.of(bug.getStackTrace()).limit(3).toList();
    }

    /** Prefixes the message with the container's name. A {@link BadInputException} stays one. */
    public static IOException within(String container, IOException e) {
        return e instanceof BadInputException bad ? bad.within(container) : new IOException(describe(container, e), e);
    }
}
