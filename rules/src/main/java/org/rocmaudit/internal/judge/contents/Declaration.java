package org.rocmaudit.internal.judge.contents;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.demand.DeclaredField;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.judge.demand.SourceBuildSpec;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * What a package says of its own targets, as far as that is checked. The field describes a whole package, so nothing is
 * checked under --entry. A package of debug symbols only inherits the field, so it is not checked either.
 */
public final class Declaration {
    private final Subject subject;
    private final Policy policy;
    private final KernelSource kernelSource;
    private final boolean isChecked;
    private final @Nullable DeclaredField field;

    public Declaration(Subject subject, Policy policy, KernelSource kernelSource, boolean hasEntryPoints) {
        this.subject = subject;
        this.policy = policy;
        this.kernelSource = kernelSource;
        PackageInfo info = subject.packageInfo();
        isChecked = info != null && info.purpose() != PackageInfo.Purpose.DEBUG_SYMBOLS && !hasEntryPoints;
        field = isChecked ? DeclaredField.of(subject, policy).orElse(null) : null;
    }

    public Optional<DeclaredField> field() {
        return Optional.ofNullable(field);
    }

    /** Whether it is a package whose field would be checked, and has none. */
    public boolean lacksField() {
        return isChecked && field == null;
    }

    public List<GpuTarget> targets() {
        return field == null ? List.of() : field.targets();
    }

    /** The declared targets, if they can be compared with the package's own code. Those of a wrapper cannot. */
    public List<GpuTarget> comparableTargets() {
        return field != null && field.isComparable() && kernelSource.isComparable() ? field.targets() : List.of();
    }

    /** Whether it declares targets, and neither has nor uses any GPU code. */
    public boolean isEmptyPromise() {
        return !targets().isEmpty() && kernelSource == KernelSource.NONE && !subject.isDevelopmentPackage();
    }

    /** Present if the audit runs inside the source package that built this package. */
    public Optional<SourceBuildSpec> buildSpec() {
        return isChecked ? policy.demand().buildSpecFor(subject) : Optional.empty();
    }
}
