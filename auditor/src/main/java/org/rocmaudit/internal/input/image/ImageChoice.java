package org.rocmaudit.internal.input.image;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.support.BadInputException;

/** The tag or digest and the platform by which the user picks one of several images. Empty matches any. */
public record ImageChoice(String reference, String platform) {
    /** Picks the one entry of an index that has the platform and, unless {@code name} is empty, that name. */
    Descriptor choose(List<Descriptor> all, String name, ImageStore store) throws BadInputException {
        List<Descriptor> images =
                all.stream().filter(each -> !each.isAttestation()).toList();
        Map<String, Descriptor> matching = new LinkedHashMap<>();
        Map<String, Descriptor> present = new LinkedHashMap<>();
        for (Descriptor image : images) {
            boolean fits = platform.isEmpty()
                    || image.platform() == null
                    || image.platform().satisfies(platform);
            if (fits && (name.isEmpty() || image.isNamed(name))) {
                matching.put(image.digest(), image);
                if (store.has(image.blobName())) {
                    present.put(image.digest(), image);
                }
            }
        }
        // docker save keeps the whole index but only the platform that was pulled.
        Collection<Descriptor> choices = (present.isEmpty() ? matching : present).values();
        if (choices.size() != 1) {
            throw noSingleMatch(
                    choices.size(), images.stream().map(ImageChoice::describe).toList());
        }
        return choices.iterator().next();
    }

    void requirePlatform(Descriptor.Platform actual) throws BadInputException {
        // A configuration often leaves out the variant that its index states.
        boolean fits = platform.isEmpty()
                || actual.architecture().isEmpty()
                || actual.satisfies(platform)
                || platform.startsWith(actual + "/");
        if (!fits) {
            throw noSingleMatch(0, List.of(actual.toString()));
        }
    }

    private static String describe(Descriptor image) {
        String text = (image.tag() + " " + (image.platform() == null ? "" : image.platform())).strip();
        return text.isEmpty() ? image.digest() : text;
    }

    static BadInputException noSingleMatch(int matches, List<String> choices) {
        return new BadInputException(
                (matches == 0 ? "no image in it has the tag or platform that was asked for" : matches + " images match")
                        + (choices.isEmpty()
                                ? ""
                                : "; choose one of these with :TAG or --platform: " + String.join(", ", choices)));
    }
}
