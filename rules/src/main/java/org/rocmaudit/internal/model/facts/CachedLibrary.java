package org.rocmaudit.internal.model.facts;

/** One entry of ld.so.cache. The flags tell the architecture. */
public record CachedLibrary(String name, String path, int flags) {}
