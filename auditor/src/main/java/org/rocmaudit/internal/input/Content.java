package org.rocmaudit.internal.input;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.deb.DebPackage;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.image.Image;
import org.rocmaudit.internal.input.scan.DiskDirectory;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Failures;

/** The facts that were read from one package, image, tree or file, before they are placed in a tree with context. */
public sealed interface Content {
    /** All files; for an image, those of every layer. */
    List<Entry> entries();

    /** The same without the need to read a file, so that the facts may be absent. */
    default List<Entry> statuses() {
        return entries();
    }

    /** A copy in which {@code change} was applied to the entries, or to those of each layer. */
    Content map(UnaryOperator<List<Entry>> change);

    /** Reads the bytes of the files a second time, as {@code extract} must. */
    default Rereader rereader() {
        return Rereader.IMPOSSIBLE;
    }

    /** Returns a new list, which the caller may change. */
    static List<DebPackage> debsAmong(List<Content> contents) {
        List<DebPackage> debs = new ArrayList<>();
        for (Content content : contents) {
            if (content instanceof Packaged packaged) {
                debs.add(packaged.deb());
            }
        }
        return debs;
    }

    /** A Debian binary package. */
    record Packaged(DebPackage deb, Rereader rereader) implements Content {
        public Packaged(DebPackage deb) {
            this(deb, Rereader.IMPOSSIBLE);
        }

        @Override
        public List<Entry> entries() {
            return deb.entries();
        }

        @Override
        public Content map(UnaryOperator<List<Entry>> change) {
            return new Packaged(new DebPackage(deb.control(), deb.postinst(), change.apply(deb.entries())), rereader);
        }
    }

    /** Anything that was read and is no Debian package. */
    sealed interface Unpackaged extends Content {
        String name();

        SubjectKind kind();

        default List<Image.Layer> layers() {
            return List.of(new Image.Layer(entries()));
        }

        /** The CPU architecture that the input declares, or empty. */
        default String architecture() {
            return "";
        }

        default Map<String, String> environment() {
            return Map.of();
        }

        default List<String> pathsOnDisk() {
            return List.of();
        }

        /** The top directories of the venvs and conda environments among the files, outermost first. */
        default SortedSet<String> environmentPrefixes() {
            SortedSet<String> prefixes = new TreeSet<>();
            for (Entry entry : statuses()) {
                String directory = PosixPath.parent(entry.path());
                if (entry.path().endsWith("/pyvenv.cfg")) {
                    prefixes.add(directory);
                } else if (directory.endsWith("/" + Owners.CONDA_META)) {
                    prefixes.add(PosixPath.parent(directory));
                }
            }
            return prefixes;
        }

        /** Whether this is a part of a product, as a wheel is. Another part may then be the one with the GPU code. */
        default boolean isOneOfSeveral() {
            return false;
        }
    }

    /**
     * A tree, file, layer or root file system.
     *
     * @param pathsOnDisk for a tree that is a directory, its real path and the one by which it was named
     */
    record Loose(
            String name,
            SubjectKind kind,
            List<Entry> entries,
            boolean isOneOfSeveral,
            List<String> pathsOnDisk,
            Rereader rereader)
            implements Unpackaged {
        public Loose(String name, SubjectKind kind, List<Entry> entries) {
            this(name, kind, entries, false, List.of(), Rereader.IMPOSSIBLE);
        }

        @Override
        public Content map(UnaryOperator<List<Entry>> change) {
            return new Loose(name, kind, change.apply(entries), isOneOfSeveral, pathsOnDisk, rereader);
        }
    }

    /** A tree or root file system on disk, whose files are read only when the judgement asks for them. */
    record OnDemand(
            String name,
            SubjectKind kind,
            DiskDirectory directory,
            boolean isOneOfSeveral,
            List<String> pathsOnDisk,
            Rereader rereader)
            implements Unpackaged {
        /** This reads every file. */
        @Override
        public List<Entry> entries() {
            try {
                return directory.scan().entries();
            } catch (IOException e) {
                throw new UncheckedIOException(Failures.describe(name, e), e);
            }
        }

        @Override
        public List<Entry> statuses() {
            return directory.statuses();
        }

        @Override
        public List<Image.Layer> layers() {
            return List.of();
        }

        /** The directory applies --exclude itself. */
        @Override
        public Content map(UnaryOperator<List<Entry>> change) {
            return this;
        }
    }

