package org.rocmaudit.internal.read.apt;

import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.text.UsageException;
import org.rocmaudit.internal.text.Words;

/** An input of the form apt:NAME or apt:NAME=VERSION. */
public record AptName(String name, @Nullable String version) {
    private static final String PREFIX = "apt:";

    public static boolean is(String input) {
        return input.startsWith(PREFIX);
    }

    /** Those of the inputs that have this form. */
    public static List<AptName> among(List<String> inputs) {
        return inputs.stream().filter(AptName::is).map(AptName::parse).toList();
    }

    private static AptName parse(String input) {
        int equals = input.indexOf('=');
        return equals < 0
                ? new AptName(input.substring(PREFIX.length()), null)
                : new AptName(input.substring(PREFIX.length(), equals), input.substring(equals + 1));
    }

    public boolean accepts(@Nullable String offered) {
        return version == null || version.equals(offered);
    }

    public UsageException otherVersions(Collection<String> offered) {
        return new UsageException(
                name + " has no version " + version + ", only " + Words.firstFew(new TreeSet<>(offered)));
    }
}
