package org.rocmaudit.internal.input.gpu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.OpensFile;
import org.rocmaudit.internal.model.facts.TensileIndex;

/**
 * Searches bytes for container magic, the starts of ROCm library names, and the strings that become a binary's
 * mentions. It runs at several gigabytes a second because it looks up only every fourth position, as a 32-bit word in a
 * hash table. Every signature has at least seven bytes, so it covers one such word wherever it starts.
 */
final class Signatures {
    static final int LONGEST = 32;

    private static final int SHORTEST = 7;

    private static final List<String> MENTIONS = mentions();
    private static final List<String> ALL = all();
    private static final VarHandle WORD_AT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final byte[][] PATTERNS =
            ALL.stream().map(text -> text.getBytes(ISO_8859_1)).toArray(byte[][]::new);
    private static final int HASH_BITS = 14;
    /** A perfect hash table of the words at the first four positions of each signature. */
    private static final int[] KNOWN_WORDS = new int[1 << HASH_BITS];

    private static final int MULTIPLIER = fillTable();

    private Signatures() {}

    /** A signature that was found. One that is neither a mention nor a library name is a container's magic. */
    record Hit(int offset, String signature) {
        boolean isMention() {
            return MENTIONS.contains(signature);
        }

        boolean startsLibraryName() {
            return signature.startsWith("lib");
        }
    }

    private static List<String> mentions() {
        List<String> mentions = new ArrayList<>(OpensFile.strings());
        for (String text : mentions) {
            if (text.length() < SHORTEST || text.length() > LONGEST) {
                throw new IllegalStateException("opens.txt: " + text + " is too short or too long to search for");
            }
        }
        mentions.addAll(List.of(
                ElfFacts.COMGR_CALL,
                ElfFacts.GO_BUILD,
                ElfFacts.TENSILE_INDEX,
                TensileIndex.HELPERS,
                TensileIndex.MAPPING,
                TensileIndex.TRANSFORM,
                TensileIndex.OPERATIONS,
                ElfFacts.KERNEL_IMAGES,
                ElfFacts.NO_SPIRV,
                ElfFacts.DEBIAN_HIP));
        return mentions;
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
            // The word 0 hashes to slot 0, and must not look known there.
            KNOWN_WORDS[0] = 1;
            boolean clash = false;
            for (byte[] pattern : PATTERNS) {
                for (int shift = 0; shift < 4; shift++) {
                    int word = (int) WORD_AT.get(pattern, shift);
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
            int word = (int) WORD_AT.get(array, at);
            if (KNOWN_WORDS[(word * MULTIPLIER) >>> (32 - HASH_BITS)] == word) {
                return at;
            }
        }
        return end;
    }
}
