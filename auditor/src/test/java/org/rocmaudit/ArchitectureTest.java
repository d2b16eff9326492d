package org.rocmaudit;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.rocmaudit.internal.text.Words;

/** Holds the one-way flow: input, facts, rules, report. */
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

    @Test
    void packagesHaveNoCycles() {
        slices().matching("org.rocmaudit.internal.(**)")
                .should()
                .beFreeOfCycles()
                .check(MAIN);
    }

    @Test
    void rulesDoNoIo() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("isa facts judge check"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.io", "java.nio.file", "java.nio.channels", "java.net..")
                .check(MAIN);
    }

    @Test
    void parsersKnowNoRules() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("io read.elf read.gpu read.scan read.deb read.image read.cache"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages("judge check report cli"))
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
}
