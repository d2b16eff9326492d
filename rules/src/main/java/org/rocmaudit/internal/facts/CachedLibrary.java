package org.rocmaudit.internal.facts;

/** One entry of ld.so.cache. */
public record CachedLibrary(String name, String path) {}
