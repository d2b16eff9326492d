package org.rocmaudit.internal.output.html;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.rule.Rule;

/** The manual page of one rule, as shown below the findings that name it. */
public record RuleSection(String id, List<List<Span>> paragraphs) {
    public static List<RuleSection> namedBy(List<FindingReport> findings) {
        Set<String> named = findings.stream().map(FindingReport::rule).collect(Collectors.toSet());
        return Rules.all().stream()
                .filter(rule -> named.contains(rule.id()))
                .map(RuleSection::of)
                .toList();
    }

    private static RuleSection of(Rule rule) {
        String page = rule.page();
        String belowHeading = page.substring(page.indexOf('\n')).strip();
        List<List<Span>> paragraphs = new ArrayList<>();
        for (String paragraph : belowHeading.split("\n\n", -1)) {
            paragraphs.add(Span.ofMarkdown(paragraph.replace('\n', ' ')));
        }
        return new RuleSection(rule.id(), paragraphs);
    }
}
