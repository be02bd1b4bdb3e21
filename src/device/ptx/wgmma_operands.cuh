// The operand lists of wgmma, which has one spelling for each width. Operands 0 to 5 are its inputs.
#pragma once

// BITMILL_ACC_n names the accumulators of n tokens in the instruction's text.
#define BITMILL_ACC_16 "%6, %7, %8, %9, %10, %11, %12, %13"
#define BITMILL_ACC_32 BITMILL_ACC_16 ", %14, %15, %16, %17, %18, %19, %20, %21"
#define BITMILL_ACC_48 BITMILL_ACC_32 ", %22, %23, %24, %25, %26, %27, %28, %29"
#define BITMILL_ACC_64 BITMILL_ACC_48 ", %30, %31, %32, %33, %34, %35, %36, %37"
#define BITMILL_ACC_80 BITMILL_ACC_64 ", %38, %39, %40, %41, %42, %43, %44, %45"
#define BITMILL_ACC_96 BITMILL_ACC_80 ", %46, %47, %48, %49, %50, %51, %52, %53"
#define BITMILL_ACC_112 BITMILL_ACC_96 ", %54, %55, %56, %57, %58, %59, %60, %61"
#define BITMILL_ACC_128 BITMILL_ACC_112 ", %62, %63, %64, %65, %66, %67, %68, %69"
#define BITMILL_ACC_144 BITMILL_ACC_128 ", %70, %71, %72, %73, %74, %75, %76, %77"
#define BITMILL_ACC_160 BITMILL_ACC_144 ", %78, %79, %80, %81, %82, %83, %84, %85"
#define BITMILL_ACC_176 BITMILL_ACC_160 ", %86, %87, %88, %89, %90, %91, %92, %93"
#define BITMILL_ACC_192 BITMILL_ACC_176 ", %94, %95, %96, %97, %98, %99, %100, %101"
#define BITMILL_ACC_208 BITMILL_ACC_192 ", %102, %103, %104, %105, %106, %107, %108, %109"
#define BITMILL_ACC_224 BITMILL_ACC_208 ", %110, %111, %112, %113, %114, %115, %116, %117"
#define BITMILL_ACC_240 BITMILL_ACC_224 ", %118, %119, %120, %121, %122, %123, %124, %125"
#define BITMILL_ACC_256 BITMILL_ACC_240 ", %126, %127, %128, %129, %130, %131, %132, %133"

// BITMILL_BIND_n ties the accumulators of n tokens to d[i] and on, under the constraint c.
#define BITMILL_BIND_8(c, d, i) c(d[i]), c(d[(i) + 1]), c(d[(i) + 2]), c(d[(i) + 3])
#define BITMILL_BIND_16(c, d, i) BITMILL_BIND_8(c, d, i), BITMILL_BIND_8(c, d, (i) + 4)
#define BITMILL_BIND_32(c, d, i) BITMILL_BIND_16(c, d, i), BITMILL_BIND_16(c, d, (i) + 8)
#define BITMILL_BIND_48(c, d, i) BITMILL_BIND_32(c, d, i), BITMILL_BIND_16(c, d, (i) + 16)
#define BITMILL_BIND_64(c, d, i) BITMILL_BIND_48(c, d, i), BITMILL_BIND_16(c, d, (i) + 24)
#define BITMILL_BIND_80(c, d, i) BITMILL_BIND_64(c, d, i), BITMILL_BIND_16(c, d, (i) + 32)
#define BITMILL_BIND_96(c, d, i) BITMILL_BIND_80(c, d, i), BITMILL_BIND_16(c, d, (i) + 40)
#define BITMILL_BIND_112(c, d, i) BITMILL_BIND_96(c, d, i), BITMILL_BIND_16(c, d, (i) + 48)
#define BITMILL_BIND_128(c, d, i) BITMILL_BIND_112(c, d, i), BITMILL_BIND_16(c, d, (i) + 56)
#define BITMILL_BIND_144(c, d, i) BITMILL_BIND_128(c, d, i), BITMILL_BIND_16(c, d, (i) + 64)
#define BITMILL_BIND_160(c, d, i) BITMILL_BIND_144(c, d, i), BITMILL_BIND_16(c, d, (i) + 72)
#define BITMILL_BIND_176(c, d, i) BITMILL_BIND_160(c, d, i), BITMILL_BIND_16(c, d, (i) + 80)
#define BITMILL_BIND_192(c, d, i) BITMILL_BIND_176(c, d, i), BITMILL_BIND_16(c, d, (i) + 88)
#define BITMILL_BIND_208(c, d, i) BITMILL_BIND_192(c, d, i), BITMILL_BIND_16(c, d, (i) + 96)
#define BITMILL_BIND_224(c, d, i) BITMILL_BIND_208(c, d, i), BITMILL_BIND_16(c, d, (i) + 104)
#define BITMILL_BIND_240(c, d, i) BITMILL_BIND_224(c, d, i), BITMILL_BIND_16(c, d, (i) + 112)
#define BITMILL_BIND_256(c, d, i) BITMILL_BIND_240(c, d, i), BITMILL_BIND_16(c, d, (i) + 120)

#define BITMILL_EVERY_WIDTH(X) \
  X(16) X(32) X(48) X(64) X(80) X(96) X(112) X(128) X(144) X(160) X(176) X(192) X(208) X(224) X(240) X(256)
