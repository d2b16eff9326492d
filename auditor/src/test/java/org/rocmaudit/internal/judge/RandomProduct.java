package org.rocmaudit.internal.judge;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.model.text.Words;

/**
 * A small random product, whose files can be mended, renamed and wrapped. The same seed gives the same one. It holds
 * all the libraries that it needs, so that its answer does not rest on what a wrapping leaves to others.
 */
final class RandomProduct {
    static final List<String> GPUS = List.of("gfx90a", "gfx942", "gfx1100");

    /** The ways of handing in the same files. */
    enum Wrapping {
        TREE,
        TARBALL,
        ZIP,
        WHEEL,
        IMAGE,
        PACKAGE,
        COLLECTION
    }

    private enum Kind {
        LIBRARY,
        PROGRAM,
        WRAPPER,
        KERNEL_FILE,
        PER_GPU_LIBRARY,
        PER_GPU_OBJECT,
        PER_GPU_COMPRESSED,
        PER_GPU_DIRECTORY
    }

    /** A GPU that one piece lacks, or with none a library that it does not find. */
    record Fault(int piece, String gpu) {}

    private final String name;
    private final List<Kind> pieces = new ArrayList<>(List.of(Kind.LIBRARY));
    private final Set<Fault> faults = new LinkedHashSet<>();

    RandomProduct(String name, long seed) {
        this.name = name;
        Random random = new Random(seed * 7919);
        for (int i = random.nextInt(4); i >= 0; i--) {
            pieces.add(Kind.values()[random.nextInt(Kind.values().length)]);
        }
        for (int piece = 0; piece < pieces.size(); piece++) {
            int spared = random.nextInt(GPUS.size());
            for (int i = 0; i < GPUS.size(); i++) {
                if (i != spared && pieces.get(piece) != Kind.WRAPPER && random.nextInt(4) == 0) {
                    faults.add(new Fault(piece, GPUS.get(i)));
                }
            }
            if (pieces.get(piece) == Kind.PROGRAM && random.nextInt(4) == 0) {
                faults.add(new Fault(piece, ""));
            }
        }
    }

    List<Fault> faults() {
        return List.copyOf(faults);
    }

    RandomProduct mend(Fault fault) {
        faults.remove(fault);
        return this;
    }

    /** What the answer has to be, known from how the product was made. */
    boolean runsOn(String gpu) {
        return faults.stream()
                .noneMatch(fault -> fault.gpu().isEmpty() || fault.gpu().equals(gpu));
    }

    Map<String, byte[]> files() {
        Map<String, byte[]> files = new TreeMap<>();
        String main = "lib" + name + "0.so";
        for (int i = 0; i < pieces.size(); i++) {
            int piece = i;
            String stem = name + i;
            String[] gpus = GPUS.stream()
                    .filter(gpu -> !faults.contains(new Fault(piece, gpu)))
                    .toArray(String[]::new);
            String runpath = faults.contains(new Fault(i, "")) ? "$ORIGIN" : "$ORIGIN/../lib";
            switch (pieces.get(i)) {
                case LIBRARY ->
                    files.put(
                            "lib/lib" + stem + ".so",
                            Elf.library("lib" + stem + ".so")
                                    .bundles(Gpu.bundle(gpus))
                                    .bytes());
                case PROGRAM ->
                    files.put(
                            "bin/" + stem,
                            Elf.program()
                                    .bundles(Gpu.bundle(gpus))
                                    .needs(main)
                                    .runpath(runpath)
                                    .bytes());
                case WRAPPER ->
                    files.put(
                            "bin/" + stem,
                            Elf.program().needs(main).runpath(runpath).bytes());
                case KERNEL_FILE -> files.put("share/" + stem + ".co", Gpu.bundle(gpus));
                default -> Stream.of(gpus).forEach(gpu -> addPerGpu(pieces.get(piece), stem, gpu, files));
            }
        }
        return files;
    }

    private static void addPerGpu(Kind kind, String stem, String gpu, Map<String, byte[]> files) {
        String library = "lib" + stem + "_" + gpu + ".so";
        switch (kind) {
            case PER_GPU_LIBRARY ->
                files.put(
                        "lib/" + library,
                        Elf.library(library).bundles(Gpu.bundle(gpu)).bytes());
            case PER_GPU_OBJECT -> files.put("share/" + stem + "_" + gpu + ".hsaco", Gpu.code(gpu));
            case PER_GPU_COMPRESSED ->
                files.put("share/" + stem + "_" + gpu + ".fatbin.zst", Packer.ZSTD.pack(Gpu.bundle(gpu)));
            default -> files.put("share/" + stem + "/" + gpu + "/tuned" + GPUS.indexOf(gpu) + ".co", Gpu.code(gpu));
        }
    }

    Object as(Wrapping wrapping) {
        return wrap(files(), wrapping);
    }

    Object wrap(Map<String, byte[]> files, Wrapping wrapping) {
        Tree tree = new Tree();
        Deb deb = new Deb(name).declares(Words.spaced(GPUS));
        files.forEach((path, content) -> {
            tree.file("opt/" + path, content);
            deb.file("opt/" + path, content);
        });
        return switch (wrapping) {
            case TREE -> tree;
            case TARBALL -> Packer.GZIP.pack(tree.tar());
            case ZIP -> tree.zip();
            case WHEEL -> tree.file(name + "-1.dist-info/WHEEL", "").zip();
            case IMAGE -> new Oci().layer("COPY", tree);
            case PACKAGE -> deb;
            case COLLECTION ->
                new Tree()
                        .file("a.deb", deb.bytes())
                        .file(
                                "b.deb",
                                new Deb(name + "-doc")
                                        .file("usr/share/doc/a", new byte[1])
                                        .bytes())
                        .zip();
        };
    }
}
