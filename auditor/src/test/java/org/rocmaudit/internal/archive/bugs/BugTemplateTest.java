package org.rocmaudit.internal.archive.bugs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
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
    void everyRuleThatIsDraftedHasARecipeThatLeavesQuotingToTheDraft() {
        for (Rule rule : Rules.all()) {
            BugTemplate.of(rule)
                    .filter(bug -> !bug.severity().equals(BugTemplate.NOT_DRAFTED))
                    .ifPresent(bug -> {
                        assertTrue(Rules.find(bug.filedWith()).isPresent(), rule.id());
                        assertFalse(Recipe.sectionsOf(rule.id()).isEmpty(), rule.id());
                    });
            for (List<String> lines : Recipe.sectionsOf(rule.id())) {
                assertTrue(lines.get(lines.size() - 1).startsWith("> "), rule.id());
                lines.stream()
                        .filter(line -> line.startsWith("$ "))
                        .forEach(command -> assertTrue(command.matches("([^'\"]|'[^'{]*')*"), command));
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
