package org.rocmaudit;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.elements.ClassesShould;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.rocmaudit.internal.audit.BuildRequest;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.place.Assembler;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.gaps.RequirementSource;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.LoadJudge;
import org.rocmaudit.internal.judge.verdict.Units;
import org.rocmaudit.internal.judge.verdict.Verdicts;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Result;
import org.rocmaudit.internal.model.result.SubjectVerdict;
import org.rocmaudit.internal.model.result.Verdict;
import org.rocmaudit.internal.model.subject.Dependencies;
import org.rocmaudit.internal.model.text.Detail;
import org.rocmaudit.internal.model.text.Words;

/** Holds the layout that docs/development.md describes. */
class ArchitectureTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("fixtures"))
            .importPackages("org.rocmaudit");

    private static final String CORE = "model judge check support input audit output";

    /** Each top-level package, with all that it may use. No product uses another, and only cli uses any of them. */
    private static final Map<String, String> MAY_USE = Map.ofEntries(
            Map.entry("model", ""),
            Map.entry("judge", "model"),
            Map.entry("check", "model judge"),
            Map.entry("support", "model"),
            Map.entry("input", "model support"),
            Map.entry("audit", "model judge check support input"),
            Map.entry("output", "model check support input audit"),
            Map.entry("diff", CORE),
            Map.entry("slim", CORE),
            Map.entry("doctor", CORE),
            Map.entry("archive", CORE),
            Map.entry("cli", CORE + " diff slim archive doctor"));

    private static String[] packages(String names) {
        return Words.split(names).stream()
                .map(name -> "org.rocmaudit.internal." + name + "..")
                .toArray(String[]::new);
    }

    private static ClassesShould nothingIn(String packages) {
        return noClasses().that().resideInAnyPackage(packages(packages)).should();
    }

    private static ClassesShould nothingOutside(String packages) {
        return noClasses().that().resideOutsideOfPackages(packages(packages)).should();
    }

    @Test
    void eachPackageUsesOnlyWhatLiesBelowIt() {
        assertEquals(
                new TreeSet<>(MAY_USE.keySet()),
                MAIN.getPackage("org.rocmaudit.internal").getSubpackages().stream()
                        .map(each -> each.getRelativeName())
                        .collect(Collectors.toCollection(TreeSet::new)));
        MAY_USE.forEach((name, allowed) -> {
            Set<String> others = new TreeSet<>(MAY_USE.keySet());
            others.removeAll(Words.split(name + " " + allowed));
            nothingIn(name)
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(Words.spaced(others)))
                    .check(MAIN);
        });
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("org.rocmaudit.internal.(**)")
                .should()
                .beFreeOfCycles()
                .check(MAIN);
    }

    @Test
    void savedReportsAndOutputsJudgeNothing() {
        nothingIn("audit.report audit.view output archive.view archive.site diff")
                .dependOnClassesThat()
                .resideInAnyPackage(packages("judge"))
                .check(MAIN);
        nothingIn("cli output diff")
                .callMethod(Rules.class, "check", Audit.class)
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Judge.class, Assembler.class)
                .check(MAIN);
    }

    @Test
    void rulesReadThePartsOfAnAuditAndNotTheJudge() {
        nothingIn("check")
                .dependOnClassesThat()
                .belongToAnyOf(Judge.class, SystemView.class, LoadJudge.class, Units.class, Verdicts.class)
                .check(MAIN);
    }

    @Test
    void onlyTheJudgeMakesAResult() {
        nothingOutside("judge model.result")
                .callConstructorWhere(
                        target(owner(belongToAnyOf(Result.class, SubjectVerdict.class, Verdict.class, Obstacle.class))))
                .check(MAIN);
    }

    @Test
    void theJudgePutsNoDetailIntoWords() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("judge model.result"))
                .and()
                .areNotAssignableTo(Detail.class)
                .should()
                .callMethodWhere(target(name("describe")).and(target(owner(assignableTo(Detail.class)))))
                .check(MAIN);
    }

    /** A switch on an enum calls ordinal(). Its default branch would give a new cause a meaning that nobody chose. */
    @Test
    void nothingSwitchesOnACause() {
        noClasses().should().callMethod(Cause.class, "ordinal").check(MAIN);
    }

    @Test
    void onlyDebianCodeKnowsStanzas() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("input archive"))
                .and()
                .doNotBelongToAnyOf(BuildRequest.class)
                .and()
                .haveSimpleNameNotStartingWith("Debian")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Stanza.class)
                .check(MAIN);
    }

    @Test
    void oneMethodSaysWhoAnswersForAnInstalledPackage() {
        nothingIn("judge check audit output diff slim archive doctor")
                .accessField(SubjectKind.class, "INSTALLED_PACKAGE")
                .check(MAIN);
    }

    @Test
    void onlyAssumptionsDecideWhatMayBeAbsent() {
        nothingIn("judge check")
                .callMethod(SubjectKind.class, "isWholeSystem")
                .orShould()
                .callMethod(Dependencies.class, "supplied")
                .check(MAIN);
    }

    @Test
    void rulesDoNoIo() {
        nothingIn("model.target model.facts model.subject model.result model.finding judge check")
                .dependOnClassesThat()
                .resideInAnyPackage("java.io", "java.nio.file", "java.nio.channels", "java.net..")
                .check(MAIN);
    }

    @Test
    void onlyTheHtmlCodeUsesTheTemplateEngine() {
        nothingOutside("output.html")
                .dependOnClassesThat()
                .resideInAPackage("freemarker..")
                .check(MAIN);
    }

    @Test
    void onlyTheCommandLinePrints() {
        nothingOutside("cli")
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
