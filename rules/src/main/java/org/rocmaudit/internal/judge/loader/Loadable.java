package org.rocmaudit.internal.judge.loader;

import java.util.List;

/**
 * A file under one of its paths, with all that is the same in every process that loads it.
 *
 * @param names the path and SONAME under which later requests find it loaded
 * @param searchPath its RUNPATH, or else its RPATH
 * @param opened the libraries that it is known to open with dlopen
 */
record Loadable(Slot file, List<Slot> names, SearchStep searchPath, List<Request> linked, List<Request> opened) {
    /** One name that it asks for, with tokens expanded. */
    record Request(String name, Slot slot, boolean required) {}
}
