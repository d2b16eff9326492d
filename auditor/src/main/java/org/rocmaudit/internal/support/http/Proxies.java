package org.rocmaudit.internal.support.http;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;

/** The proxy variables, as curl reads them. */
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
        String host = target.getHost().toLowerCase(Locale.ROOT);
        boolean exempt = Words.split(variable("no_proxy").toLowerCase(Locale.ROOT), ",").stream()
                .map(entry -> entry.replaceFirst("^\\*?\\.", ""))
                .anyMatch(entry -> entry.equals("*")
                        || ("." + host).endsWith("." + entry)
                        || entry.equals(host + ":" + target.getPort()));
        if (proxy.isEmpty() || exempt) {
            return Optional.empty();
        }
        return Optional.of(Http.parse(proxy.contains("://") ? proxy : "http://" + proxy)
                .orElseThrow(() -> new UsageException(target.getScheme() + "_proxy is not an HTTP address")));
    }

    @Override
    public List<java.net.Proxy> select(URI target) {
        return List.of(proxyFor(target)
                .map(proxy -> new java.net.Proxy(
                        java.net.Proxy.Type.HTTP,
                        InetSocketAddress.createUnresolved(
                                proxy.getHost(), proxy.getPort() < 0 ? 80 : proxy.getPort())))
                .orElse(java.net.Proxy.NO_PROXY));
    }

    @Override
    public void connectFailed(URI target, SocketAddress proxy, IOException failure) {
        // The failure reaches the caller; there is no other proxy to fall back on.
    }
}
