package org.rocmaudit.internal.input.gpu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.TensileIndex;

/**
 * Finds container magic and a few telling names at any alignment, at several gigabytes a second. Every signature is
 * at least seven bytes long, so wherever it starts, it covers one whole word of a scan that steps by four bytes.
 */
final class Signatures {
    static final int LONGEST = 32;

    private static final List<String> MENTIONS = List.of(
            ElfFacts.COMGR_CALL,
            ElfFacts.ROCRAND_HEADER,
            ElfFacts.MIOPEN_PLUGIN,
            ElfFacts.GO_BUILD,
            ElfFacts.TENSILE_INDEX,
            TensileIndex.HELPERS,
            TensileIndex.MAPPING,
            TensileIndex.TRANSFORM,
            TensileIndex.OPERATIONS,
            ElfFacts.KERNEL_IMAGES,
            ElfFacts.NO_SPIRV,
            ElfFacts.DEBIAN_HIP);
    private static final int SHORTEST = 7;
    private static final List<String> ALL = all();
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final byte[][] PATTERNS =
            ALL.stream().map(text -> text.getBytes(ISO_8859_1)).toArray(byte[][]::new);
    private static final int HASH_BITS = 14;
    /** For each hash, the one signature word that has it; words that are no signature's never equal it. */
    private static final int[] KNOWN_WORDS = new int[1 << HASH_BITS];

    private static final int MULTIPLIER = fillTable();

    private Signatures() {}

    /** A signature's place. It is a telling name, how the name of a ROCm library starts, or else a container's magic. */
    record Hit(int offset, String signature) {
        boolean isMention() {
            return MENTIONS.contains(signature);
        }

        boolean startsLibraryName() {
            return signature.startsWith("lib");
        }
    }

    private static List<String> all() {
        Set<String> all = new LinkedHashSet<>(MENTIONS);
        for (String stem : LibraryRole.rocmStems()) {
            all.add((stem + ".so").substring(0, SHORTEST));
        }
        all.addAll(List.of(BundleReader.MAGIC, ElfLayout.MAGIC + "\2\1\1@", NvidiaReader.MAGIC + "\1\0\020"));
        for (char version = 1; version <= 3; version++) {
            all.add(CompressedBundleReader.MAGIC + version + "\0\0");
            all.add(CompressedBundleReader.MAGIC + version + "\0\1");
        }
        all.add(OffloadBinaryReader.MAGIC + "\1\0\0");
        all.add(OffloadBinaryReader.MAGIC + "\2\0\0");
        return List.copyOf(all);
    }

    /** Tries multipliers until no two words share a slot. */
    private static int fillTable() {
        for (int multiplier = 0x9E3779B1; ; multiplier += 0x3C6EF372) {
            Arrays.fill(KNOWN_WORDS, 0);
            // Zero hashes to slot zero, which therefore must not hold zero.
            KNOWN_WORDS[0] = 1;
            boolean clash = false;
            for (byte[] pattern : PATTERNS) {
                for (int shift = 0; shift < 4; shift++) {
                    int word = (int) WORDS.get(pattern, shift);
                    int slot = (word * multiplier) >>> (32 - HASH_BITS);
                    clash |= KNOWN_WORDS[slot] != 0 && KNOWN_WORDS[slot] != word;
                    KNOWN_WORDS[slot] = word;
                }
            }
            if (!clash) {
                return multiplier;
            }
        }
    }

    /** The first signature that starts within the first {@code count} bytes of the view. */
    static @Nullable Hit find(ByteBuffer view, int count) {
        byte[] array = view.array();
        int base = view.arrayOffset();
        int end = base + view.limit();
        int lastWord = Math.min(base + count + 3, end - 3);
        for (int at = nextCandidate(array, base, lastWord);
                at < lastWord;
                at = nextCandidate(array, at + 4, lastWord)) {
            for (int start = Math.max(base, at - 3); start <= at && start < base + count; start++) {
                for (int i = 0; i < PATTERNS.length; i++) {
                    byte[] pattern = PATTERNS[i];
                    if (array[start] == pattern[0]
                            && Arrays.equals(
                                    array, start, Math.min(end, start + pattern.length), pattern, 0, pattern.length)) {
                        return new Hit(start - base, ALL.get(i));
                    }
                }
            }
        }
        return null;
    }

    private static int nextCandidate(byte[] array, int from, int end) {
        for (int at = from; at < end; at += 4) {
            int word = (int) WORDS.get(array, at);
            if (KNOWN_WORDS[(word * MULTIPLIER) >>> (32 - HASH_BITS)] == word) {
                return at;
            }
        }
        return end;
    }
}
