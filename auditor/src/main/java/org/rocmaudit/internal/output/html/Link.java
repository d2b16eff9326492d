package org.rocmaudit.internal.output.html;

/** A hyperlink on a page. */
public record Link(String href, String text) {}
