package org.rocmaudit.internal.judge.verdict;

import java.util.List;
import java.util.Optional;
import org.rocmaudit.internal.judge.load.LoadFault;
import org.rocmaudit.internal.judge.start.ScriptEffects;
import org.rocmaudit.internal.judge.start.StartFailure;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.result.FrameworkBuild;
import org.rocmaudit.internal.model.subject.Dependencies;
import org.rocmaudit.internal.model.subject.HostArchitecture;
import org.rocmaudit.internal.model.text.Detail;
import org.rocmaudit.internal.model.text.Words;

/** The details of the obstacles that stop a whole process, whatever its kernels are. */
public final class ProcessDetails {
    private ProcessDetails() {}

    record Uninstallable(List<Dependencies.Unsatisfiable> relations) implements Detail {
        @Override
        public String describe() {
            return "cannot be installed: " + Words.firstFew(relations);
        }

        @Override
        public Optional<String> ownRemedy() {
            return Optional.ofNullable(relations.get(0).clash())
                    .map(
                            clash ->
                                    "choose versions of these packages that can be installed together, or correct their relations");
        }
    }

    record ForeignArchitecture(Abi abi) implements Detail {
        @Override
        public String describe() {
            String name = HostArchitecture.of(abi).map(HostArchitecture::name).orElse("another CPU");
            return "it is for " + name + ", a foreign architecture";
        }
    }

    public record DoesNotLoad(List<LoadFault> faults) implements Detail {
        @Override
        public String describe() {
            return "does not load: "
                    + Words.firstFew(
                            faults.stream().map(LoadFault::describe).distinct().toList());
        }

        @Override
        public Optional<String> ownRemedy() {
            return faults.get(0).ownRemedy();
        }
    }

    record Uncached(List<String> libraries) implements Detail {
        @Override
        public String describe() {
            return "until ldconfig has run, ld.so does not find " + Words.firstFew(libraries);
        }
    }

    record TwoHips(List<String> sonames) implements Detail {
        @Override
        public String describe() {
            return "loads two releases of HIP: " + String.join(" and ", sonames);
        }
    }

    public record ComgrMissing(String consequence, String soname) implements Detail {
        @Override
        public String describe() {
            return consequence + " without " + soname + ", which is missing";
        }
    }

    record UnsupportedGpu(String runtime, String processor) implements Detail {
        @Override
        public String describe() {
            return runtime + " does not support " + processor;
        }
    }

    record NotSupplied(List<String> parts) implements Detail {
        @Override
        public String describe() {
            return "its kernels are in files that are not among the inputs: " + Words.firstFew(parts);
        }
    }

    record CannotStart(StartFailure failure) implements Detail {
        @Override
        public String describe() {
            return "the image cannot start: " + failure.getMessage();
        }

        @Override
        public Optional<String> ownRemedy() {
            return Optional.of(failure.remedy());
        }
    }

    record ScriptMaySet(ScriptEffects script) implements Detail {
        @Override
        public String describe() {
            String place = script.unreadScripts().isEmpty()
                    ? "lines that cannot be followed"
                    : Words.firstFew(script.unreadScripts()) + ", which rocm-audit does not read";
            return "the image's start script may set " + String.join(" and ", script.variablesInDoubt()) + " in "
                    + place + ", so it is not known which GPU the program will see";
        }

        @Override
        public Optional<String> ownRemedy() {
            return script.unreadScripts().isEmpty()
                    ? Optional.empty()
                    : Optional.of(
                            "keep each shell file under 32 kB, and end a sourced one's name in .sh; or name the program with --entry");
        }
    }

    record BackendIdle(FrameworkBuild framework) implements Detail {
        @Override
        public String describe() {
            return framework.describe() + ", but none of its files has or loads GPU code";
        }
    }

    /** The details that need no further data. */
    public enum Plain implements Detail {
        MUSL("it is built for musl libc, and only binaries for glibc can be checked"),
        NO_KERNELS("it has no kernels"),
        BROKEN_LINK("it is a link that leads nowhere"),
        ONLY_ROCM_HAS_GPU_CODE(
                "the image starts this program, but apart from ROCm's own files, nothing in the image uses an AMD GPU"),
        SCRIPT_NOT_FOLLOWED(
                "the image starts this script, and what that runs cannot be told; apart from ROCm's own files, nothing in the image uses an AMD GPU"),
        PYTHON_IMPORTS_NO_GPU_CODE(
                "the image's command starts this Python, and nothing in its environment uses an AMD GPU"),
        INTERPRETER("it is an interpreter, and it is not known which programs its scripts start"),
        COMMAND_REACHES_NO_GPU("the image starts this program, but it loads none of the GPU code in the image");

        private final String words;

        Plain(String words) {
            this.words = words;
        }

        @Override
        public String describe() {
            return words;
        }
    }
}
