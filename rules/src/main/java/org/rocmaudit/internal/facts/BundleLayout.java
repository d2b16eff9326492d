package org.rocmaudit.internal.facts;

/**
 * What decides whether a runtime can read a bundle at all.
 *
 * @param format "plain", or the header version and method of a compressed one, as in "v3-zstd"
 * @param tableEnd the offset at which its entry table ends
 * @param oldLabels whether its entries' ids begin "hip-" rather than "hipv4-"
 */
public record BundleLayout(String format, int tableEnd, boolean oldLabels) {
    public static final String PLAIN = "plain";

    public boolean isPlain() {
        return format.equals(PLAIN);
    }

    public BundleLayout compressedAs(String newFormat) {
        return new BundleLayout(newFormat, tableEnd, oldLabels);
    }
}
