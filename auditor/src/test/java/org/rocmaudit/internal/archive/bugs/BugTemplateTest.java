package org.rocmaudit.internal.archive.bugs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.rule.Rule;

class BugTemplateTest {
    @Test
    void everyPageThatSpeaksOfADebianBugHasALineThatCanBeRead() {
        for (Rule rule : Rules.all()) {
            if (rule.page().contains("**Debian bug")) {
                String severity =
                        BugTemplate.of(rule).map(BugTemplate::severity).orElse("unreadable");
                assertTrue(severity.matches("serious|important|normal|minor|wishlist|none"), rule.id());
            }
        }
    }

    @Test
    void theFileNameIsPutInAsItIs() {
        BugTemplate template = BugTemplate.of(Rules.named("library-not-found")).orElseThrow();
        assertEquals("cannot load lib$1FILE.so", template.predicateAbout("lib$1FILE.so"));
        assertEquals("cannot load a library", template.predicateAbout(""));
    }
}
