package org.rocmaudit.internal.slim.extract;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.rocmaudit.internal.model.text.Words;

/** A project and its version, compared as pip compares them. */
record WheelName(String project, String version) {
    private static final Pattern LOCAL = Pattern.compile("\\+[a-z0-9]+(\\.[a-z0-9]+)*");

    /** From a name that starts with PROJECT-VERSION, without its suffix. */
    static WheelName of(String name) {
        List<String> fields = Words.fields(name, '-');
        return new WheelName(fields.get(0), fields.size() > 1 ? fields.get(1) : "");
    }

    boolean hasProjectOf(WheelName other) {
        return dotted(project).equals(dotted(other.project));
    }

    boolean hasVersionOf(WheelName other) {
        return publicVersion().equals(other.publicVersion()) && localVersion().equals(other.localVersion());
    }

    /** Whether this is the other's release with a local version of its own, as 1.0+gfx1100 is for 1.0. */
    boolean isLocalVersionOf(WheelName other) {
        return LOCAL.matcher(localVersion()).matches()
                && publicVersion().equals(other.publicVersion())
                && !hasVersionOf(other);
    }

    /** One spelling for all that PEP 440 takes to be the same, such as 1.0-RC1 and 1rc1. */
    private String publicVersion() {
        return version.toLowerCase(Locale.ROOT)
                .replaceAll("^v?(0+!)?|\\+.*", "")
                .replaceFirst("(?<=[0-9])-(?=[0-9])", "post")
                .replaceAll("[-_.]?(alpha|beta|preview|pre|post|rev|dev|rc|a|b|c|r)[-_.]?", "~$1~0")
                .replace("~alpha~", "~a~")
                .replace("~beta~", "~b~")
                .replaceAll("~(preview|pre|c)~", "~rc~")
                .replaceAll("~(rev|r)~", "~post~")
                .replaceAll("(?<![0-9])0+(?=[0-9])", "")
                .replaceFirst("(\\.0)+(?=~|$)", "");
    }

    private String localVersion() {
        return version.contains("+") ? dotted(version.substring(version.indexOf('+'))) : "";
    }

    private static String dotted(String text) {
        return text.toLowerCase(Locale.ROOT).replaceAll("[-_.]+", ".");
    }

    @Override
    public String toString() {
        return project + "-" + version;
    }
}
