package org.rocmaudit.internal.io.json;

/** A record whose keys stand in the object of the record that holds it, so that a wide object can be made of parts. */
public interface Inlined {}
