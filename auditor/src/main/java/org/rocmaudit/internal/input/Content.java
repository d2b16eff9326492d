package org.rocmaudit.internal.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.deb.DebPackage;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.image.Image;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Failures;

/** What one input holds, before it is put together with the others. */
public sealed interface Content {
    /** Its files, those of all layers included. */
    List<Entry> entries();

    /** The same content with each list of entries changed. */
    Content map(UnaryOperator<List<Entry>> change);

    /** A way to read its files again. */
    default Rereader again() {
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

    /** A binary package. */
    record Packaged(DebPackage deb, Rereader again) implements Content {
        public Packaged(DebPackage deb) {
            this(deb, Rereader.IMPOSSIBLE);
        }

        @Override
        public List<Entry> entries() {
            return deb.entries();
        }

        @Override
        public Content map(UnaryOperator<List<Entry>> change) {
            return new Packaged(new DebPackage(deb.control(), deb.postinst(), change.apply(deb.entries())), again);
        }
    }

    /** Files that no package manager describes. Each kind says here how it is to be placed. */
    sealed interface Unpackaged extends Content {
        String name();

        SubjectKind kind();

        default List<Image.Layer> layers() {
            return List.of(new Image.Layer(null, entries()));
        }

        /** Empty where it does not say. */
        default String architecture() {
            return "";
        }

        default Map<String, String> environment() {
            return Map.of();
        }

        default Optional<String> manifestDigest() {
            return Optional.empty();
        }

        /** Whether it is one of several things in one input, so that it need not be the one with the GPU code. */
        default boolean isOneOfSeveral() {
            return false;
        }

        default List<String> platformTags() {
            return List.of();
        }
    }

    /** A tree, file, layer or root file system. */
    record Loose(String name, SubjectKind kind, List<Entry> entries, boolean isOneOfSeveral, Rereader again)
            implements Unpackaged {
        public Loose(String name, SubjectKind kind, List<Entry> entries) {
            this(name, kind, entries, false, Rereader.IMPOSSIBLE);
        }

        @Override
        public Content map(UnaryOperator<List<Entry>> change) {
            return new Loose(name, kind, change.apply(entries), isOneOfSeveral, again);
        }
    }

    /** A wheel's files as pip installs them. */
    record Wheel(String name, String project, List<Entry> entries, Rereader again) implements Unpackaged {
        @Override
        public SubjectKind kind() {
            return SubjectKind.TREE;
        }

        /** Its name ends in its platform, such as manylinux_2_28_x86_64. */
        @Override
        public String architecture() {
            return name.replaceFirst("^.*linux[0-9_]*_([a-z].*)\\.whl$", "$1");
        }

        @Override
        public boolean isOneOfSeveral() {
            return true;
        }

        /** pip goes by the file name. A file that was renamed still has its tags in its metadata. */
        @Override
        public List<String> platformTags() {
            String file = PosixPath.name("/" + name);
            Stream<String> tags =
                    file.endsWith(".whl") && Words.fields(file, '-').size() >= 5
                            ? Stream.of(file.substring(0, file.length() - ".whl".length()))
                            : entries.stream()
                                    .filter(entry -> entry.path().matches("/[^/]+\\.dist-info/WHEEL"))
                                    .flatMap(entry -> Stream.ofNullable(entry.facts()))
                                    .flatMap(facts -> Stream.ofNullable(facts.text()))
                                    .flatMap(String::lines)
                                    .filter(line -> line.regionMatches(true, 0, "Tag:", 0, "Tag:".length()));
            return tags.flatMap(tag -> Words.split(tag.substring(tag.lastIndexOf('-') + 1), ".").stream())
                    .toList();
        }

        @Override
        public Content map(UnaryOperator<List<Entry>> change) {
            return new Wheel(name, project, change.apply(entries), again);
        }
    }

    /** A conda package's files as conda installs them. It depends on the packages with these names. */
    record Conda(String name, String project, String version, List<String> depends, List<Entry> entries, Rereader again)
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
            return new Conda(name, project, version, depends, change.apply(entries), again);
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
        public Optional<String> manifestDigest() {
            return Optional.ofNullable(image.manifestDigest());
        }

        @Override
        public Content map(UnaryOperator<List<Entry>> change) {
            List<Image.Layer> changed = layers().stream()
                    .map(layer -> new Image.Layer(layer.description(), change.apply(layer.entries())))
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
                            image.again()));
        }

        @Override
        public Rereader again() {
            return image.again();
        }
    }

    /** An input that could not be read; the failure names the nesting and the cause. */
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
