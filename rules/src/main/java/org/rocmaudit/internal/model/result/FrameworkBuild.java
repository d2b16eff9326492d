package org.rocmaudit.internal.model.result;

import java.util.Optional;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.text.Detail;

/**
 * One installed framework, such as torch, and whose build it is.
 *
 * @param version empty where no package says
 * @param file the one that shows the vendor
 * @param fix how to get AMD's build; empty where the general advice will do
 */
public record FrameworkBuild(String name, String version, Vendor vendor, Node file, String fix) implements Detail {
    /** What a framework can be built for. Where its files show several, the first of these counts. */
    public enum Vendor {
        AMD("AMD's build"),
        NVIDIA("NVIDIA's build"),
        OTHER("a build for another GPU platform than ROCm"),
        CPU("the CPU build");

        private final String build;

        Vendor(String build) {
            this.build = build;
        }

        /** Such as "torch 2.8.0 is NVIDIA's build". */
        public String describe(String name, String version) {
            return (name + " " + version).strip() + " is " + build;
        }
    }

    @Override
    public String describe() {
        return vendor.describe(name, version);
    }

    @Override
    public Optional<String> ownRemedy() {
        return Optional.of(fix).filter(advice -> !advice.isEmpty());
    }
}
