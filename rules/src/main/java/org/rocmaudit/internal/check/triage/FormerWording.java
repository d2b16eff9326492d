package org.rocmaudit.internal.check.triage;

import java.util.List;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.model.text.Words;

/** Words a finding's message as earlier releases did, so that their overrides and histories still match it. */
public final class FormerWording {
    private static final List<Change> CHANGES = Resources.text("former-wording.txt")
            .lines()
            .filter(line -> !line.startsWith("#"))
            .map(line -> Words.fields(line, '"'))
            .map(fields -> new Change(fields.get(0).strip(), fields.get(1), fields.get(3)))
            .toList();

    private record Change(String rule, String today, String former) {}

    private FormerWording() {}

    public static String of(String rule, String todaysMessage) {
        String message = todaysMessage;
        for (Change change : CHANGES) {
            if (change.rule().equals(rule)) {
                message = message.replace(change.today(), change.former());
            }
        }
        return message;
    }
}
