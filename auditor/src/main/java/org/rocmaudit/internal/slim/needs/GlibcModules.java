package org.rocmaudit.internal.slim.needs;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Words;

/**
 * What glibc opens on behalf of a process. None of it concerns a GPU, so it is not in opens.txt, whose rows every
 * audit follows.
 */
public record GlibcModules(Closure process, LoadedObject libc, Surroundings system) {
    private static final String NSSWITCH = "/etc/nsswitch.conf";
    private static final String CONVERTERS = "gconv";
    private static final Set<String> UNWINDING = Set.of("pthread_cancel", "pthread_exit", "thrd_exit", "backtrace");
    private static final Set<String> CONVERTING = Set.of("iconv_open", "__gconv_open");

    /** Empty if the process does not use glibc. */
    static Optional<GlibcModules> of(Closure process, Surroundings system) {
        return process.objects().stream()
                .filter(object -> hasSoname(object, "libc.so.6"))
                .findFirst()
                .map(libc -> new GlibcModules(process, libc, system));
    }

    /** Only the user can know that a program meets no other character set than those built into glibc. */
    public static boolean mayBePruned(Node file) {
        return PosixPath.components(file.path()).contains(CONVERTERS);
    }

    /** Names for dlopen, which need not all exist. */
    List<String> libraries() {
        List<String> names = new ArrayList<>();
        if (process.objects().stream().anyMatch(object -> imports(object, UNWINDING))) {
            names.add("libgcc_s.so.1");
        }
        if (process.opened().stream().anyMatch(opened -> opened.need().places().contains(NSSWITCH))) {
            services().forEach(service -> names.add("libnss_" + service + ".so.2"));
        }
        return names;
    }

    /** The defaults, which were modules before glibc 2.34, and the words after each colon of nsswitch.conf. */
    private List<String> services() {
        String configured = system.tree().text(NSSWITCH).orElse("").replaceAll("(?m)#.*|^[^:#\n]*:", " ");
        return Words.split("files dns " + configured, "[]");
    }

    /** A character set is named at run time, so all converters count. Every libstdc++ imports iconv_open, used or not. */
    List<String> converterDirectories() {
        if (process.objects().stream()
                .noneMatch(object -> imports(object, CONVERTING) && !hasSoname(object, "libstdc++.so.6"))) {
            return List.of();
        }
        // They lie below /usr even where libc does not.
        String beside = PosixPath.join(libc.node().parent().path(), CONVERTERS);
        List<String> directories = new ArrayList<>(List.of(beside, "/usr" + beside));
        Words.split(system.variables().getOrDefault("GCONV_PATH", ""), ":").stream()
                .filter(directory -> directory.startsWith("/"))
                .forEach(directories::add);
        return directories;
    }

    private static boolean imports(LoadedObject object, Set<String> functions) {
        return object.elf().linkage().symbols().importsAny(functions);
    }

    private static boolean hasSoname(LoadedObject object, String soname) {
        return soname.equals(object.elf().linkage().soname());
    }
}
