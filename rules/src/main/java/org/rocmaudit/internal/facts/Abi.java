package org.rocmaudit.internal.facts;

/** What must agree between a program and the libraries that it loads. */
public record Abi(int machine, int bits, boolean bigEndian, boolean softFloatArm) {}
