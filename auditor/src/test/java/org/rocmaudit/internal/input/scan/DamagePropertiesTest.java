package org.rocmaudit.internal.input.scan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.internal.testing.FuzzTargets;

/** Whatever happens to a sample, the result is a report or a clean refusal; anything else is thrown from here. */
class DamagePropertiesTest {
    private static final List<Map.Entry<String, byte[]>> SAMPLES = FuzzTargets.seeds().entrySet().stream()
            .flatMap(target -> target.getValue().stream().map(seed -> Map.entry(target.getKey(), seed)))
            .toList();
    private static final Set<String> TEXT = Set.of("control", "overrides");

    @Test
    void everyWholeSampleIsRead() throws IOException {
        for (Map.Entry<String, byte[]> sample : SAMPLES) {
            boolean script = Out.indexOf(sample.getValue(), "update-alternatives") >= 0;
            assertEquals(!script, FuzzTargets.run(sample.getKey(), sample.getValue()), sample.getKey());
        }
    }

    @Property(tries = 3000, seed = "1")
    void changedByteIsReadOrRefusedAndTheSameEachTime(@ForAll long seed, @ForAll byte value) throws IOException {
        Random random = new Random(seed);
        Map.Entry<String, byte[]> sample = SAMPLES.get(random.nextInt(SAMPLES.size()));
        byte[] changed = Out.patched(sample.getValue(), random.nextInt(sample.getValue().length), 1, value);
        assertEquals(FuzzTargets.run(sample.getKey(), changed), FuzzTargets.run(sample.getKey(), changed));
    }

    @Property(tries = 2000, seed = "2")
    void truncatedSampleNeverPasses(@ForAll @IntRange(max = 1 << 20) int choice, @ForAll long seed) throws IOException {
        Map.Entry<String, byte[]> sample = SAMPLES.get(choice % SAMPLES.size());
        // The first bytes are the magic, and the last may be padding.
        int length = 24 + new Random(seed).nextInt(sample.getValue().length - 26);
        boolean read = FuzzTargets.run(sample.getKey(), Arrays.copyOf(sample.getValue(), length));

        // Cut text can be valid text.
        assertTrue(!read || TEXT.contains(sample.getKey()), sample.getKey() + " cut at " + length);
    }
}
