package org.rocmaudit.internal.model.target;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.text.Words;

/**
 * What GPU code is compiled for: a processor such as gfx90a, a generic target such as gfx11-generic, or SPIR-V, with
 * its features. Other vendors' targets, such as sm_80, have only a name.
 *
 * @param genericVersion the 1 in gfx11-generic-v1, or {@link #NO_VERSION}
 */
public record GpuTarget(String processor, Feature sramecc, Feature xnack, int genericVersion)
        implements Comparable<GpuTarget> {
    public static final int NO_VERSION = -1;
    public static final String AMD_SPIRV = "amdgcnspirv";

    /** Orders names as the hardware is numbered: gfx90a comes before gfx1030. */
    public static final Comparator<String> NAME_ORDER =
            Comparator.comparingInt(GpuTarget::generation).thenComparing(Comparator.naturalOrder());

    private static final Pattern PROCESSOR = Pattern.compile("gfx[0-9]{1,2}[0-9a-f]{2}(-strict)?|amdgcnspirv");
    private static final Pattern GENERIC = Pattern.compile("(gfx[0-9]{1,2}(?:-[0-9]+)?-generic)(?:-v([0-9]{1,3}))?");
    private static final Pattern OTHER_VENDOR = Pattern.compile("(sm|compute|lto)_[0-9]+[af]?|spirv?(32|64)?[\\w-]*");

    public static GpuTarget of(String processor) {
        return new GpuTarget(processor, Feature.ANY, Feature.ANY, NO_VERSION);
    }

    /** Reads a lower-case target id such as {@code gfx90a:xnack+} or {@code gfx11-generic-v1}. */
    public static Optional<GpuTarget> parse(String id) {
        List<String> parts = Words.fields(id, ':');
        String name = parts.get(0);
        int version = NO_VERSION;
        Matcher generic = GENERIC.matcher(name);
        if (generic.matches()) {
            name = generic.group(1);
            version = generic.group(2) == null ? NO_VERSION : Integer.parseInt(generic.group(2));
        } else if (!PROCESSOR.matcher(name).matches()) {
            return OTHER_VENDOR.matcher(id).matches() ? Optional.of(of(id)) : Optional.empty();
        }
        Feature sramecc = Feature.ANY;
        Feature xnack = Feature.ANY;
        for (String feature : parts.subList(1, parts.size())) {
            Feature setting = feature.endsWith("+") ? Feature.ON : Feature.OFF;
            if (sramecc == Feature.ANY && (feature.equals("sramecc+") || feature.equals("sramecc-"))) {
                sramecc = setting;
            } else if (xnack == Feature.ANY && (feature.equals("xnack+") || feature.equals("xnack-"))) {
                xnack = setting;
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(new GpuTarget(name, sramecc, xnack, version));
    }

    /** The processor of a version as Linux and HSA_OVERRIDE_GFX_VERSION give it. For example, 9.0.10 is gfx90a. */
    public static GpuTarget ofVersion(long major, long minor, long step) {
        return of("gfx" + major + Long.toHexString(minor) + Long.toHexString(step));
    }

    /** The processor as HSA_OVERRIDE_GFX_VERSION spells it, such as 9.0.10 for gfx90a. */
    public String version() {
        String digits = processor.substring("gfx".length()).replace("-strict", "");
        int minor = digits.length() - 2;
        return digits.substring(0, minor) + "." + Character.digit(digits.charAt(minor), 16) + "."
                + Character.digit(digits.charAt(minor + 1), 16);
    }

    /** The processor of a target id in a report. */
    public static String processorOf(String id) {
        return parse(id).map(GpuTarget::processor).orElse(id);
    }

    public boolean isAmd() {
        return processor.startsWith("gfx") || processor.startsWith("amdg");
    }

    public boolean isGeneric() {
        return processor.endsWith("-generic");
    }

    public boolean isAmdSpirv() {
        return processor.equals(AMD_SPIRV);
    }

    public boolean featuresFit(GpuTarget other) {
        return sramecc.fits(other.sramecc) && xnack.fits(other.xnack);
    }

    /** Whether both are the same processor, and no feature is on in one and off in the other. */
    public boolean matches(GpuTarget other) {
        return processor.equals(other.processor) && featuresFit(other);
    }

    public GpuTarget withProcessor(String name) {
        return new GpuTarget(name, sramecc, xnack, NO_VERSION);
    }

    /** This target without its generic version, which compilers do not spell. */
    public GpuTarget withoutGenericVersion() {
        return withProcessor(processor);
    }

    public GpuTarget withXnack(Feature mode) {
        return new GpuTarget(processor, sramecc, mode, genericVersion);
    }

    /** The target id as compilers spell it, which has no generic version. */
    public String id() {
        return processor + features();
    }

    private String features() {
        return sramecc.suffix("sramecc") + xnack.suffix("xnack");
    }

    @Override
    public String toString() {
        return processor + (genericVersion == NO_VERSION ? "" : "-v" + genericVersion) + features();
    }

    // Written out because the generated methods take tens of milliseconds to link on every start.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GpuTarget target
                && processor.equals(target.processor)
                && sramecc == target.sramecc
                && xnack == target.xnack
                && genericVersion == target.genericVersion;
    }

    @Override
    public int hashCode() {
        return processor.hashCode() * 31 + xnack.hashCode();
    }

    @Override
    public int compareTo(GpuTarget other) {
        int byName = processor.equals(other.processor) ? 0 : NAME_ORDER.compare(processor, other.processor);
        return byName != 0 ? byName : toString().compareTo(other.toString());
    }

    /** A sort key from the major version in a name, such as the 10 of gfx1030. Any other name sorts last. */
    private static int generation(String name) {
        int end = 3;
        while (end < name.length() && Character.digit(name.charAt(end), 16) >= 0) {
            end++;
        }
        int digitsEnd = name.contains("-generic") ? end : end - 2;
        if (!name.startsWith("gfx") || digitsEnd <= 3 || digitsEnd > 5) {
            return Integer.MAX_VALUE;
        }
        return Integer.parseInt(name, 3, digitsEnd, 16);
    }
}
