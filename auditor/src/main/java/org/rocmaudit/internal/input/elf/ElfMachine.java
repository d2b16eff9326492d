package org.rocmaudit.internal.input.elf;

/** The values of e_machine that the readers tell apart. */
public final class ElfMachine {
    public static final int I386 = 3;
    public static final int MIPS = 8;
    public static final int PPC = 20;
    public static final int PPC64 = 21;
    public static final int S390 = 22;
    public static final int ARM = 40;
    public static final int X86_64 = 62;
    public static final int AARCH64 = 183;
    public static final int CUDA = 190;
    public static final int AMDGPU = 224;
    public static final int RISCV = 243;
    public static final int LOONGARCH = 258;
    public static final int ALPHA = 0x9026;

    private ElfMachine() {}
}
