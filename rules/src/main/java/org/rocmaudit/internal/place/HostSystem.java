package org.rocmaudit.internal.place;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.text.Glob;

/**
 * What the user says of the system on which the input will run.
 *
 * @param libraries those that it provides
 * @param hasUsualLibraries whether it also has those that any system has, and those of drivers
 * @param glibc the oldest release that it may have
 */
public record HostSystem(
        List<Glob> libraries,
        boolean hasUsualLibraries,
        List<String> libraryPath,
        @Nullable String glibc) {
    public static final HostSystem USUAL = new HostSystem(List.of(), true, List.of(), null);

    public HostSystem withGlibc(@Nullable String release) {
        return new HostSystem(libraries, hasUsualLibraries, libraryPath, release);
    }
}
