package org.rocmaudit.internal.audit;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.ArchiveAudit;
import org.rocmaudit.internal.archive.ArchiveOptions;
import org.rocmaudit.internal.archive.NamedPackages;
import org.rocmaudit.internal.archive.repository.AptName;
import org.rocmaudit.internal.archive.repository.IndexLoader;
import org.rocmaudit.internal.archive.repository.Mirror;
import org.rocmaudit.internal.archive.select.FrontendPackage;
import org.rocmaudit.internal.archive.site.Site;
import org.rocmaudit.internal.audit.describe.FindingGroups;
import org.rocmaudit.internal.audit.describe.SubjectDescription;
import org.rocmaudit.internal.audit.report.FieldReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.SupportReport;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.triage.Triage;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.place.Assembler;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.input.recognise.InputReader;
import org.rocmaudit.internal.input.recognise.InstalledContext;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.EntryPoints;
import org.rocmaudit.internal.judge.demand.Demand;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.subject.Device;
import org.rocmaudit.internal.model.subject.HostSystem;
import org.rocmaudit.internal.model.subject.Machine;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.slim.closure.ClosureBuilder;
import org.rocmaudit.internal.slim.closure.ClosureReport;
import org.rocmaudit.internal.slim.extract.ExtractOptions;
import org.rocmaudit.internal.slim.extract.Extraction;
import org.rocmaudit.internal.slim.size.SizeBuilder;
import org.rocmaudit.internal.slim.size.SizeReport;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.http.Http;

/** The stages in their order: recognise, read, place, judge, check, report. Every command goes through here. */
public final class Pipeline {
    private final ReadTools tools;
    private final Policy policy;
    private final Path workingDirectory;
    private final InputStream standardInput;
    private final Consumer<String> notices;
    private @Nullable List<String> idlePatterns;
    private List<String> namesRead = List.of();

    private record Judged(Audit audit, SubjectDescription.Setting setting) {}

