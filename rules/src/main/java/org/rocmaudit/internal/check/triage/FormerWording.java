package org.rocmaudit.internal.check.triage;

import java.util.List;
import org.rocmaudit.internal.check.Finding;

/** How release 0.1.0 reported a finding, so that the overrides and baselines written for it still apply. */
record FormerWording(String rule, String message) {
    private static final String EXPECTED = "expected-target-missing";
    private static final String DEPENDENCY = "dependency-lacks-target";
    private static final String SERVE_EXPECTED = "cannot serve the expected ";

    static List<FormerWording> of(Finding finding) {
        String message = finding.message();
        return switch (finding.rule()) {
            case EXPECTED -> ofExpected(withoutProcessors(message));
            case DEPENDENCY -> List.of(new FormerWording(DEPENDENCY, withoutProcessors(message)));
            case "field-missing" ->
                List.of(new FormerWording(
                        finding.rule(), message.replaceFirst("^.*(?= but has no )", "ships GPU code")));
            default -> List.of();
        };
    }

    /** It was one finding for the whole subject, and for a library that it loads only a warning. */
    private static List<FormerWording> ofExpected(String message) {
        int at = message.lastIndexOf(SERVE_EXPECTED);
        if (at < 0) {
            return List.of(new FormerWording(EXPECTED, message));
        }
        String targets = message.substring(at + SERVE_EXPECTED.length());
        return List.of(
                new FormerWording(EXPECTED, "nothing serves the expected " + targets),
                new FormerWording(DEPENDENCY, message.substring(0, at) + "cannot serve " + targets));
    }

    private static String withoutProcessors(String message) {
        return message.replaceAll(" \\(gfx[^)]*\\)|, nor gfx.*", "");
    }
}
