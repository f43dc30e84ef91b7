//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A Vec is two registers, so every step is written twice.

#define TERM(offset) \
	VMOVUPD     offset(R8), Y15; \
	VFMADD213PD Y15, Y4, Y8;     \
	VFMADD213PD Y15, Y5, Y9

// EXP sets Y8 and Y9 to exp(−t) for t in Y4 and Y5. With n the nearest whole number to −t·log₂e,
// that is 2ⁿ·exp(−r) for r = t + n·ln 2, which is small enough for a Taylor series.
#define EXP \
	VMOVUPD     64(R8), Y6;      \
	VMOVAPD     Y6, Y7;          \
	VFMADD231PD 32(R8), Y4, Y6;  \
	VFMADD231PD 32(R8), Y5, Y7;  \
	VSUBPD      64(R8), Y6, Y8;  \
	VSUBPD      64(R8), Y7, Y9;  \
	VFMADD231PD 96(R8), Y8, Y4;  \
	VFMADD231PD 96(R8), Y9, Y5;  \
	VMOVUPD     128(R8), Y8;     \
	VMOVAPD     Y8, Y9;          \
	TERM(160); TERM(192); TERM(224); TERM(256); TERM(288); TERM(320); \
	TERM(352); TERM(384); TERM(416); TERM(448); TERM(480); \
	VPSLLQ      $52, Y6, Y6;     \
	VPSLLQ      $52, Y7, Y7;     \
	VPADDQ      Y6, Y8, Y8;      \
	VPADDQ      Y7, Y9, Y9

// func covariancesAVX2(row *Vec, to *Place, n int, from *Place, k *Kernel, table *[16][4]float64)
// Distances have a loop of their own, so that square roots do not hold up the rest.
TEXT ·covariancesAVX2(SB), NOSPLIT, $0-48
	MOVQ row+0(FP), DI
	MOVQ to+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ from+24(FP), AX
	MOVQ k+32(FP), BX
	MOVQ table+40(FP), R8
	MOVQ DI, R9
	MOVQ CX, R10

distance:
	VMOVUPD     (SI), Y0
	VMOVUPD     32(SI), Y1
	VMOVUPD     64(SI), Y2
	VMOVUPD     96(SI), Y3
	VSUBPD      (AX), Y0, Y0
	VSUBPD      32(AX), Y1, Y1
	VSUBPD      64(AX), Y2, Y2
	VSUBPD      96(AX), Y3, Y3
	VMOVUPD     128(SI), Y4
	VMOVUPD     160(SI), Y5
	VADDPD      128(AX), Y4, Y4
	VADDPD      160(AX), Y5, Y5
	VFMADD213PD Y4, Y0, Y0
	VFMADD213PD Y5, Y1, Y1
	VFMADD231PD Y2, Y2, Y0
	VFMADD231PD Y3, Y3, Y1
	CMPB        Kernel_Squared(BX), $0
	JNE         keep
	VSQRTPD     Y0, Y0
	VSQRTPD     Y1, Y1

keep:
	VMOVUPD Y0, (R9)
	VMOVUPD Y1, 32(R9)
	ADDQ    $192, SI
	ADDQ    $64, R9
	DECQ    R10
	JNZ     distance

smooth:
	VMOVUPD     (DI), Y0
	VMOVUPD     32(DI), Y1
	VMINPD      (R8), Y0, Y4
	VMINPD      (R8), Y1, Y5
	VMOVUPD     Kernel_C2(BX), Y2
	VMOVUPD     (Kernel_C2+32)(BX), Y3
	VFMADD213PD Kernel_C1(BX), Y4, Y2
	VFMADD213PD (Kernel_C1+32)(BX), Y5, Y3
	VFMADD213PD Kernel_C0(BX), Y4, Y2
	VFMADD213PD (Kernel_C0+32)(BX), Y5, Y3
	EXP
	VMULPD      Y8, Y2, Y2
	VMULPD      Y9, Y3, Y3
	CMPB        Kernel_HasRough(BX), $0
	JE          store
	VMULPD      Kernel_Rate(BX), Y0, Y4
	VMULPD      (Kernel_Rate+32)(BX), Y1, Y5
	VMINPD      (R8), Y4, Y4
	VMINPD      (R8), Y5, Y5
	EXP
	VFMADD231PD Kernel_Rough(BX), Y8, Y2
	VFMADD231PD (Kernel_Rough+32)(BX), Y9, Y3

