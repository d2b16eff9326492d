package org.rocmaudit.internal.audit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.FrontendPackage;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.place.Assembler;
import org.rocmaudit.internal.input.place.LoaderVariables;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.input.recognise.InputReader;
import org.rocmaudit.internal.input.recognise.InstalledContext;
import org.rocmaudit.internal.model.subject.HostSystem;

/** The inputs of a command after the stages "recognise" and "read". */
final class ReadInputs {
    private final HostSystem host;
    private final LoaderVariables variables;
    private final PackageLookup.Found named;
    private final boolean hasNamedInputs;
    private final List<Content> subjects = new ArrayList<>();
    private final List<Content> context = new ArrayList<>();
    private final List<Content> installed = new ArrayList<>();
    private final List<FrontendPackage> frontends;

    ReadInputs(Inputs inputs, HostSystem host, LoaderVariables variables, RunEnvironment environment)
            throws IOException {
        this.host = host;
        this.variables = variables;
        PackageLookup lookup = inputs.lookup();
        named = lookup.find(inputs.names(), inputs.context(), environment);
        hasNamedInputs = inputs.names().stream().anyMatch(lookup::isPackageName);

        Function<Boolean, InputReader> reader = needsOnlySome -> new InputReader(
                environment.tools(),
                inputs.scope(),
                // What --without saves is known only once all has been read.
                needsOnlySome && inputs.placement().without().isEmpty(),
                environment.workingDirectory(),
                environment.standardInput());
        List<InputReader.Input> ofSubjects = reader.apply(inputs.needsOnlyEntries())
                .readAll(inputs.names().stream()
                        .filter(name -> !lookup.isPackageName(name))
                        .toList());
        List<InputReader.Input> ofContext = reader.apply(true)
                .readAll(inputs.context().stream()
                        .filter(name -> !lookup.isPackageName(name) && !InstalledContext.isNamedBy(name))
                        .toList());
        IgnoredOptions.warnings(inputs, host, ofSubjects, ofContext).forEach(environment.notices());
        ofSubjects.forEach(input -> subjects.addAll(input.contentsOrFailure()));
        ofContext.forEach(input -> context.addAll(input.contents()));
        context.addAll(named.context());

        // installed:ROOT comes last, because it supplies only what nothing else has supplied.
        for (String name : inputs.context()) {
            if (InstalledContext.isNamedBy(name)) {
                List<Content> supplied =
                        Stream.concat(context.stream(), installed.stream()).toList();
                installed.addAll(new InstalledContext(environment.tools(), environment.workingDirectory())
                        .read(name, subjects, supplied));
            }
        }
        frontends = named.frontends();
    }

    List<FrontendPackage> frontends() {
        return frontends;
    }

    boolean mayHaveSeveralSubjects() {
        return subjects.size() > 1 || hasNamedInputs;
    }

    /**
     * The stage "place". The subjects can be gone through more than once, and named packages are downloaded only here.
     *
     * @param withBackendsOf the frontends whose backends become subjects too
     */
    Supplier<Stream<PlacedInput>> place(Placement placement, List<FrontendPackage> withBackendsOf) throws IOException {
        Assembler assembler = new Assembler(context, installed, placement, variables);
        List<PlacedInput> ofNamed = named.place(assembler, withBackendsOf);
        return () -> Stream.concat(ofNamed.stream(), assembler.assemble(subjects, host.libraryPath()));
    }
}
