package org.rocmaudit.internal.support;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a size such as "1.5GB", "800MiB" or "64M", in any letter case. Each method is empty for any other text. */
public final class Sizes {
    private static final Pattern SIZE = Pattern.compile("([0-9]{1,15})(\\.[0-9]+)?( ?)([kmgt]?)(i?)(b?)");

    /** Far above any real size, and well below where a long overflows. */
    private static final long LARGEST_LIMIT = 1L << 61;

    private Sizes() {}

    /**
     * A size as it was written.
     *
     * @param power 0 without a prefix, 1 for k, and so on to 4 for T
     * @param compact whether it has neither a fraction nor a blank
     */
    private record Written(double number, int power, boolean compact, boolean hasI, boolean hasB) {
        static @Nullable Written of(String text) {
            Matcher parts = SIZE.matcher(text.toLowerCase(Locale.ROOT));
            if (!parts.matches()) {
                return null;
            }
            String fraction = requireNonNullElse(parts.group(2), "");
            return new Written(
                    Double.parseDouble(parts.group(1) + fraction),
                    parts.group(4).isEmpty() ? 0 : "kmgt".indexOf(parts.group(4)) + 1,
                    fraction.isEmpty() && parts.group(3).isEmpty(),
                    !parts.group(5).isEmpty(),
                    !parts.group(6).isEmpty());
        }

        long bytes(int base, double added) {
            return Math.round((number + added) * Math.pow(base, power));
        }
    }

    /** For --max-size. It counts in thousands, as reports do, unless the unit has an "i". */
    public static OptionalLong ofBudget(String text) {
        Written size = Written.of(text);
        if (size == null || (size.hasI() && size.power() == 0)) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(size.bytes(size.hasI() ? 1024 : 1000, 0));
    }

    /** For --limit. It takes whole numbers, and M, MB and MiB all count in 1024s. */
    public static OptionalLong ofLimit(String text) {
        Written size = Written.of(text);
        if (size == null || !size.compact() || (size.hasI() && !size.hasB())) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(Math.min(size.bytes(1024, 0), LARGEST_LIMIT));
    }

    /** The largest size that a report would have rounded to this text: "1.2 MB" gives 1,250,000. */
    public static OptionalLong largestShownAs(String text) {
        Written size = Written.of(text);
        return size == null ? OptionalLong.empty() : OptionalLong.of(size.bytes(1000, size.power() == 0 ? 0 : 0.05));
    }
}
