package org.rocmaudit.internal.io.json;

import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What reflection tells about a record, found once. */
final class RecordShape {
    private static final Map<Class<?>, RecordShape> SHAPES = new ConcurrentHashMap<>();

    private final Class<?> type;
    private final List<RecordComponent> components;
    private final Map<String, Integer> indexByKey = new HashMap<>();
    private final List<Integer> inlined = new ArrayList<>();
    private @Nullable Reading reading;

    /** What only the reader needs; annotations are slow to load. */
    private record Reading(Constructor<?> constructor, List<Boolean> nullable) {}

    private RecordShape(Class<?> type) {
        this.type = type;
        this.components = List.of(type.getRecordComponents());
        for (int i = 0; i < components.size(); i++) {
            components.get(i).getAccessor().setAccessible(true);
            if (Inlined.class.isAssignableFrom(components.get(i).getType())) {
                inlined.add(i);
                continue;
            }
            indexByKey.put(components.get(i).getName(), i);
            indexByKey.put(components.get(i).getName().toLowerCase(Locale.ROOT), i);
        }
    }

    static RecordShape of(Class<?> type) {
        return SHAPES.computeIfAbsent(type, RecordShape::new);
    }

    List<RecordComponent> components() {
        return components;
    }

    /** The positions of the components that have no key of their own. */
    List<Integer> inlined() {
        return inlined;
    }

    /** Other programs spell keys as "RepoTags" or "diff_ids". */
    int indexOf(String key) {
        Integer exact = indexByKey.get(key);
        return exact != null
                ? exact
                : indexByKey.getOrDefault(key.replace("_", "").toLowerCase(Locale.ROOT), -1);
    }

    static @Nullable Object valueOf(RecordComponent component, Object owner) {
        try {
            return component.getAccessor().invoke(owner);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    boolean isNullable(int index) {
        return reading().nullable().get(index);
    }

    boolean isAdded(int index) {
        return components.get(index).isAnnotationPresent(Added.class);
    }

    Object construct(@Nullable Object[] values) {
        try {
            return reading().constructor().newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private Reading reading() {
        try {
            if (reading == null) {
                Constructor<?> constructor = type.getDeclaredConstructor(
                        components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
                constructor.setAccessible(true);
                reading = new Reading(
                        constructor,
                        components.stream()
                                .map(each -> each.getAnnotatedType().isAnnotationPresent(Nullable.class))
                                .toList());
            }
            return reading;
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
    }
}
