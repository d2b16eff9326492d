package org.rocmaudit.internal.check;

/** One labelled line below a finding. */
public record Evidence(String label, String text) {}
