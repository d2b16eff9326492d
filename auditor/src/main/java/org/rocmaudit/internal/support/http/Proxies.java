package org.rocmaudit.internal.support.http;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;

/** Chooses a proxy from http_proxy, https_proxy and no_proxy. The lower-case variables win over upper-case ones. */
final class Proxies extends ProxySelector {
    private final Map<String, String> environment;

    Proxies(Map<String, String> environment) {
        this.environment = environment;
    }

    private String variable(String name) {
        return environment.getOrDefault(name, environment.getOrDefault(name.toUpperCase(Locale.ROOT), ""));
    }

    Optional<URI> proxyFor(URI target) {
        String proxy = variable(target.getScheme() + "_proxy");
        if (proxy.isEmpty() || isExempt(target)) {
            return Optional.empty();
        }
        return Optional.of(Http.parse(proxy.contains("://") ? proxy : "http://" + proxy)
                .orElseThrow(() -> new UsageException(target.getScheme() + "_proxy is not an HTTP address")));
    }

    /** In no_proxy, example.org, .example.org and *.example.org all cover that host and its subdomains. */
    private boolean isExempt(URI target) {
        String host = target.getHost().toLowerCase(Locale.ROOT);
        return Words.split(variable("no_proxy").toLowerCase(Locale.ROOT), ",").stream()
                .map(entry -> entry.replaceFirst("^\\*?\\.", ""))
                .anyMatch(entry -> entry.equals("*")
                        || ("." + host).endsWith("." + entry)
                        || entry.equals(host + ":" + target.getPort()));
    }

    @Override
    public List<Proxy> select(URI target) {
        URI proxy = proxyFor(target).orElse(null);
        if (proxy == null) {
            return List.of(Proxy.NO_PROXY);
        }
        int port = proxy.getPort() < 0 ? 80 : proxy.getPort();
        return List.of(new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.getHost(), port)));
    }

    @Override
    public void connectFailed(URI target, SocketAddress proxy, IOException failure) {
        // The failure reaches the caller; there is no other proxy to fall back on.
    }
}
