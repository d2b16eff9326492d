package org.rocmaudit.internal.model.facts;

import java.util.Map;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * The properties of an offload bundle that decide whether a given runtime can read it at all.
 *
 * @param format "plain", or the header version and method of a compressed bundle, as in "v3-zstd"
 * @param tableEnd the offset at which its entry table ends
 * @param unusualIds by target id, the start of the entry's id where that is not {@link #USUAL_ID}
 */
public record BundleLayout(String format, int tableEnd, Map<String, String> unusualIds) {
    public static final String USUAL_ID = "hipv4-amdgcn-amd-amdhsa--";
    public static final String PLAIN = "plain";

    public boolean isPlain() {
        return format.equals(PLAIN);
    }

    public BundleLayout compressedAs(String newFormat) {
        return new BundleLayout(newFormat, tableEnd, unusualIds);
    }

    /** What precedes the target in the id of its entry. */
    public String idBefore(GpuTarget target) {
        return unusualIds.isEmpty() ? USUAL_ID : unusualIds.getOrDefault(target.id(), USUAL_ID);
    }
}
