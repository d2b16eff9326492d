package org.rocmaudit.internal.input.gpu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.msgpack.core.MessageUnpacker;
import org.msgpack.value.ValueType;
import org.rocmaudit.internal.model.facts.Kernel;

/** One kernel's entry in the metadata note. Its keys are those of "Code Object V3 Metadata" in LLVM's AMDGPUUsage. */
final class KernelMetadata {
    /** Hidden arguments that a kernel asks for unless the optimiser has shown that it does not use them. */
    private static final Set<String> REMOVED_BY_OPTIMISER =
            Set.of("hidden_completion_action", "hidden_default_queue", "hidden_multigrid_sync_arg");

    /** The bytes of stack that LLVM reserves for a call of unknown depth, before code object v5. */
    private static final int ASSUMED_STACK = 16384;

    private static final byte[] VALUE_KIND = ".value_kind".getBytes(ISO_8859_1);

    private final Set<String> argumentKinds = new HashSet<>();
    private final Map<String, Long> numbers = new HashMap<>();
    private String name = "";
    private boolean dynamicStack;

    KernelMetadata(MessageUnpacker data) throws IOException {
        Msgpack.readMap(data, key -> {
            if (key.equals(".name")) {
                name = data.unpackString();
            } else if (key.equals(".uses_dynamic_stack") && data.getNextFormat().getValueType() == ValueType.BOOLEAN) {
                dynamicStack = data.unpackBoolean();
            } else if (key.equals(".args")) {
                readArguments(data);
            } else if (data.getNextFormat().getValueType() == ValueType.INTEGER) {
                numbers.put(key, data.unpackLong());
            } else {
                data.skipValue();
            }
        });
    }

    private void readArguments(MessageUnpacker data) throws IOException {
        for (int arguments = data.unpackArrayHeader(); arguments > 0; arguments--) {
            for (int keys = data.unpackMapHeader(); keys > 0; keys--) {
                if (Arrays.equals(Msgpack.rawString(data), VALUE_KIND)) {
                    argumentKinds.add(new String(Msgpack.rawString(data), ISO_8859_1));
                } else {
                    data.skipValue();
                }
            }
        }
    }

    String name() {
        return name;
    }

    boolean mayCall() {
        return dynamicStack || number(".private_segment_fixed_size") >= ASSUMED_STACK;
    }

    boolean usesScratch() {
        return number(".private_segment_fixed_size") > 0;
    }

    /** At -O0 a kernel has all those hidden arguments, and copies its own arguments, if any, to scratch memory. */
    boolean looksUnoptimised() {
        return argumentKinds.containsAll(REMOVED_BY_OPTIMISER)
                && (usesScratch() || argumentKinds.stream().allMatch(kind -> kind.startsWith("hidden_")));
    }

    private long number(String key) {
        return numbers.getOrDefault(key, 0L);
    }

    Kernel kernel() {
        return new Kernel(
                name,
                0,
                (int) number(".vgpr_count"),
                (int) number(".sgpr_count"),
                number(".group_segment_fixed_size"),
                number(".private_segment_fixed_size"),
                (int) number(".vgpr_spill_count"),
                (int) number(".sgpr_spill_count"));
    }
}
