package org.brokercast.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("org.brokercast");

    @Test
    void modulesUseOnlyThoseBelowThem() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("model")
                .definedBy("org.brokercast.model..")
                .layer("smc")
                .definedBy("org.brokercast.smc..")
                .layer("engine")
                .definedBy("org.brokercast.engine..")
                .layer("check")
                .definedBy("org.brokercast.check..")
                .layer("bench")
                .definedBy("org.brokercast.bench..")
                .layer("cep")
                .definedBy("org.brokercast.cep..")
                .layer("app")
                .definedBy("org.brokercast.app..")
                .whereLayer("model")
                .mayNotAccessAnyLayer()
                .whereLayer("smc")
                .mayOnlyAccessLayers("model")
                .whereLayer("engine")
                .mayOnlyAccessLayers("model")
                .whereLayer("check")
                .mayOnlyAccessLayers("model", "engine")
                .whereLayer("bench")
                .mayOnlyAccessLayers("model", "smc", "engine", "check")
                .whereLayer("cep")
                .mayOnlyAccessLayers("model", "engine")
                .check(SOURCE);
    }

    @Test
    void modelsAndSimulationsNeedNoNetworkAndNoJqwik() {
        noClasses()
                .that()
                .resideInAnyPackage("org.brokercast.model..", "org.brokercast.smc..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.net..", "java.nio.channels..", "io.netty..", "net.jqwik..")
                .check(SOURCE);
    }

    @Test
    void dl4jStaysInOnePackage() {
        noClasses()
                .that()
                .resideOutsideOfPackage("org.brokercast.model.dl4j")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.deeplearning4j..", "org.nd4j..")
                .check(SOURCE);
    }

    @Test
    void onlyAMainTouchesTheProcessStreamsOrExits() {
        noClasses()
                .that()
                .haveSimpleNameNotEndingWith("Main")
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .check(SOURCE);
    }

    @Test
    void noPackagesDependOnEachOtherInACycle() {
        slices().matching("org.brokercast.(**)").should().beFreeOfCycles().check(SOURCE);
    }
}