    /** A wheel's files as pip installs them. The project of torch-2.9.0-cp312-cp312-linux_x86_64.whl is torch. */
    record Wheel(String name, String project, List<Entry> entries, Map<String, String> movedFrom, Rereader rereader)
            implements Unpackaged {
        public static final String METADATA_PATH = "/[^/]+\\.dist-info/WHEEL";

        /** A file of NAME.data/purelib or platlib is installed at the top, and {@code movedFrom} has its old path. */
        public String pathInZip(String installed) {
            return movedFrom.getOrDefault(installed, installed);
        }

        @Override
        public SubjectKind kind() {
            return SubjectKind.TREE;
        }

        /** Takes x86_64 from a name that ends in manylinux_2_28_x86_64.whl. Any other name matches no architecture. */
        @Override
        public String architecture() {
            return name.replaceFirst("^.*linux[0-9_]*_([a-z].*)\\.whl$", "$1");
        }

        @Override
        public boolean isOneOfSeveral() {
            return true;
        }

        /** The tags such as manylinux_2_28_x86_64. pip goes by the file name; a renamed file has only its metadata. */
        public List<String> platformTags() {
            String file = PosixPath.name(name);
            if (file.endsWith(".whl") && isConventionalName(file)) {
                return platformsOf(file.substring(0, file.length() - ".whl".length()));
            }
            List<String> platforms = new ArrayList<>();
            for (Entry entry : entries) {
                String text = entry.facts() == null ? null : entry.facts().text();
                if (text != null && entry.path().matches(METADATA_PATH)) {
                    text.lines()
                            .filter(line -> line.regionMatches(true, 0, "Tag:", 0, "Tag:".length()))
                            .forEach(line -> platforms.addAll(platformsOf(line)));
                }
            }
            return platforms;
        }

        /** Whether a file name has the parts PROJECT-VERSION-PYTHON-ABI-PLATFORM. */
        public static boolean isConventionalName(String fileName) {
            return Words.fields(fileName, '-').size() >= 5;
        }

        /** The last part of "py3-none-linux_x86_64.manylinux1_x86_64" is a list of platforms. */
        private static List<String> platformsOf(String tag) {
            return Words.split(tag.substring(tag.lastIndexOf('-') + 1), ".");
        }

        @Override
        public Content map(UnaryOperator<List<Entry>> change) {
            return new Wheel(name, project, change.apply(entries), movedFrom, rereader);
        }
    }

    /** A conda package's files as conda installs them. {@code depends} holds package names, without versions. */
    record Conda(
            String name, String project, String version, List<String> depends, List<Entry> entries, Rereader rereader)
            implements Unpackaged {
        @Override
        public SubjectKind kind() {
            return SubjectKind.TREE;
        }

        @Override
        public boolean isOneOfSeveral() {
            return true;
        }

        @Override
        public Content map(UnaryOperator<List<Entry>> change) {
            return new Conda(name, project, version, depends, change.apply(entries), rereader);
        }
    }

    /** A container image. */
    record Layered(String name, Image image) implements Unpackaged {
        @Override
        public SubjectKind kind() {
            return SubjectKind.IMAGE;
        }

        @Override
        public List<Entry> entries() {
            return layers().stream().flatMap(layer -> layer.entries().stream()).toList();
        }

        @Override
        public List<Image.Layer> layers() {
            return image.layers();
        }

        @Override
        public String architecture() {
            return image.architecture();
        }

        @Override
        public Map<String, String> environment() {
            return image.environment();
        }

        @Override
        public Content map(UnaryOperator<List<Entry>> change) {
            List<Image.Layer> changed = layers().stream()
                    .map(layer -> layer.with(change.apply(layer.entries())))
                    .toList();
            return new Layered(
                    name,
                    new Image(
                            changed,
                            architecture(),
                            environment(),
                            image.launch(),
                            image.manifestDigest(),
                            image.configuration(),
                            image.annotations(),
                            image.stored()));
        }

        @Override
        public Rereader rereader() {
            return image.stored();
        }
    }

    /** An input that could not be read. {@code failure} is the message, which names the archive member at fault. */
    record Failed(String name, SubjectKind kind, @Nullable Stanza control, String failure) implements Content {
        public static Failed of(String input, SubjectKind kind, IOException cause) {
            return new Failed(input, kind, null, Failures.describe(input, cause));
        }

        @Override
        public List<Entry> entries() {
            return List.of();
        }

        @Override
        public Content map(UnaryOperator<List<Entry>> change) {
            return this;
        }
    }
}