    /** What was read, before each input is placed in a tree with its context. */
    private record Contents(
            List<Content> judged,
            List<Content> context,
            List<Content> installed,
            List<AptName> names,
            List<FrontendPackage> leads,
            @Nullable NamedPackages archive,
            List<String> libraryPath) {
        /** Packages that are named are fetched once, however often the subjects are gone through. */
        Supplier<Stream<PlacedInput>> place(Placement placement) {
            Assembler assembler = new Assembler(context, installed, placement);
            try {
                List<PlacedInput> named =
                        archive == null || names.isEmpty() ? List.of() : archive.assemble(names, leads, assembler);
                return () -> Stream.concat(named.stream(), assembler.assemble(judged, libraryPath));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public Pipeline(
            ReadTools tools,
            Policy policy,
            Path workingDirectory,
            InputStream standardInput,
            Consumer<String> notices) {
        this.tools = tools;
        this.policy = policy;
        this.workingDirectory = workingDirectory;
        this.standardInput = standardInput;
        this.notices = notices;
    }

    public Report check(Inputs inputs, Triage triage, SubjectDescription.Detail detail) throws IOException {
        Contents contents = read(inputs, true);
        FrontendPackage.routesOf(contents.leads()).forEach(route -> notices.accept(SupportReport.advice(route)));
        List<SubjectReport> subjects = judgeTogether(
                        contents, inputs, policy.demand().gpus())
                .flatMap(input -> describe(input, triage, detail).stream())
                .toList();
        return new Report(subjects, FindingGroups.of(triage.aboutOverrides()), null);
    }

    public Report archive(ArchiveOptions question, Triage triage) throws IOException {
        return new ArchiveAudit(question, policy, triage, tools)
                .run(new IndexLoader(question.request(), tools, workingDirectory));
    }

    /** A saved report, from a file or an address, or from the site that lies there. */
    public byte[] fetch(String named) throws IOException {
        String place = named.endsWith("/") || Files.isDirectory(workingDirectory.resolve(named))
                ? named.replaceFirst("/*$", "/") + Site.REPORT
                : named;
        try {
            return Mirror.at(place.contains("/") ? PosixPath.parent(place) : ".", workingDirectory, tools)
                    .file(PosixPath.name(place))
                    .read(Cursor::readAllBytes);
        } catch (IOException e) {
            throw Failures.within(Http.withoutCredentials(place), e);
        }
    }

    public Outcome<SupportReport> supports(Inputs inputs, Machine machine) throws IOException {
        Contents contents = read(inputs, true);
        List<Audit> audits = judgeTogether(
                        contents,
                        inputs,
                        machine.gpus().stream().map(Device::target).toList())
                .map(Judged::audit)
                .toList();
        return new Outcome<>(SupportReport.of(machine, audits, contents.leads()), unread(audits, true));
    }

    public Outcome<ClosureReport> closure(Inputs inputs, List<GpuTarget> gpus) throws IOException {
        return aboutOne(
                inputs,
                read(inputs, false),
                true,
                (input, audit) -> new ClosureBuilder(audit, gpus).build(inputs.placement(), input.pruned()));
    }

    public Outcome<SizeReport> size(Inputs inputs, SizeBuilder.Question question) throws IOException {
        return aboutOne(
                inputs,
                read(inputs, false),
                !inputs.entries().isEmpty(),
                (input, audit) -> new SizeBuilder(input, audit)
                        .build(
                                inputs.entries(),
                                question,
                                inputs.placement(),
                                FindingGroups.of(Rules.of(RuleIds.SIZE_OVER_BUDGET, audit)),
                                unread(List.of(audit), false)));
    }

    /** Plans an extract, which reads the input again only when it is written. */
    public Outcome<Extraction> extraction(Inputs inputs, ExtractOptions choice) throws IOException {
        Contents contents = read(inputs, false);
        Outcome<Extraction> result =
                aboutOne(inputs, contents, !inputs.entries().isEmpty(), (input, audit) -> {
                    if (input.pruned() != null && !input.pruned().unmatched().isEmpty()) {
                        throw new UsageException(
                                "--without " + input.pruned().unmatched().get(0) + " matches nothing");
                    }
                    Subject unpruned = input.pruned() == null
                            ? input.subject()
                            : contents.place(inputs.placement().unpruned())
                                    .get()
                                    .findFirst()
                                    .orElseThrow()
                                    .subject();
                    Audit whole = input.pruned() == null && !audit.isLimited() ? audit : new Audit(unpruned, policy);
                    return new Extraction(input, audit, whole, choice, inputs.placement(), tools.files());
                });
        Extraction planned = result.report();
        return planned == null || !result.unread().isEmpty() ? result : new Outcome<>(planned, planned.unreadable());
    }

    /** For the commands that are about the files of one subject. */
    private <T> Outcome<T> aboutOne(
            Inputs inputs, Contents contents, boolean ofLoading, BiFunction<PlacedInput, Audit, T> answer) {
        List<PlacedInput> all = contents.place(inputs.placement()).get().toList();
        boolean read = all.stream().allMatch(input -> input.subject().wasRead());
        // A tree does not reach into the archives that lie in it.
        boolean hasOwnTree = read
                && all.get(0).subject().name().equals(inputs.names().get(0))
                && all.get(0).subject().files().stream()
                        .anyMatch(file -> file.entry().isAuditable());
        List<PlacedInput> placed = hasOwnTree ? all.subList(0, 1) : all;
        if (placed.size() > 1 && read) {
            throw new UsageException(
                    inputs.names().get(0) + " holds several packages; name one, and the rest with --with");
        }
        List<Audit> audits =
                judge(placed.stream(), inputs, policy).map(Judged::audit).toList();
        return new Outcome<>(read ? answer.apply(placed.get(0), audits.get(0)) : null, unread(audits, ofLoading));
    }

    public Outcome<FieldReport> field(Inputs inputs) throws IOException {
        List<Audit> audits = judge(read(inputs, false).place(inputs.placement()).get(), inputs, policy)
                .map(Judged::audit)
                .toList();
        List<String> unread = unread(audits, false);
        // Half a list would end up in somebody's control file.
        return new Outcome<>(unread.isEmpty() ? FieldReport.of(audits) : null, unread);
    }

    /** With {@code withRoutes}, a package that is named brings those through which it reaches a GPU. */
    private Contents read(Inputs inputs, boolean withRoutes) throws IOException {
        namesRead = inputs.names();
        List<AptName> names = AptName.among(inputs.names());
        List<AptName> namedContext = AptName.among(inputs.context());
        NamedPackages archive = names.isEmpty() && namedContext.isEmpty()
                ? null
                : new NamedPackages(
                        new IndexLoader(inputs.archive(), tools, workingDirectory).loadAsApt(),
                        Stream.concat(names.stream(), namedContext.stream()).anyMatch(name -> name.version() != null),
                        tools);
        if (archive == null
                && (inputs.archive().suite() != null || inputs.archive().source() != null)) {
            notices.accept("--suite and --mirror are for apt:NAME, and are ignored");
        }
        InputReader reader = new InputReader(tools, inputs.wanted(), workingDirectory, standardInput);
        List<InputReader.Input> judged = reader.readAll(
                inputs.names().stream().filter(name -> !AptName.is(name)).toList());
        List<InputReader.Input> context = reader.readAll(inputs.context().stream()
                .filter(name -> !AptName.is(name) && !InstalledContext.isNamedBy(name))
                .toList());
        IgnoredOptions.warnings(inputs, policy.host(), judged, context).forEach(notices);
        List<Content> subjects =
                judged.stream().flatMap(input -> input.accountedFor().stream()).toList();
        List<Content> around = new ArrayList<>();
        context.forEach(input -> around.addAll(input.contents()));
        if (archive != null) {
            around.addAll(archive.withDependencies(namedContext));
            around.addAll(names.isEmpty() ? archive.unreadSources() : List.of());
        }
        List<Content> installed = new ArrayList<>();
        inputs.context().stream()
                .filter(InstalledContext::isNamedBy)
                .forEach(name -> installed.addAll(new InstalledContext(tools, workingDirectory)
                        .read(
                                name,
                                subjects,
                                Stream.concat(around.stream(), installed.stream())
                                        .toList())));
        List<FrontendPackage> leads = archive == null || names.isEmpty() ? List.of() : archive.leadsAmong(names);
        if (!withRoutes) {
            FrontendPackage.routesOf(leads).forEach(route -> notices.accept(SupportReport.advice(route)));
        }
        return new Contents(
                subjects,
                around,
                installed,
                names,
                withRoutes ? leads : List.of(),
                archive,
                policy.host().libraryPath());
    }

    /** Judges the inputs against one demand, which has to know first whether any of their parts uses a GPU. */
    private Stream<Judged> judgeTogether(Contents contents, Inputs inputs, List<GpuTarget> gpus) {
        BuildRequest build = inputs.build();
        Supplier<Stream<PlacedInput>> subjects = contents.place(inputs.placement());
        boolean matters = (build != null || !gpus.isEmpty())
                && (contents.judged().size() > 1 || !contents.names().isEmpty());
        Stream<Audit> parts = matters ? judge(subjects.get(), inputs, policy).map(Judged::audit) : Stream.empty();
        // What could not be read may be the part with the kernels.
        GpuUse use =
                GpuUse.of(parts.filter(audit -> !audit.subject().givenWith().isEmpty()
                                || !audit.subject().wasRead())
                        .map(audit -> audit.isComplete() ? audit.use() : GpuUse.KERNELS));
        Demand demand =
                new Demand(gpus, build == null ? null : built -> build.buildSpecFor(built, policy.table()), use);
        return judge(subjects.get(), inputs, policy.with(demand));
    }

    /** A stream, so that only one subject's verdicts need be in memory at a time. */
    private Stream<Judged> judge(Stream<PlacedInput> given, Inputs inputs, Policy policy) {
        Stream<PlacedInput> subjects = given.peek(this::notePatterns);
        if (inputs.entries().isEmpty()) {
            return subjects.map(input -> new Judged(
                    new Audit(input.subject(), policy),
                    new SubjectDescription.Setting(input, List.of(), List.of(), null)));
        }
        List<PlacedInput> placed = subjects.toList();
        IdentityHashMap<Subject, Audit> limited = new EntryPoints(
                        inputs.entries(), requireNonNullElse(inputs.placement().at(), ""), policy)
                .narrow(placed.stream().map(PlacedInput::subject).toList());
        return placed.stream()
                .flatMap(input -> Stream.ofNullable(limited.get(input.subject()))
                        .map(audit -> new Judged(
                                audit, new SubjectDescription.Setting(input, inputs.entries(), List.of(), null))));
    }

    private void notePatterns(PlacedInput input) {
        Stream<String> ofWithout = Stream.ofNullable(input.pruned())
                .flatMap(pruned -> pruned.unmatched().stream())
                .map(pattern -> "--without " + pattern);
        Stream<String> ofOpens = policy.host().opens().stream()
                .map(HostSystem.Opens::opener)
                .filter(opener ->
                        HostSystem.Opens.matches(opener, input.subject().tree()).isEmpty())
                .map(opener -> "--opens " + opener);
        if (input.subject().wasRead()) {
            List<String> idle = Stream.concat(ofWithout, ofOpens).toList();
            idlePatterns = requireNonNullElse(idlePatterns, idle).stream()
                    .filter(idle::contains)
                    .toList();
        }
    }

    /** Names the patterns of --without and --opens that matched nothing in any subject so far. */
    public void sayIdlePatterns() {
        requireNonNullElse(idlePatterns, List.<String>of())
                .forEach(pattern -> notices.accept(pattern + " matches nothing in " + Words.firstFew(namesRead)));
    }

    /** Checks, triages and describes one subject and the packages installed in it. */
    private static List<SubjectReport> describe(Judged input, Triage triage, SubjectDescription.Detail detail) {
        return input.audit().withInstalled().stream()
                .map(audit -> new SubjectDescription(audit)
                        .with(
                                triage.sort(
                                        audit,
                                        detail.isInventory()
                                                ? Rules.of(RuleIds.UNREADABLE_FILE, audit)
                                                : Rules.check(audit)),
                                detail,
                                input.setting()))
                .toList();
    }

    /** {@code ofLoading} adds the binaries whose libraries are not known. */
    private static List<String> unread(List<Audit> audits, boolean ofLoading) {
        return audits.stream()
                .flatMap(audit -> audit.withInstalled().stream())
                .flatMap(audit -> Stream.of(RuleIds.UNREADABLE_FILE, RuleIds.BINARY_NOT_CHECKED)
                        .limit(ofLoading ? 2 : 1)
                        .flatMap(
                                rule -> Report.unread(audit.subject().name(), FindingGroups.of(Rules.of(rule, audit)))))
                .toList();
    }
}
