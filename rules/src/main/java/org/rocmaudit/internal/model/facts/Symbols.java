package org.rocmaudit.internal.model.facts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The dynamic symbols of a file, packed into arrays because a system has millions of them.
 *
 * @param versions the versions that the file defines or needs. A symbol names one by its position, counted from 1
 * @param definitions sorted; each is 48 bits of the name's hash, the flags HIDDEN and OLDEST, and 14 bits of version
 * @param references for each symbol that ld.so must find elsewhere: its version in two bytes, its name and a zero
 */
@SuppressWarnings("ArrayRecordComponent")
public record Symbols(List<Version> versions, long[] definitions, byte[] references) {
    public static final Symbols NONE = new Symbols(List.of(), new long[0], new byte[0]);
    public static final int MAX_VERSIONS = 0x3fff;

    private static final long HASH_MASK = ~0xffffL;
    private static final int HIDDEN = 0x8000;
    private static final int OLDEST = 0x4000;

    /** A symbol version, with the library that it is needed from, or null for one that the file defines. */
    public record Version(String name, @Nullable String library) {}

    /** A symbol that some other file has to define. */
    public record Reference(String name, @Nullable Version version, long hash) {
        @Override
        public String toString() {
            return version == null ? name : name + "@" + version.name();
        }
    }

    /** FNV-1a, mixed once more so that the last byte reaches the upper 48 bits, which are the ones kept. */
    public static long hash(byte[] text, int from, int to) {
        long hash = 0xcbf29ce484222325L;
        for (int i = from; i < to; i++) {
            hash = (hash ^ (text[i] & 0xff)) * 0x100000001b3L;
        }
        return (hash ^ hash >>> 32) * 0x9e3779b97f4a7c15L & HASH_MASK;
    }

    /**
     * Packs one element of {@link #definitions}.
     *
     * @param hidden whether it is not the symbol's default version: name@VERSION as opposed to name@@VERSION
     * @param oldest whether it has no version, or the file's first
     */
    public static long definition(long hash, int version, boolean hidden, boolean oldest) {
        return hash | (hidden ? HIDDEN : 0) | (oldest ? OLDEST : 0) | version;
    }

    public boolean defines(Reference reference) {
        return defines(reference.hash(), reference.version());
    }

    /** As glibc's check_match decides it. */
    private boolean defines(long hash, @Nullable Version wanted) {
        int below = Arrays.binarySearch(definitions, hash - 1);
        int first = below < 0 ? -below - 1 : below + 1;
        for (int i = first; i < definitions.length && (definitions[i] & HASH_MASK) == hash; i++) {
            boolean hidden = (definitions[i] & HIDDEN) != 0;
            Version own = version((int) definitions[i] & MAX_VERSIONS);
            boolean matches;
            if (wanted == null) {
                matches = !hidden || (definitions[i] & OLDEST) != 0;
            } else {
                matches = own == null ? !hidden : own.name().equals(wanted.name());
            }
            if (matches) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Version version(int position) {
        return position == 0 ? null : versions.get(position - 1);
    }

    /** The references of this file that none of the others defines. */
    public List<Reference> undefinedAmong(List<Symbols> others) {
        List<Reference> undefined = new ArrayList<>(0);
        int at = 0;
        while (at < references.length) {
            Version version = version((references[at] & 0xff) << 8 | (references[at + 1] & 0xff));
            int start = at + 2;
            int end = start;
            while (references[end] != 0) {
                end++;
            }
            long hash = hash(references, start, end);
            boolean defined = false;
            for (int i = 0; i < others.size() && !defined; i++) {
                defined = others.get(i).defines(hash, version);
            }
            if (!defined) {
                undefined.add(new Reference(new String(references, start, end - start, UTF_8), version, hash));
            }
            at = end + 1;
        }
        return undefined;
    }

    /** Whether it takes any of these symbols from another file. */
    public boolean importsAny(Set<String> names) {
        // Searching the packed names is much cheaper than unpacking them, and nearly always settles it.
        return names.stream().anyMatch(new String(references, ISO_8859_1)::contains)
                && allReferences().stream().anyMatch(symbol -> names.contains(symbol.name()));
    }

    public List<Reference> allReferences() {
        return undefinedAmong(List.of());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Symbols that
                && versions.equals(that.versions)
                && Arrays.equals(definitions, that.definitions)
                && Arrays.equals(references, that.references);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(definitions);
    }

    @Override
    public String toString() {
        return definitions.length + " definitions, " + allReferences();
    }
}
