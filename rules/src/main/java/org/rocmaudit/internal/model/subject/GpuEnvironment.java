package org.rocmaudit.internal.model.subject;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.subject.VariableEffect.Kind;
import org.rocmaudit.internal.model.target.Feature;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Words;

/** Applies the environment variables that hide a GPU, change its mode, or make the runtime take it for another. */
public final class GpuEnvironment {
    public static final String OVERRIDE = "HSA_OVERRIDE_GFX_VERSION";

    public static final String FORCE_SPIRV = "HIP_FORCE_SPIRV_CODEOBJECT";

    private final Map<String, String> variables;
    private final TargetTable table;
    private final VisibleDevices visible;
    private final List<GfxOverride> overrides;

    /** One HSA_OVERRIDE_GFX_VERSION, for all nodes or one. The target is null where the value does not parse. */
    public record GfxOverride(
            String name, String value, @Nullable GpuTarget target) {
        @Override
        public String toString() {
            return name + "=" + value;
        }
    }

    public GpuEnvironment(Map<String, String> variables, TargetTable table) {
        this.variables = variables;
        this.table = table;
        this.visible = new VisibleDevices(variables);
        this.overrides = overridesIn(variables);
    }

    /** The settings of HSA_OVERRIDE_GFX_VERSION and HSA_OVERRIDE_GFX_VERSION_NODE, sorted by name. */
    static List<GfxOverride> overridesIn(Map<String, String> variables) {
        List<GfxOverride> overrides = new ArrayList<>();
        new TreeMap<>(variables).forEach((name, value) -> {
            if (isOverride(name)) {
                overrides.add(new GfxOverride(name, value, parse(value)));
            }
        });
        return overrides;
    }

    /** libhsakmt reads it with sscanf, which skips white space before a number and allows nothing after the last. */
    private static @Nullable GpuTarget parse(String value) {
        Matcher version = Pattern.compile("\\s*\\+?([0-9]{1,9})\\.\\s*\\+?([0-9]{1,9})\\.\\s*\\+?([0-9]{1,9})")
                .matcher(value);
        if (!version.matches()) {
            return null;
        }
        int major = Integer.parseInt(version.group(1));
        int minor = Integer.parseInt(version.group(2));
        int step = Integer.parseInt(version.group(3));
        return major > 63 || minor > 255 || step > 255 ? null : GpuTarget.ofVersion(major, minor, step);
    }

    /** Fills in what the machine's shell has. What the user gave is here already, unless a script has unset it. */
    public GpuEnvironment on(Machine machine) {
        Map<String, String> merged = new HashMap<>(machine.inherited());
        merged.keySet().removeAll(machine.given().keySet());
        merged.putAll(variables);
        return new GpuEnvironment(merged, table);
    }

    public static boolean isOverride(String variable) {
        return variable.startsWith(OVERRIDE)
                && variable.substring(OVERRIDE.length()).matches("(_[0-9]+)?");
    }

    public static boolean hidesEveryGpu(String variable, String value) {
        return new VisibleDevices(Map.of(variable, value)).hideEveryGpu();
    }

    public static boolean knows(String variable) {
        return isOverride(variable) || variable.matches("HSA_XNACK|(ROCR|HIP|CUDA)_VISIBLE_DEVICES|" + FORCE_SPIRV);
    }

    /** The variable to suggest for overriding one GPU: among unlike GPUs its node's own, which spares the others. */
    public String overrideVariable(Device gpu, List<Device> gpus) {
        String own = OVERRIDE + "_" + gpu.node();
        boolean mixed = gpus.stream().anyMatch(other -> !other.target().equals(gpu.target()));
        return gpu.node() != null && (mixed || variables.containsKey(own)) ? own : OVERRIDE;
    }

    public GpuEnvironment with(GfxOverride override) {
        Map<String, String> changed = new HashMap<>(variables);
        changed.put(override.name(), override.value());
        return new GpuEnvironment(changed, table);
    }

    public List<GfxOverride> overrides() {
        return overrides;
    }

