package org.rocmaudit.internal.model.target;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which GPU a file or directory name means, as in libk_gfx90a.so, amd-gfx11xx and TensileLibrary_lazy_gfx1100.dat. */
public final class TargetNames {
    private static final Pattern MENTION = Pattern.compile(
            "(?<stem>gfx[0-9]+(?:-[0-9]+)?-generic|gfx[0-9]{1,3}[0-9a-f]?(?:-strict)?)(?<digits>[0-9a-f]*)"
                    + "(?<wildcard>x*)(?:[-_:]?(?:xnack|sramecc)[-+]?)*",
            Pattern.CASE_INSENSITIVE);

    private TargetNames() {}

    /**
     * A target in a name.
     *
     * @param stem a processor, a generic target, or the start that a family's processors share: gfx11 for gfx11xx
     * @param digits what follows a processor without a separator, as MIOpen's count of compute units in gfx90a68
     */
    public record Mention(String stem, String digits, boolean hasWildcard) {
        /** Whether the name is for just this processor or generic target. */
        public boolean is(String processor) {
            return !hasWildcard && digits.isEmpty() && stem.equals(processor);
        }

        /** Whether the name is for this processor, or for a family that has it. */
        public boolean covers(String processor) {
            return digits.isEmpty() && processor.startsWith(stem);
        }
    }

    public static List<Mention> in(String name) {
        List<Mention> mentions = new ArrayList<>(1);
        Matcher found = MENTION.matcher(name);
        while (found.find()) {
            mentions.add(new Mention(
                    found.group("stem").toLowerCase(Locale.ROOT),
                    found.group("digits"),
                    !found.group("wildcard").isEmpty()));
        }
        return mentions;
    }

    /** The name with a star for each target, so that libk_gfx90a.so and libk_gfx1100.so both give libk_*.so. */
    public static String withStars(String name) {
        return MENTION.matcher(name).replaceAll("*");
    }

    /** The part of a name before its first target. Empty if it has none. */
    public static Optional<String> beforeTarget(String name) {
        Matcher found = MENTION.matcher(name);
        return found.find() ? Optional.of(name.substring(0, found.start())) : Optional.empty();
    }
}
