package org.rocmaudit.internal.input.elf;

/** The sizes of the 64-bit ELF structures, and the offsets of their fields under the names that elf(5) gives them. */
public final class Elf64 {
    public static final int HEADER = 64;
    public static final int EI_CLASS = 4;
    public static final int EI_OSABI = 7;
    public static final int EI_ABIVERSION = 8;
    public static final int E_TYPE = 16;
    public static final int E_MACHINE = 18;
    public static final int E_PHOFF = 32;
    public static final int E_SHOFF = 40;
    public static final int E_FLAGS = 48;
    public static final int E_EHSIZE = 52;
    public static final int E_PHNUM = 56;
    public static final int E_SHENTSIZE = 58;
    public static final int E_SHNUM = 60;
    public static final int E_SHSTRNDX = 62;

    public static final int PROGRAM_HEADER = 56;
    public static final int P_FLAGS = 4;
    public static final int P_OFFSET = 8;
    public static final int P_VADDR = 16;
    public static final int P_PADDR = 24;
    public static final int P_FILESZ = 32;
    public static final int P_MEMSZ = 40;
    public static final int P_ALIGN = 48;

    public static final int SECTION_HEADER = 64;
    public static final int SH_TYPE = 4;
    public static final int SH_FLAGS = 8;
    public static final int SH_ADDR = 16;
    public static final int SH_OFFSET = 24;
    public static final int SH_SIZE = 32;
    public static final int SH_LINK = 40;
    public static final int SH_INFO = 44;
    public static final int SH_ADDRALIGN = 48;

    public static final int SYMBOL = 24;
    public static final int ST_INFO = 4;
    public static final int ST_SHNDX = 6;
    public static final int ST_VALUE = 8;
    public static final int ST_SIZE = 16;

    public static final int RELA = 24;
    public static final int R_INFO = 8;
    public static final int R_ADDEND = 16;

    /** The value of EI_CLASS in such a file. */
    public static final int CLASS = 2;

    private Elf64() {}
}
