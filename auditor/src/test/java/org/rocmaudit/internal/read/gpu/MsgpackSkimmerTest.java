package org.rocmaudit.internal.read.gpu;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePacker;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Cursor;

class MsgpackSkimmerTest {
    private static void packRandom(MessagePacker out, Random random, int depth) throws IOException {
        int size = random.nextInt(40) == 0 ? 70_000 : random.nextInt(300);
        switch (random.nextInt(depth > 3 ? 6 : 8)) {
            case 0 -> out.packLong(random.nextLong() >> random.nextInt(64));
            case 1 -> out.packDouble(random.nextDouble());
            case 2 -> out.packFloat(random.nextFloat());
            case 3 -> out.packBoolean(random.nextBoolean());
            case 4 -> out.packString("x".repeat(size));
            case 5 -> out.packBinaryHeader(size).writePayload(new byte[size]);
            default -> {
                boolean map = random.nextBoolean();
                int entries = random.nextInt(20);
                if (map) {
                    out.packMapHeader(entries);
                } else {
                    out.packArrayHeader(entries);
                }
                for (int i = 0; i < entries * (map ? 2 : 1); i++) {
                    packRandom(out, random, depth + 1);
                }
            }
        }
    }

    private static Cursor over(byte[] bytes) {
        return Cursor.over(new ByteArrayInputStream(bytes));
    }

    @Test
    void endsWhereTheLibraryEndedAndRefusesLess() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            MessageBufferPacker out = MessagePack.newDefaultBufferPacker();
            out.packMapHeader(2).packString("solutions");
            packRandom(out, random, 0);
            out.packString("library");
            packRandom(out, random, 0);
            byte[] whole = out.toByteArray();
            Cursor data = over(whole);
            assertTrue(MsgpackSkimmer.mapHasKey(data, "library"));
            assertTrue(data.atEnd());
            assertFalse(MsgpackSkimmer.mapHasKey(over(whole), "other"));
            Cursor cut = over(Arrays.copyOf(whole, whole.length - 1));
            assertThrows(BadInputException.class, () -> MsgpackSkimmer.mapHasKey(cut, "library"));
        }
    }
}
