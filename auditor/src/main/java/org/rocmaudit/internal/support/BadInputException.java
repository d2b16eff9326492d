package org.rocmaudit.internal.support;

import java.io.IOException;

/** The input is truncated, corrupt or past a limit. Any other IOException is the machine's fault, not the input's. */
public class BadInputException extends IOException {
    private static final long serialVersionUID = 1;

    private final String place;
    private final String reason;

    public BadInputException(String reason) {
        this("", reason);
    }

    private BadInputException(String place, String reason) {
        super(place.isEmpty() ? reason : place + ": " + reason);
        this.place = place;
        this.reason = reason;
    }

    /** For a version or a kind of a format that may be sound, but is not among those that can be read. */
    public static BadInputException unknown(String what) {
        return new BadInputException(what + " is not known; the file is damaged, or needs a newer rocm-audit");
    }

    /** Prefixes the place with the archive or file around it, as in {@code app.deb > data.tar.xz: truncated}. */
    public BadInputException within(String container) {
        return new BadInputException(place.isEmpty() ? container : container + " > " + place, reason);
    }
}
