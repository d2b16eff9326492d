package org.rocmaudit.internal.model.text;

import java.util.List;

/** Data that explains an answer. Code compares the data; only a report puts it into words. */
public interface Detail {
    String describe();

    /** The bundles, kernel files or libraries that are lacking, where the detail is about such. */
    default List<String> parts() {
        return List.of();
    }
}
