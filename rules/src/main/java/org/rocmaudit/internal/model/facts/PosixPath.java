package org.rocmaudit.internal.model.facts;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.rocmaudit.internal.model.text.Words;

/** Operations on the text of a path inside an input. None of them follows links. */
public final class PosixPath {
    private PosixPath() {}

    public static List<String> components(String path) {
        List<String> parts = Words.fields(path, '/');
        parts.removeIf(part -> part.isEmpty() || part.equals("."));
        return parts;
    }

    /** An absolute path with no dot components; {@code ..} stops at the root. */
    public static String clean(String path) {
        Deque<String> kept = new ArrayDeque<>();
        for (String part : components(path)) {
            if (part.equals("..")) {
                kept.pollLast();
            } else {
                kept.add(part);
            }
        }
        return "/" + String.join("/", kept);
    }

    public static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    public static String parent(String path) {
        int slash = path.lastIndexOf('/');
        return slash <= 0 ? "/" : path.substring(0, slash);
    }

    public static String join(String directory, String name) {
        return directory.endsWith("/") ? directory + name : directory + "/" + name;
    }

    /** Shortens each libfoo.so.1.2 in the text to libfoo.so.1, which stays the same from one upload to the next. */
    public static String withoutMinorVersions(String text) {
        return text.contains(".so.") ? text.replaceAll("(\\.so\\.[0-9]+)[.0-9]*", "$1") : text;
    }

    /** The RUNPATH entry that leads from one directory to another, such as $ORIGIN/../lib from /opt/bin to /opt/lib. */
    public static String fromOrigin(String from, String to) {
        List<String> source = components(from);
        List<String> target = components(to);
        int common = 0;
        while (common < source.size()
                && common < target.size()
                && source.get(common).equals(target.get(common))) {
            common++;
        }
        StringBuilder entry = new StringBuilder("$ORIGIN").append("/..".repeat(source.size() - common));
        target.subList(common, target.size()).forEach(part -> entry.append('/').append(part));
        return entry.toString();
    }
}
