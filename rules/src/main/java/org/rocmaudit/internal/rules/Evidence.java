package org.rocmaudit.internal.rules;

/** One labelled line below a finding. */
public record Evidence(String label, String text) {}
