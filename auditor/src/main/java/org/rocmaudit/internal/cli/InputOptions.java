package org.rocmaudit.internal.cli;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.AptLookup;
import org.rocmaudit.internal.audit.Inputs;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.recognise.ReadScope;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.HostSystem;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which files of the inputs count, where they will be installed, and what surrounds them there. */
final class InputOptions implements SelfValidating {
    static final String INPUT_HELP =
            "A Debian package or .changes file, wheel, conda package, directory, tarball, zip or binary; - is standard input. "
                    + "An image is a file of 'docker save', oci:DIR[:TAG] or docker://HOST/NAME[:TAG]. "
                    + "rootfs:DIR is a whole system, and apt:NAME[=VERSION] a package from the archive, with its dependencies.";

    @Option(
            names = "--with",
            paramLabel = "INPUT",
            description =
                    "A dependency to use, without checking it: any input, or installed:/ for the packages installed here.")
    List<String> context = new ArrayList<>();

    @Option(
            names = "--at",
            paramLabel = "DIR",
            description = "Where a directory or file will be installed, such as /opt/rocm.")
    @Nullable
    String at;

    @Option(
            names = "--without",
            paramLabel = "GLOB",
            description = "Treat these files as deleted, and see what breaks.")
    List<String> without = new ArrayList<>();

    @Option(names = "--exclude", paramLabel = "GLOB", description = "Do not read these files and directories.")
    List<String> excluded = new ArrayList<>();

    @Option(names = "--one-file-system", description = "In a directory, do not enter other file systems.")
    boolean oneFileSystem;

    @Option(
            names = "--library-path",
            paramLabel = "DIRS",
            description = "LD_LIBRARY_PATH, with directories inside the input.")
    List<String> libraryPath = new ArrayList<>();

    @Option(
            names = "--opens",
            paramLabel = "FILE=GLOB",
            description = "Declare that FILE opens these files at run time, as with dlopen.")
    List<String> opens = new ArrayList<>();

    @Option(names = "--system-lib", paramLabel = "GLOB", description = "Libraries that the user's system will provide.")
    List<String> systemLibraries = new ArrayList<>();

    @Option(
            names = "--no-system-libs",
            description = {
                "Do not assume that the system provides libc and the like.",
                "Only those of --with and --system-lib then count."
            })
    boolean noSystemLibraries;

    @Option(
            names = "--platform",
            paramLabel = "OS/ARCH",
            description = "The image to take from a multi-platform one, such as linux/amd64.")
    String platform = "";

    @Option(
            names = "--mirror",
            paramLabel = "MIRROR",
            description = "Where apt:NAME is looked up (default: apt's own sources).")
    @Nullable
    String mirror;

    @Mixin
    SuiteOptions suite = new SuiteOptions();

    @Mixin
    ReadOptions reading = new ReadOptions();

    @Override
    public void validate(Terminal terminal, TargetTable table) {
        placement();
        opens.forEach(InputOptions::parseOpens);
    }

    private static HostSystem.Opens parseOpens(String text) {
        int equals = text.indexOf('=');
        if (equals < 1 || equals == text.length() - 1) {
            throw new UsageException("--opens needs FILE=GLOB, found '" + text + "'");
        }
        return new HostSystem.Opens(
                new Glob(text.substring(0, equals).strip()),
                new Glob(text.substring(equals + 1).strip()));
    }

    private Placement placement() {
        if (at != null && !at.startsWith("/")) {
            throw new UsageException("--at needs an absolute path, found '" + at + "'");
        }
        return new Placement(
                at == null ? null : PosixPath.clean(at),
                without.stream().map(Glob::new).toList());
    }

    Inputs of(List<String> names, List<String> entries, Terminal terminal) {
        return new Inputs(
                names,
                context,
                entries,
                !entries.isEmpty(),
                placement(),
                new ReadScope(platform, excluded.stream().map(Glob::new).toList(), oneFileSystem),
                new AptLookup(suite.request(mirror, terminal)),
                null);
    }

    /** The patterns of --exclude and --without. */
    List<Glob> leftOut() {
        return Stream.concat(excluded.stream(), without.stream()).map(Glob::new).toList();
    }

    HostSystem host() {
        List<String> directories = new ArrayList<>();
        for (String list : libraryPath) {
            for (String entry : Words.fields(list.replace(';', ':'), ':')) {
                // A relative entry counts from the input's top, as there is no working directory inside it.
                boolean isRelative = !entry.isEmpty() && !entry.startsWith("/") && !entry.startsWith("$");
                directories.add(isRelative ? requireNonNullElse(at, "") + "/" + entry : entry);
            }
        }
        return new HostSystem(
                systemLibraries.stream()
                        .flatMap(each -> Words.split(each).stream())
                        .map(Glob::new)
                        .toList(),
                !noSystemLibraries,
                directories,
                null,
                opens.stream().map(InputOptions::parseOpens).toList());
    }

    /** For a command that demands nothing: no expected target, no other field and no budget. */
    Policy policy(Terminal terminal) {
        return new Policy(reading.targets.table(terminal), List.of(), null, host(), Long.MAX_VALUE);
    }
}