    /** HIP takes "true" for true, and whatever begins with a number other than 0. */
    public boolean forcesSpirv() {
        return variables.containsKey(FORCE_SPIRV) && variable(FORCE_SPIRV).matches("(?s)true|\\s*[+-]?0*[1-9].*");
    }

    private String variable(String name) {
        return variables.getOrDefault(name, "");
    }

    /** Of a real machine's GPUs, those that are not hidden. */
    public List<Device> visibleAmong(List<Device> gpus) {
        return gpus.stream().anyMatch(gpu -> gpu.node() == null) ? gpus : visible.among(gpus);
    }

    /** The target in the xnack mode that HSA_XNACK sets, or else in its default mode. */
    public GpuTarget inXnackMode(GpuTarget target) {
        Feature xnack =
                switch (variable("HSA_XNACK")) {
                    case "1" -> Feature.ON;
                    case "0" -> Feature.OFF;
                    default -> Feature.ANY;
                };
        return table.inMode(target, xnack);
    }

    public EffectiveGpu effectiveGpu(Device gpu) {
        GpuTarget real = inXnackMode(gpu.target());
        for (GfxOverride override : overrides) {
            if (override.target() == null) {
                VariableEffect fault = new VariableEffect(override.toString(), Kind.OVERRIDE_MALFORMED);
                return new EffectiveGpu(real, fault, forcesSpirv(), List.of());
            }
        }
        if (visible.hideEveryGpu()) {
            return hidden(gpu);
        }
        List<VariableEffect> notes = notesOn(gpu, real);
        GfxOverride override = overrideFor(gpu).orElse(null);
        if (override == null) {
            if (gpu.node() == null) {
                overrides.forEach(each -> notes.add(new VariableEffect(each.toString(), Kind.OVERRIDE_FOR_ONE_NODE)));
            }
            return new EffectiveGpu(real, null, forcesSpirv(), notes);
        }
        String seen = requireNonNull(override.target()).processor();
        if (seen.equals(real.processor())) {
            notes.add(0, new VariableEffect(override.toString(), Kind.OVERRIDE_NAMES_THIS_GPU));
        } else if (table.overridesFor(real.processor()).contains(seen)) {
            notes.add(0, new VariableEffect(override.toString(), Kind.OVERRIDE_COMPATIBLE, real.processor(), seen));
        } else {
            VariableEffect fault =
                    new VariableEffect(override.toString(), Kind.OVERRIDE_INCOMPATIBLE, real.processor(), seen);
            return new EffectiveGpu(real, fault, forcesSpirv(), notes);
        }
        return new EffectiveGpu(real.withProcessor(seen), null, forcesSpirv(), notes);
    }

    private List<VariableEffect> notesOn(Device gpu, GpuTarget inItsMode) {
        List<VariableEffect> notes = new ArrayList<>();
        if (!inItsMode.equals(table.inDefaultMode(gpu.target()))) {
            notes.add(new VariableEffect("HSA_XNACK=" + variable("HSA_XNACK"), Kind.SETS_XNACK));
        }
        if (forcesSpirv()) {
            notes.add(new VariableEffect(FORCE_SPIRV + "=" + variable(FORCE_SPIRV), Kind.FORCES_SPIRV));
        }
        visible.settings().forEach(setting -> notes.add(new VariableEffect(setting, Kind.HIDES_OTHER_GPUS)));
        return notes;
    }

    public EffectiveGpu hidden(Device gpu) {
        VariableEffect fault = new VariableEffect(Words.spaced(visible.settings()), Kind.HIDES_EVERY_GPU);
        return new EffectiveGpu(table.inDefaultMode(gpu.target()), fault, forcesSpirv(), List.of());
    }

    /** The variable for the GPU's own node wins over the one for all nodes. */
    private Optional<GfxOverride> overrideFor(Device gpu) {
        return Stream.of(OVERRIDE + "_" + gpu.node(), OVERRIDE)
                .flatMap(name ->
                        overrides.stream().filter(override -> override.name().equals(name)))
                .findFirst();
    }
}
