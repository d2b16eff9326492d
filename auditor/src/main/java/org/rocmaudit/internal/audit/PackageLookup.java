package org.rocmaudit.internal.audit;

import java.io.IOException;
import java.util.List;
import org.rocmaudit.internal.audit.report.FrontendPackage;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.place.Assembler;
import org.rocmaudit.internal.input.place.PlacedInput;

/** Finds the inputs that are given by package name, such as apt:llama.cpp. */
public interface PackageLookup {
    boolean isPackageName(String input);

    /** Either list may hold other inputs too, which are passed over. */
    Found find(List<String> inputs, List<String> context, RunEnvironment environment) throws IOException;

    /** The named packages in their repository's index. Each method downloads what it needs. */
    interface Found {
        Found NOTHING = new Found() {
            @Override
            public List<Content> context() {
                return List.of();
            }

            @Override
            public List<FrontendPackage> frontends() {
                return List.of();
            }

            @Override
            public List<PlacedInput> place(Assembler assembler, List<FrontendPackage> frontends) {
                return List.of();
            }
        };

        /** The packages that were named as context, with all that they depend on. */
        List<Content> context() throws IOException;

        /** The named inputs that have their GPU code in other packages. */
        List<FrontendPackage> frontends();

        /** The named inputs and the backends of these frontends, each in a tree with its dependencies. */
        List<PlacedInput> place(Assembler assembler, List<FrontendPackage> frontends) throws IOException;
    }
}
