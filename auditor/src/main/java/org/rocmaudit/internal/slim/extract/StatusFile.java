package org.rocmaudit.internal.slim.extract;

import java.util.List;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.text.Words;

/** A package's file in /var/lib/dpkg/status.d, from which scanners learn what an image without dpkg holds. */
final class StatusFile {
    private static final List<String> FIELDS =
            List.of("Priority", "Section", "Maintainer", "Architecture", "Multi-Arch", "Source", "Version", "Homepage");

    private StatusFile() {}

    /** Only what identifies the package. Its relations and GPU targets are those of the whole, which is not there. */
    static String of(PackageInfo control) {
        StringBuilder text =
                new StringBuilder("Package: " + oneLine(control.name()) + "\nStatus: install ok installed\n");
        FIELDS.forEach(
                name -> control.field(name).ifPresent(value -> text.append(name + ": " + oneLine(value) + "\n")));
        return text.toString();
    }

    private static String oneLine(String value) {
        return String.join(" ", Words.split(value));
    }
}
