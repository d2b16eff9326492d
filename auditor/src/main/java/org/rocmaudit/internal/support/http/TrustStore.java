package org.rocmaudit.internal.support.http;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.files.HostFiles;

/** Builds a TLS context that trusts the system's certificate authorities and those given with --ca-file. */
final class TrustStore {
    private TrustStore() {}

    static SSLContext with(List<Path> authorities) {
        try {
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init((KeyStore) null);
            X509TrustManager system = (X509TrustManager) factory.getTrustManagers()[0];
            List<Certificate> trusted = new ArrayList<>(List.of(system.getAcceptedIssuers()));
            authorities.forEach(file -> trusted.addAll(read(file)));
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (int i = 0; i < trusted.size(); i++) {
                store.setCertificateEntry("authority" + i, trusted.get(i));
            }
            factory.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, factory.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Collection<? extends Certificate> read(Path file) {
        try (InputStream in = HostFiles.newInputStream(file)) {
            return CertificateFactory.getInstance("X.509").generateCertificates(in);
        } catch (IOException e) {
            throw new UsageException(Failures.describe(file.toString(), e));
        } catch (CertificateException e) {
            throw new UsageException(file + ": not a PEM certificate");
        }
    }
}
