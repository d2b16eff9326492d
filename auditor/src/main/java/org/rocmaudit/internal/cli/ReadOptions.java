package org.rocmaudit.internal.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.Pipeline;
import org.rocmaudit.internal.audit.RunEnvironment;
import org.rocmaudit.internal.input.cache.FactsCache;
import org.rocmaudit.internal.input.gpu.ReadContext;
import org.rocmaudit.internal.input.run.Progress;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.input.scan.FileScanner;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.Sizes;
import org.rocmaudit.internal.support.compress.Decompressor;
import org.rocmaudit.internal.support.http.HttpSettings;
import org.rocmaudit.internal.support.process.Workers;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say how inputs are read. They set up the {@link Pipeline} that a command works with. */
final class ReadOptions implements SelfValidating {

    @Mixin
    TableOption targets = new TableOption();

    @Option(
            names = {"-j", "--jobs"},
            paramLabel = "N",
            description = {
                "How many packages, layers or files to read at once.",
                "The default is the number of cores, but at most 4. N also limits the cores that decompress."
            })
    @Nullable
    Integer jobs;

    @Option(names = "--no-cache", description = "Do not use the cache of what was read before, nor add to it.")
    boolean noCache;

    @Option(names = "--pure-java", description = "Decompress in Java, and not with the system's liblzma and ISA-L.")
    boolean pureJava;

    @Option(
            names = "--limit",
            paramLabel = "NAME=VALUE",
            description = "Change a limit on the input, such as table-size=128M.")
    Map<String, String> limits = new LinkedHashMap<>();

    @Option(names = "--plain-http", description = "Speak HTTP instead of HTTPS to a registry.")
    boolean plainHttp;

    @Option(names = "--ca-file", paramLabel = "PEM", description = "Also trust this certificate authority.")
    List<String> authorities = new ArrayList<>();

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "How long a server may stay silent (default: 60).")
    int timeout = 60;

    @Option(names = "--retries", paramLabel = "N", description = "How often a failed request is repeated (default: 4).")
    int retries = 4;

    @Option(names = "--no-progress", description = "Show no progress bar.")
    boolean noProgress;

    /** Applied to the warnings about the cache, which name a directory in the user's home. */
    UnaryOperator<String> asShown = UnaryOperator.identity();

    /** What a command asks of the pipeline. */
    @FunctionalInterface
    interface Work<T> {
        T with(Pipeline pipeline) throws IOException;
    }

    @Override
    public void validate(Terminal terminal, TargetTable table) {
        if ((jobs != null && jobs < 1) || timeout < 1 || retries < 0) {
            throw new UsageException("--jobs and --timeout must be at least 1, and --retries at least 0");
        }
        parseLimits();
    }

    <T> T run(Terminal terminal, Policy policy, Work<T> work) throws IOException {
        return run(terminal, policy, List.of(), work);
    }

    /** With {@code listedKernels} the cache is not used, since it does not hold the names of kernels. */
    <T> T run(Terminal terminal, Policy policy, List<Glob> listedKernels, Work<T> work) throws IOException {
        validate(terminal, policy.table());
        Limits bounds = parseLimits();
        int cores = Runtime.getRuntime().availableProcessors();
        int decoders = Math.min(cores, requireNonNullElse(jobs, cores));
        ReadContext context = new ReadContext(
                targets.table(terminal), bounds, new Decompressor(bounds, !pureJava, decoders), listedKernels);
        FactsCache cache = new FactsCache(
                noCache || !listedKernels.isEmpty() ? null : cacheDirectory(terminal),
                () -> ReaderVersion.get() + targets.fingerprint() + bounds.changed(),
                warning -> terminal.say(asShown.apply(warning)));
        HttpSettings http = new HttpSettings(
                terminal.environment(),
                authorities.stream().map(terminal::resolve).toList(),
                Duration.ofSeconds(timeout),
                retries,
                plainHttp);
        Progress progress = new Progress();
        try (ProgressBar bar = new ProgressBar(progress, terminal)) {
            if (!noProgress) {
                bar.start();
            }
            ReadTools tools = new ReadTools(
                    new FileScanner(context),
                    cache,
                    http,
                    new Workers(requireNonNullElse(jobs, Math.min(4, cores))),
                    progress);
            Pipeline pipeline = new Pipeline(
                    new RunEnvironment(tools, terminal.workingDirectory(), terminal.in(), terminal::say), policy);
            T result = work.with(pipeline);
            pipeline.warnOfUnusedPatterns();
            return result;
        } finally {
            cache.trim(bounds.of(Limit.CACHE_SIZE));
        }
    }

    private static @Nullable Path cacheDirectory(Terminal terminal) {
        String chosen = terminal.environment().getOrDefault("XDG_CACHE_HOME", "");
        String home = terminal.environment().getOrDefault("HOME", "");
        if (chosen.startsWith("/")) {
            return Path.of(chosen, "rocm-audit");
        }
        return home.isEmpty() ? null : Path.of(home, ".cache", "rocm-audit");
    }

    private Limits parseLimits() {
        SortedMap<Limit, Long> changed = new TreeMap<>();
        for (Map.Entry<String, String> given : limits.entrySet()) {
            Limit limit = Limit.named(given.getKey());
            OptionalLong value = Sizes.ofLimit(given.getValue());
            if (value.isEmpty()) {
                throw new UsageException("--limit " + given.getKey()
                        + ": expected a number such as 4096, 64M or 2G, found '" + given.getValue() + "'");
            }
            changed.put(limit, value.getAsLong());
        }
        return new Limits(changed);
    }
}
