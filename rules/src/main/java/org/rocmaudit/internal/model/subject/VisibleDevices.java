package org.rocmaudit.internal.model.subject;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.rocmaudit.internal.model.text.Words;

/** The variables that hide GPUs: first ROCr's, then HIP's among those that remain. */
final class VisibleDevices {
    private static final String ROCR = "ROCR_VISIBLE_DEVICES";
    private static final String HIP = "HIP_VISIBLE_DEVICES";
    private static final String CUDA = "CUDA_VISIBLE_DEVICES";

    private static final String INDEX = "0|[1-9][0-9]{0,8}";

    private final Map<String, String> lists = new LinkedHashMap<>();

    /** An empty value hides every GPU. */
    VisibleDevices(Map<String, String> variables) {
        String hip = variables.containsKey(HIP) ? HIP : CUDA;
        for (String name : List.of(ROCR, hip)) {
            String value = variables.get(name);
            if (value != null) {
                lists.put(name, value);
            }
        }
    }

    List<String> settings() {
        return lists.entrySet().stream()
                .map(list -> list.getKey() + "=" + list.getValue())
                .toList();
    }

    /** Whether no machine could show a GPU, because a list does not even begin with one. */
    boolean hideEveryGpu() {
        return lists.entrySet().stream()
                .anyMatch(list -> !tokens(list.getKey(), list.getValue()).get(0).matches(INDEX + "|GPU-.+"));
    }

    List<Device> among(List<Device> gpus) {
        List<Device> visible = gpus;
        for (Map.Entry<String, String> list : lists.entrySet()) {
            visible = select(visible, list.getKey(), list.getValue());
        }
        return visible;
    }

    private static List<String> tokens(String name, String value) {
        return Words.fields(value, ',').stream()
                .map(token -> name.equals(ROCR)
                        ? token.strip().toUpperCase(Locale.ROOT).replaceFirst("^0+(?=[0-9])", "")
                        : token)
                .toList();
    }

    /** A list ends at its first entry that names no GPU. ROCr's also ends at a repeat. */
    private static List<Device> select(List<Device> gpus, String variable, String value) {
        Set<Device> chosen = new LinkedHashSet<>();
        for (String token : tokens(variable, value)) {
            List<Device> named = token.matches(INDEX)
                    ? gpus.stream().skip(Integer.parseInt(token)).limit(1).toList()
                    : gpus.stream()
                            .filter(gpu -> token.matches("GPU-.+")
                                    && gpu.uuid().regionMatches(true, 0, token, 0, token.length()))
                            .toList();
            if (named.size() != 1 || (variable.equals(ROCR) && chosen.contains(named.get(0)))) {
                break;
            }
            chosen.add(named.get(0));
        }
        return List.copyOf(chosen);
    }
}
