package dev.counterfoil.core.facts;

/** The EVM instructions that are read in strangers' code or written in our probes. */
public final class Opcode {
    public static final int ADD = 0x01;
    public static final int MUL = 0x02;
    public static final int SUB = 0x03;
    public static final int DIV = 0x04;
    public static final int LT = 0x10;
    public static final int GT = 0x11;
    public static final int EQ = 0x14;
    public static final int ISZERO = 0x15;
    public static final int AND = 0x16;
    public static final int XOR = 0x18;
    public static final int SHL = 0x1b;
    public static final int SHR = 0x1c;
    public static final int ADDRESS = 0x30;
    public static final int BALANCE = 0x31;
    public static final int CALLER = 0x33;
    public static final int CALLVALUE = 0x34;
    public static final int CALLDATALOAD = 0x35;
    public static final int CALLDATASIZE = 0x36;
    public static final int CODESIZE = 0x38;
    public static final int CODECOPY = 0x39;
    public static final int EXTCODESIZE = 0x3b;
    public static final int EXTCODECOPY = 0x3c;
    public static final int RETURNDATASIZE = 0x3d;
    public static final int EXTCODEHASH = 0x3f;
    public static final int NUMBER = 0x43;
    public static final int SELFBALANCE = 0x47;
    public static final int POP = 0x50;
    public static final int MLOAD = 0x51;
    public static final int MSTORE = 0x52;
    public static final int MSTORE8 = 0x53;
    public static final int JUMP = 0x56;
    public static final int JUMPI = 0x57;
    public static final int PC = 0x58;
    public static final int GAS = 0x5a;
    public static final int JUMPDEST = 0x5b;
    public static final int PUSH0 = 0x5f;
    public static final int PUSH32 = 0x7f;
    public static final int DUP1 = 0x80;
    public static final int SWAP1 = 0x90;
    public static final int LOG0 = 0xa0;
    public static final int CALL = 0xf1;
    public static final int RETURN = 0xf3;
    public static final int DELEGATECALL = 0xf4;
    public static final int STATICCALL = 0xfa;
    public static final int REVERT = 0xfd;
    public static final int SELFDESTRUCT = 0xff;

    private Opcode() {}
}