store:
	VMOVUPD Y2, (DI)
	VMOVUPD Y3, 32(DI)
	ADDQ    $64, DI
	DECQ    CX
	JNZ     smooth
	VZEROUPPER
	RET

// func solveAVX2(row, factor *Vec, n int)
TEXT ·solveAVX2(SB), NOSPLIT, $0-24
	MOVQ    row+0(FP), DI
	MOVQ    factor+8(FP), SI
	MOVQ    n+16(FP), CX
	SHLQ    $6, CX
	VMOVUPD (DI)(CX*1), Y8
	VMOVUPD 32(DI)(CX*1), Y9
	XORQ    DX, DX

entry:
	// DX is the offset of the entry in hand, and AX that of the next product.
	VMOVUPD (DI)(DX*1), Y0
	VMOVUPD 32(DI)(DX*1), Y1
	VXORPD  Y2, Y2, Y2
	VXORPD  Y3, Y3, Y3
	XORQ    AX, AX
	TESTQ   $64, DX
	JZ      check
	VMOVUPD      (DI), Y4
	VMOVUPD      32(DI), Y5
	VFNMADD231PD (SI), Y4, Y2
	VFNMADD231PD 32(SI), Y5, Y3
	MOVQ         $64, AX
	JMP          check

products:
	VMOVUPD      (DI)(AX*1), Y4
	VMOVUPD      32(DI)(AX*1), Y5
	VMOVUPD      64(DI)(AX*1), Y6
	VMOVUPD      96(DI)(AX*1), Y7
	VFNMADD231PD (SI)(AX*1), Y4, Y0
	VFNMADD231PD 32(SI)(AX*1), Y5, Y1
	VFNMADD231PD 64(SI)(AX*1), Y6, Y2
	VFNMADD231PD 96(SI)(AX*1), Y7, Y3
	ADDQ         $128, AX

check:
	CMPQ         AX, DX
	JLT          products
	VADDPD       Y2, Y0, Y0
	VADDPD       Y3, Y1, Y1
	VMULPD       (SI)(DX*1), Y0, Y0
	VMULPD       32(SI)(DX*1), Y1, Y1
	VMOVUPD      Y0, (DI)(DX*1)
	VMOVUPD      Y1, 32(DI)(DX*1)
	VFNMADD231PD Y0, Y0, Y8
	VFNMADD231PD Y1, Y1, Y9
	ADDQ         $64, DX
	ADDQ         DX, SI
	CMPQ         DX, CX
	JLT          entry
	VMOVUPD      Y8, (DI)(CX*1)
	VMOVUPD      Y9, 32(DI)(CX*1)
	VZEROUPPER
	RET

#define EACH(STEP) \
	STEP(0, Y0); STEP(32, Y1); STEP(64, Y2); STEP(96, Y3); \
	STEP(128, Y4); STEP(160, Y5); STEP(192, Y6); STEP(224, Y7)
#define LOAD(offset, reg) VMOVUPD offset(DI), reg
#define SUBTRACT(offset, reg) VFNMADD231PD offset(AX), Y8, reg
#define STORE(offset, reg) VMOVUPD reg, offset(DI)

// func subtractRowsAVX2(v *Block, rows **Block, factors *float64, n int)
TEXT ·subtractRowsAVX2(SB), NOSPLIT, $0-32
	MOVQ v+0(FP), DI
	MOVQ rows+8(FP), SI
	MOVQ factors+16(FP), BX
	MOVQ n+24(FP), CX
	XORQ DX, DX
	EACH(LOAD)

next:
	MOVQ         (SI)(DX*8), AX
	VBROADCASTSD (BX)(DX*8), Y8
	EACH(SUBTRACT)
	INCQ         DX
	CMPQ         DX, CX
	JLT          next
	EACH(STORE)
	VZEROUPPER
	RET
