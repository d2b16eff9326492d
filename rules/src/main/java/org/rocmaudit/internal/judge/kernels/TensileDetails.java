package org.rocmaudit.internal.judge.kernels;

import java.util.List;
import org.rocmaudit.internal.judge.kernels.runtime.Refusal;
import org.rocmaudit.internal.model.text.Detail;
import org.rocmaudit.internal.model.text.Words;

/** The details of the obstacles in a Tensile directory. Each {@code folder} is the directory or subdirectory that is opened. */
final class TensileDetails {
    private TensileDetails() {}

    /** {@code hidesParent} is true for a subdirectory such as gfx90a, which the library opens in place of the one above. */
    record NoIndex(String folder, String processor, boolean hidesParent) implements Detail {
        @Override
        public String describe() {
            return lacks(folder) + "the TensileLibrary index for " + processor
                    + (hidesParent ? ", and hides the directory above it" : "");
        }
    }

    record IndexNotRead(String folder, String index) implements Detail {
        @Override
        public String describe() {
            return index + " in " + folder + " is a link to a file of another name, and was not read as an index";
        }
    }

    record PartsMissing(String folder, String processor, List<String> parts) implements Detail {
        @Override
        public String describe() {
            return lacks(folder) + Words.count(parts.size(), "file") + " that the index for " + processor
                    + " names, such as " + parts.get(0);
        }
    }

    record HelpersMissing(String folder, String processor, String file) implements Detail {
        @Override
        public String describe() {
            return lacks(folder) + file + " with kernels for " + processor;
        }

        @Override
        public List<String> parts() {
            return List.of(file);
        }
    }

    /** The {@code parts} are the code objects that should hold the kernels. */
    record KernelsMissing(String folder, String namedBy, List<String> parts) implements Detail {
        @Override
        public String describe() {
            return lacks(folder) + "kernels that " + namedBy + " names: they are not in " + parts.get(0);
        }
    }

    record Refused(String folder, Refusal refusal) implements Detail {
        @Override
        public String describe() {
            return refusal.describe() + ", which " + folder + " holds";
        }
    }

    record Damaged(String folder, String processor) implements Detail {
        @Override
        public String describe() {
            return "code for " + processor + " in " + folder + " is damaged";
        }
    }

    /** How a file that the library opens on every GPU can fail one of them. */
    enum SharedFault {
        ABSENT,
        NO_GPU_CODE,
        OTHER_TARGETS,
        NO_LOADABLE_KERNELS,
        OTHER_PARTS,
        OTHER_KERNELS,
        NAMES_UNUSABLE_FILE
    }

    /** {@code subject} is the folder that lacks the file, the targets that it has, or the file that it names. */
    record SharedFileLacks(String file, SharedFault fault, String subject, String processor) implements Detail {
        @Override
        public String describe() {
            String problem =
                    switch (fault) {
                        case ABSENT -> "is not in " + subject;
                        case NO_GPU_CODE -> "holds no GPU code";
                        case OTHER_TARGETS -> "is built only for " + subject;
                        case NO_LOADABLE_KERNELS -> "has no kernels that load";
                        case OTHER_PARTS -> "lists no kernel files for " + processor;
                        case OTHER_KERNELS -> "lists no kernels for " + processor;
                        case NAMES_UNUSABLE_FILE ->
                            "names " + subject + ", which is absent or has no kernels for " + processor;
                    };
            return file + ", which it opens for every GPU, " + problem;
        }

        @Override
        public List<String> parts() {
            return List.of(file);
        }
    }

    private static String lacks(String folder) {
        return "its Tensile directory " + folder + " lacks ";
    }
}
