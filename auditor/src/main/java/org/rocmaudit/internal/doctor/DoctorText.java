package org.rocmaudit.internal.doctor;

import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.text.Lines;
import org.rocmaudit.internal.support.Version;

/** The one screen that {@code doctor} prints. */
public final class DoctorText {
    private DoctorText() {}

    public static String render(DoctorReport report, boolean colour) {
        Lines out = new Lines(colour);
        out.add(
                "Does " + report.examined() + " run on this machine's GPU? ",
                Lines.Tone.of(report.answer()),
                Words.label(report.answer()),
                "");
        if (report.problem() != null) {
            problem(report.problem(), out);
        }
        out.add("");
        for (DoctorReport.Gpu gpu : report.gpus()) {
            out.detail("GPU " + gpu.number(), gpu.product() + " (" + gpu.target() + ")" + standing(gpu, report));
        }
        if (report.gpus().isEmpty()) {
            out.detail("GPU", "none was found");
        }
        if (report.problem() == null
                || !report.problem().reason().equals(report.devices().description())) {
            out.detail("devices", report.devices().description());
        }
        report.frameworks()
                .forEach(each -> out.detail("framework", each.build().describe(each.name(), each.version())));
        report.hip()
                .forEach(hip -> out.detail(
                        "HIP", (hip.release().isEmpty() ? "" : hip.release() + ", ") + "from " + hip.path()));
        if (report.hip().isEmpty()) {
            out.detail(
                    "HIP",
                    report.answer() == Answer.YES
                            ? "this software does not load it"
                            : "this software does not load it, or does not find it");
        }
        report.variables().forEach((name, value) -> out.detail("variable", name + "=" + value));
        if (report.variables().isEmpty()) {
            out.detail("variables", "none that matters is set");
        }
        if (report.unread().size() > 1) {
            out.detail("not read", Words.firstFew(report.unread()));
        }
        return out.detail("tool", "rocm-audit " + Version.get()).toString();
    }

    private static void problem(DoctorReport.Problem problem, Lines out) {
        DoctorReport.Fix fix = problem.fix();
        out.add("").detail("why", problem.reason()).detail("fix", fix.advice());
        if (fix.command() != null) {
            out.detail("", "  " + fix.command());
        }
        if (fix.suffices() != null) {
            out.detail(
                    "",
                    fix.suffices()
                            ? "With that, the answer is yes."
                            : "Something else is wrong too, so ask again after that.");
        }
        for (int i = 0; i < problem.messages().size(); i++) {
            out.detail(i == 0 ? "symptom" : "or", "\"" + problem.messages().get(i) + "\"");
        }
    }

    /** One GPU's answer is the whole answer, so it is not repeated. */
    private static String standing(DoctorReport.Gpu gpu, DoctorReport report) {
        if (gpu.answer() == null) {
            return ", hidden by a variable";
        }
        return report.gpus().size() > 1 ? ": " + Words.label(gpu.answer()) : "";
    }
}
