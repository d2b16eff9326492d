package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Binary;

/** The few text files whose content later stages need, such as ld.so.conf and dpkg's database. */
final class ConfigurationFormat {
    private static final String DPKG = "/var/lib/dpkg/";

    private ConfigurationFormat() {}

    static boolean recognises(ByteBuffer head, String path) {
        if (path.endsWith(".changes")) {
            return !head.hasRemaining()
                    || Binary.text(head, 0, head.limit()).lines().anyMatch(line -> line.startsWith("Format:"));
        }
        if (path.startsWith(DPKG)) {
            String rest = path.substring(DPKG.length());
            return rest.equals("status")
                    || rest.equals("diversions")
                    || rest.startsWith("status.d/")
                    || (rest.startsWith("info/") && rest.endsWith(".list"));
        }
        return (path.startsWith("/etc/")
                        && (path.contains("ld.so.conf") || (path.contains("/ld") && path.endsWith(".conf"))))
                || path.equals("/etc/ld.so.preload")
                || path.equals("/etc/nsswitch.conf")
                || path.endsWith("/pyvenv.cfg")
                || path.endsWith("/etc/passwd")
                || path.endsWith("/etc/group")
                || path.endsWith(".dist-info/WHEEL")
                || path.endsWith("/" + FileFacts.ROCM_INIT)
                || path.equals("/info/index.json")
                || path.equals("/info/paths.json")
                || path.equals("/info/has_prefix")
                || FileFacts.isIcdFile(path)
                || (path.endsWith(".icd") && head.limit() < FileFormats.HEAD)
                || path.endsWith("/.info/version")
                || path.startsWith(FileFacts.SHIPPED_OVERRIDES);
    }

    static FileFacts read(FileFormat.Input file) throws IOException {
        // dpkg's files hold file names, whose bytes must be kept even if they are not UTF-8.
        byte[] text = file.readAll("the file");
        return FileFacts.ofText(file.path().startsWith(DPKG) ? Names.decode(text) : Names.decodeTextFile(text));
    }
}
