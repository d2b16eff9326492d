package org.rocmaudit;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.input.place.Assembler;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.judge.gaps.RequirementSource;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.subject.Dependencies;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.text.Words;

/** Holds the one-way flow of the stages. */
class ArchitectureTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("fixtures"))
            .importPackages("org.rocmaudit");

    private static String[] packages(String names) {
        return Words.split(names).stream()
                .map(name -> "org.rocmaudit.internal." + name + "..")
                .toArray(String[]::new);
    }

    /** Each top-level package, with all that it may use. */
    private static final Map<String, String> MAY_USE = Map.ofEntries(
            Map.entry("model", ""),
            Map.entry("judge", "model"),
            Map.entry("check", "model judge"),
            Map.entry("support", "model"),
            Map.entry("input", "model support"),
            Map.entry("audit", "model judge check support input"),
            Map.entry("output", "model judge check support input audit"),
            Map.entry("diff", "model judge check support audit output"),
            Map.entry("slim", "model judge check support input audit output"),
            Map.entry("archive", "model judge check support input audit output"),
            Map.entry("cli", "model judge check support input audit output diff slim archive"));

    @Test
    void everyPackageIsAStageAndUsesNoLaterOne() {
        assertEquals(
                new TreeSet<>(MAY_USE.keySet()),
                MAIN.getPackage("org.rocmaudit.internal").getSubpackages().stream()
                        .map(each -> each.getRelativeName())
                        .collect(Collectors.toCollection(TreeSet::new)));
        MAY_USE.forEach((name, allowed) -> {
            Set<String> others = new TreeSet<>(MAY_USE.keySet());
            others.removeAll(Words.split(name + " " + allowed));
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(name))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(Words.spaced(others)))
                    .check(MAIN);
        });
    }

    @Test
    void onlyThePipelineRunsTheStages() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("cli output"))
                .should()
                .callMethod(Rules.class, "check", Audit.class)
                .orShould()
                .callConstructor(Judge.class, Subject.class, Policy.class)
                .orShould()
                .dependOnClassesThat()
                .areAssignableTo(Assembler.class)
                .check(MAIN);
    }

    @Test
    void onlyPlaceDecidesWhatMayBeAbsent() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("judge check"))
                .should()
                .callMethod(SubjectKind.class, "isWholeSystem")
                .orShould()
                .callMethod(Dependencies.class, "supplied")
                .check(MAIN);
    }

    @Test
    void packagesHaveNoCycles() {
        for (String top : List.of("model", "judge", "check", "support", "input", "slim")) {
            slices().matching("org.rocmaudit.internal." + top + ".(**)")
                    .should()
                    .beFreeOfCycles()
                    .check(MAIN);
        }
    }

    @Test
    void rulesDoNoIo() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("model.target model.facts model.result model.finding judge check"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.io", "java.nio.file", "java.nio.channels", "java.net..")
                .check(MAIN);
    }

    @Test
    void onlyTheCommandLinePrints() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("cli"))
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .dependOnClassesThat()
                .resideInAPackage("picocli")
                .check(MAIN);
    }

    @Test
    void onlyMainIsPublicApi() {
        classes()
                .that()
                .resideOutsideOfPackage("org.rocmaudit.internal..")
                .and()
                .arePublic()
                .should()
                .haveSimpleName("Main")
                .check(MAIN);
    }

    @Test
    void aRuleThatReadsTheExpectedTargetsSaysSo() {
        for (Rule rule : Rules.all()) {
            JavaClass type = MAIN.get(rule.getClass());
            boolean reads = type.getMethodCallsFromSelf().stream()
                            .anyMatch(call ->
                                    Set.of("requiredGpus", "inOptionalKernels").contains(call.getName()))
                    || type.getFieldAccessesFromSelf().stream()
                            .anyMatch(access -> access.getName().equals(RequirementSource.RUN.name()));
            assertEquals(reads, rule instanceof Rule.ReadsExpectedTargets, rule.id());
        }
    }
}
