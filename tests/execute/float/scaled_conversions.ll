; Each of gfx950's conversions of small floats. The expected bits come from a search of each format's values, in exact
; arithmetic. Only the exponent of the scale counts, so 3.0 acts as 2. The old value is 0x11223344.

target triple = "amdgcn-amd-amdhsa"

; RUN: wavelift run %s --verify --mcpu gfx950 --grid 1 --arg f32=3 --arg u32=0xe5c3a7d1 \
; RUN:   --arg f32[]=4.25,-2.75,8.25,-1.25,4.5,-5,0.75,6.5,-3,2.75,8.5,-1,4.75,-4.75,1,6.75,-2.75,3,8.75,-0.75,5,-4.5,1.25,7,-2.5,3.25,9,-0.5,5.25,-4.25,1.5,7.25 \
; RUN:   --arg u32[]=0x4a3cb935,0x9e3779b9,0x7f4a7c15,0x1b873593,0xcc9e2d51,0x85ebca6b --arg u32[488] --print 4 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx942 2>&1 | FileCheck %s --check-prefix=LACKS
; LACKS: the intrinsic llvm.amdgcn.cvt.scalef32.pk.fp8.f32 on gfx942, which lacks v_cvt_scalef32_pk_fp8_f32
define amdgpu_kernel void @all(float %scale, i32 %seed, ptr addrspace(1) %floats, ptr addrspace(1) %bits, ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,64" {
  %packed = load <6 x i32>, ptr addrspace(1) %bits, align 4
  %packed.0 = extractelement <6 x i32> %packed, i32 0
  %old.i32 = add i32 %packed.0, -958039537
  %old.v2i16 = bitcast i32 %old.i32 to <2 x i16>
  %old.v2f16 = bitcast i32 %old.i32 to <2 x half>
  %old.v2bf16 = bitcast i32 %old.i32 to <2 x bfloat>
  %v32f32 = load <32 x float>, ptr addrspace(1) %floats, align 4
  %first.16 = call <16 x float> @llvm.vector.extract(<32 x float> %v32f32, i64 0)
  %last.16 = call <16 x float> @llvm.vector.extract(<32 x float> %v32f32, i64 16)
  %v2f32 = call <2 x float> @llvm.vector.extract(<32 x float> %v32f32, i64 0)
  %f32 = extractelement <2 x float> %v2f32, i32 0
  %second = extractelement <2 x float> %v2f32, i32 1
  %v32f16 = fptrunc <32 x float> %v32f32 to <32 x half>
  %v2f16 = fptrunc <2 x float> %v2f32 to <2 x half>
  %f16 = fptrunc float %f32 to half
  %v32bf16 = fptrunc <32 x float> %v32f32 to <32 x bfloat>
  %v2bf16 = fptrunc <2 x float> %v2f32 to <2 x bfloat>
  %bf16 = fptrunc float %f32 to bfloat

  ; CHECK: arg4[0] = 3141546820
  %r.pk.fp8.f32 = call <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.fp8.f32(<2 x i16> %old.v2i16, float %f32, float %second, float %scale, i1 true)
  %at.0 = getelementptr i32, ptr addrspace(1) %out, i32 0
  store <2 x i16> %r.pk.fp8.f32, ptr addrspace(1) %at.0, align 4

  ; CHECK: arg4[8] = 3191878468
  %r.pk.bf8.f32 = call <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.bf8.f32(<2 x i16> %old.v2i16, float %f32, float %second, float %scale, i1 true)
  %at.8 = getelementptr i32, ptr addrspace(1) %out, i32 8
  store <2 x i16> %r.pk.bf8.f32, ptr addrspace(1) %at.8, align 4

  ; CHECK: arg4[16] = 289485636
  %r.sr.fp8.f32 = call i32 @llvm.amdgcn.cvt.scalef32.sr.fp8.f32(i32 %old.i32, float %f32, i32 %seed, float %scale, i32 2)
  %at.16 = getelementptr i32, ptr addrspace(1) %out, i32 16
  store i32 %r.sr.fp8.f32, ptr addrspace(1) %at.16, align 4

  ; CHECK: arg4[24] = 289485636
  %r.sr.bf8.f32 = call i32 @llvm.amdgcn.cvt.scalef32.sr.bf8.f32(i32 %old.i32, float %f32, i32 %seed, float %scale, i32 2)
  %at.24 = getelementptr i32, ptr addrspace(1) %out, i32 24
  store i32 %r.sr.bf8.f32, ptr addrspace(1) %at.24, align 4

  ; CHECK: arg4[32] = 1077936128 1092616192
  %r.pk.f32.fp8 = call <2 x float> @llvm.amdgcn.cvt.scalef32.pk.f32.fp8(i32 %packed.0, float %scale, i1 true)
  %at.32 = getelementptr i32, ptr addrspace(1) %out, i32 32
  store <2 x float> %r.pk.f32.fp8, ptr addrspace(1) %at.32, align 4

  ; CHECK: arg4[40] = 1073741824 1103101952
  %r.pk.f32.bf8 = call <2 x float> @llvm.amdgcn.cvt.scalef32.pk.f32.bf8(i32 %packed.0, float %scale, i1 true)
  %at.40 = getelementptr i32, ptr addrspace(1) %out, i32 40
  store <2 x float> %r.pk.f32.bf8, ptr addrspace(1) %at.40, align 4

  ; CHECK: arg4[48] = 1077936128
  %r.f32.fp8 = call float @llvm.amdgcn.cvt.scalef32.f32.fp8(i32 %packed.0, float %scale, i32 2)
  %at.48 = getelementptr i32, ptr addrspace(1) %out, i32 48
  store float %r.f32.fp8, ptr addrspace(1) %at.48, align 4

  ; CHECK: arg4[56] = 1073741824
  %r.f32.bf8 = call float @llvm.amdgcn.cvt.scalef32.f32.bf8(i32 %packed.0, float %scale, i32 2)
  %at.56 = getelementptr i32, ptr addrspace(1) %out, i32 56
  store float %r.f32.bf8, ptr addrspace(1) %at.56, align 4

  ; CHECK: arg4[64] = 297022276
  %r.pk.fp4.f32 = call i32 @llvm.amdgcn.cvt.scalef32.pk.fp4.f32(i32 %old.i32, float %f32, float %second, float %scale, i32 2)
  %at.64 = getelementptr i32, ptr addrspace(1) %out, i32 64
  store i32 %r.pk.fp4.f32, ptr addrspace(1) %at.64, align 4

  ; CHECK: arg4[72] = 297087812
  %r.sr.pk.fp4.f32 = call i32 @llvm.amdgcn.cvt.scalef32.sr.pk.fp4.f32(i32 %old.i32, <2 x float> %v2f32, i32 %seed, float %scale, i32 2)
  %at.72 = getelementptr i32, ptr addrspace(1) %out, i32 72
  store i32 %r.sr.pk.fp4.f32, ptr addrspace(1) %at.72, align 4

  ; CHECK: arg4[80] = 3229614080 1077936128
  %r.pk.f32.fp4 = call <2 x float> @llvm.amdgcn.cvt.scalef32.pk.f32.fp4(i32 %packed.0, float %scale, i32 2)
  %at.80 = getelementptr i32, ptr addrspace(1) %out, i32 80
  store <2 x float> %r.pk.f32.fp4, ptr addrspace(1) %at.80, align 4

  ; CHECK: arg4[88] = 3141546820
  %r.pk.fp8.f16 = call <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.fp8.f16(<2 x i16> %old.v2i16, <2 x half> %v2f16, float %scale, i1 true)
  %at.88 = getelementptr i32, ptr addrspace(1) %out, i32 88
  store <2 x i16> %r.pk.fp8.f16, ptr addrspace(1) %at.88, align 4

  ; CHECK: arg4[96] = 3191878468
  %r.pk.bf8.f16 = call <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.bf8.f16(<2 x i16> %old.v2i16, <2 x half> %v2f16, float %scale, i1 true)
  %at.96 = getelementptr i32, ptr addrspace(1) %out, i32 96
  store <2 x i16> %r.pk.bf8.f16, ptr addrspace(1) %at.96, align 4

  ; CHECK: arg4[104] = 289485636
  %r.sr.fp8.f16 = call i32 @llvm.amdgcn.cvt.scalef32.sr.fp8.f16(i32 %old.i32, half %f16, i32 %seed, float %scale, i32 2)
  %at.104 = getelementptr i32, ptr addrspace(1) %out, i32 104
  store i32 %r.sr.fp8.f16, ptr addrspace(1) %at.104, align 4

  ; CHECK: arg4[112] = 289485636
  %r.sr.bf8.f16 = call i32 @llvm.amdgcn.cvt.scalef32.sr.bf8.f16(i32 %old.i32, half %f16, i32 %seed, float %scale, i32 2)
  %at.112 = getelementptr i32, ptr addrspace(1) %out, i32 112
  store i32 %r.sr.bf8.f16, ptr addrspace(1) %at.112, align 4

  ; CHECK: arg4[120] = 3141546820
  %r.pk.fp8.bf16 = call <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.fp8.bf16(<2 x i16> %old.v2i16, <2 x bfloat> %v2bf16, float %scale, i1 true)
  %at.120 = getelementptr i32, ptr addrspace(1) %out, i32 120
  store <2 x i16> %r.pk.fp8.bf16, ptr addrspace(1) %at.120, align 4

  ; CHECK: arg4[128] = 3191878468
  %r.pk.bf8.bf16 = call <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.bf8.bf16(<2 x i16> %old.v2i16, <2 x bfloat> %v2bf16, float %scale, i1 true)
  %at.128 = getelementptr i32, ptr addrspace(1) %out, i32 128
  store <2 x i16> %r.pk.bf8.bf16, ptr addrspace(1) %at.128, align 4

  ; CHECK: arg4[136] = 289485636
  %r.sr.fp8.bf16 = call i32 @llvm.amdgcn.cvt.scalef32.sr.fp8.bf16(i32 %old.i32, bfloat %bf16, i32 %seed, float %scale, i32 2)
  %at.136 = getelementptr i32, ptr addrspace(1) %out, i32 136
  store i32 %r.sr.fp8.bf16, ptr addrspace(1) %at.136, align 4

  ; CHECK: arg4[144] = 289485636
  %r.sr.bf8.bf16 = call i32 @llvm.amdgcn.cvt.scalef32.sr.bf8.bf16(i32 %old.i32, bfloat %bf16, i32 %seed, float %scale, i32 2)
  %at.144 = getelementptr i32, ptr addrspace(1) %out, i32 144
  store i32 %r.sr.bf8.bf16, ptr addrspace(1) %at.144, align 4

  ; CHECK: arg4[152] = 1224753664
  %r.pk.f16.fp8 = call <2 x half> @llvm.amdgcn.cvt.scalef32.pk.f16.fp8(i32 %packed.0, float %scale, i1 true)
  %at.152 = getelementptr i32, ptr addrspace(1) %out, i32 152
  store <2 x half> %r.pk.f16.fp8, ptr addrspace(1) %at.152, align 4

  ; CHECK: arg4[160] = 1308639232
  %r.pk.f16.bf8 = call <2 x half> @llvm.amdgcn.cvt.scalef32.pk.f16.bf8(i32 %packed.0, float %scale, i1 true)
  %at.160 = getelementptr i32, ptr addrspace(1) %out, i32 160
  store <2 x half> %r.pk.f16.bf8, ptr addrspace(1) %at.160, align 4

  ; CHECK: arg4[168] = 1107309380
  %r.f16.fp8 = call <2 x half> @llvm.amdgcn.cvt.scalef32.f16.fp8(<2 x half> %old.v2f16, i32 %packed.0, float %scale, i32 2, i1 true)
  %at.168 = getelementptr i32, ptr addrspace(1) %out, i32 168
  store <2 x half> %r.f16.fp8, ptr addrspace(1) %at.168, align 4

  ; CHECK: arg4[176] = 1073754948
  %r.f16.bf8 = call <2 x half> @llvm.amdgcn.cvt.scalef32.f16.bf8(<2 x half> %old.v2f16, i32 %packed.0, float %scale, i32 2, i1 true)
  %at.176 = getelementptr i32, ptr addrspace(1) %out, i32 176
  store <2 x half> %r.f16.bf8, ptr addrspace(1) %at.176, align 4

  ; CHECK: arg4[184] = 297022276
  %r.pk.fp4.f16 = call i32 @llvm.amdgcn.cvt.scalef32.pk.fp4.f16(i32 %old.i32, <2 x half> %v2f16, float %scale, i32 2)
  %at.184 = getelementptr i32, ptr addrspace(1) %out, i32 184
  store i32 %r.pk.fp4.f16, ptr addrspace(1) %at.184, align 4

  ; CHECK: arg4[192] = 297022276
  %r.pk.fp4.bf16 = call i32 @llvm.amdgcn.cvt.scalef32.pk.fp4.bf16(i32 %old.i32, <2 x bfloat> %v2bf16, float %scale, i32 2)
  %at.192 = getelementptr i32, ptr addrspace(1) %out, i32 192
  store i32 %r.pk.fp4.bf16, ptr addrspace(1) %at.192, align 4

  ; CHECK: arg4[200] = 297087812
  %r.sr.pk.fp4.f16 = call i32 @llvm.amdgcn.cvt.scalef32.sr.pk.fp4.f16(i32 %old.i32, <2 x half> %v2f16, i32 %seed, float %scale, i32 2)
  %at.200 = getelementptr i32, ptr addrspace(1) %out, i32 200
  store i32 %r.sr.pk.fp4.f16, ptr addrspace(1) %at.200, align 4

  ; CHECK: arg4[208] = 297087812
  %r.sr.pk.fp4.bf16 = call i32 @llvm.amdgcn.cvt.scalef32.sr.pk.fp4.bf16(i32 %old.i32, <2 x bfloat> %v2bf16, i32 %seed, float %scale, i32 2)
  %at.208 = getelementptr i32, ptr addrspace(1) %out, i32 208
  store i32 %r.sr.pk.fp4.bf16, ptr addrspace(1) %at.208, align 4

  ; CHECK: arg4[216] = 1107346432
  %r.pk.f16.fp4 = call <2 x half> @llvm.amdgcn.cvt.scalef32.pk.f16.fp4(i32 %packed.0, float %scale, i32 2)
  %at.216 = getelementptr i32, ptr addrspace(1) %out, i32 216
  store <2 x half> %r.pk.f16.fp4, ptr addrspace(1) %at.216, align 4

  ; CHECK: arg4[224] = 1077985408
  %r.pk.bf16.fp4 = call <2 x bfloat> @llvm.amdgcn.cvt.scalef32.pk.bf16.fp4(i32 %packed.0, float %scale, i32 2)
  %at.224 = getelementptr i32, ptr addrspace(1) %out, i32 224
  store <2 x bfloat> %r.pk.bf16.fp4, ptr addrspace(1) %at.224, align 4

  ; CHECK: arg4[232] = 1479719632 613518934 1498497991 1479850668 613583430 1499563203
  %r.2xpk16.fp6.f32 = call <6 x i32> @llvm.amdgcn.cvt.scalef32.2xpk16.fp6.f32(<16 x float> %first.16, <16 x float> %last.16, float %scale)
  %at.232 = getelementptr i32, ptr addrspace(1) %out, i32 232
  store <6 x i32> %r.2xpk16.fp6.f32, ptr addrspace(1) %at.232, align 4

  ; CHECK: arg4[240] = 339405712 340826773 1294091971 339274606 340890245 1295157443
  %r.2xpk16.bf6.f32 = call <6 x i32> @llvm.amdgcn.cvt.scalef32.2xpk16.bf6.f32(<16 x float> %first.16, <16 x float> %last.16, float %scale)
  %at.240 = getelementptr i32, ptr addrspace(1) %out, i32 240
  store <6 x i32> %r.2xpk16.bf6.f32, ptr addrspace(1) %at.240, align 4

  ; CHECK: arg4[248] = 2442496721 2196526140 1481396625 1385009963 2473220188 1550586761
  %r.sr.pk32.fp6.f32 = call <6 x i32> @llvm.amdgcn.cvt.scalef32.sr.pk32.fp6.f32(<32 x float> %v32f32, i32 %seed, float %scale)
  %at.248 = getelementptr i32, ptr addrspace(1) %out, i32 248
  store <6 x i32> %r.sr.pk32.fp6.f32, ptr addrspace(1) %at.248, align 4

  ; CHECK: arg4[256] = 1353010065 1135496300 1284264097 1368998830 1135430812 1353453969
  %r.sr.pk32.bf6.f32 = call <6 x i32> @llvm.amdgcn.cvt.scalef32.sr.pk32.bf6.f32(<32 x float> %v32f32, i32 %seed, float %scale)
  %at.256 = getelementptr i32, ptr addrspace(1) %out, i32 256
  store <6 x i32> %r.sr.pk32.bf6.f32, ptr addrspace(1) %at.256, align 4

  ; CHECK: arg4[264] = 3234856960 3212836864 1076887552 1081081856 1075838976 3214934016 1093664768 1096810496
  ; CHECK: arg4[272] = 3236954112 3238002688 1091567616 1067450368 3242196992 3222274048 3233808384 1097859072
  ; CHECK: arg4[280] = 1085276160 1088421888 3232759808 3196059648 1093664768 1065353216 1087373312 1076887552
  ; CHECK: arg4[288] = 1096810496 3231711232 3242196992 1092616192 1075838976 3228565504 1096810496 3196059648
  %r.pk32.f32.fp6 = call <32 x float> @llvm.amdgcn.cvt.scalef32.pk32.f32.fp6(<6 x i32> %packed, float %scale)
  %at.264 = getelementptr i32, ptr addrspace(1) %out, i32 264
  store <32 x float> %r.pk32.f32.fp6, ptr addrspace(1) %at.264, align 4

  ; CHECK: arg4[296] = 3240099840 3204448256 1071644672 1080033280 1069547520 3206545408 1105199104 1111490560
  ; CHECK: arg4[304] = 3244294144 3246391296 1101004800 1059061760 3254779904 3214934016 3238002688 1113587712
  ; CHECK: arg4[312] = 1088421888 1094713344 3235905536 3187671040 1105199104 1056964608 1092616192 1071644672
  ; CHECK: arg4[320] = 1111490560 3233808384 3254779904 1103101952 1069547520 3227516928 1111490560 3187671040
  %r.pk32.f32.bf6 = call <32 x float> @llvm.amdgcn.cvt.scalef32.pk32.f32.bf6(<6 x i32> %packed, float %scale)
  %at.296 = getelementptr i32, ptr addrspace(1) %out, i32 296
  store <32 x float> %r.pk32.f32.bf6, ptr addrspace(1) %at.296, align 4

  ; CHECK: arg4[328] = 2442496720 2196526140 1481413265 1385009963 2473220188 1483477641
  %r.pk32.fp6.f16 = call <6 x i32> @llvm.amdgcn.cvt.scalef32.pk32.fp6.f16(<32 x half> %v32f16, float %scale)
  %at.328 = getelementptr i32, ptr addrspace(1) %out, i32 328
  store <6 x i32> %r.pk32.fp6.f16, ptr addrspace(1) %at.328, align 4

  ; CHECK: arg4[336] = 2442496720 2196526140 1481413265 1385009963 2473220188 1483477641
  %r.pk32.fp6.bf16 = call <6 x i32> @llvm.amdgcn.cvt.scalef32.pk32.fp6.bf16(<32 x bfloat> %v32bf16, float %scale)
  %at.336 = getelementptr i32, ptr addrspace(1) %out, i32 336
  store <6 x i32> %r.pk32.fp6.bf16, ptr addrspace(1) %at.336, align 4

  ; CHECK: arg4[344] = 1353010064 1135495276 1284264353 295257006 1135430812 1286345105
  %r.pk32.bf6.f16 = call <6 x i32> @llvm.amdgcn.cvt.scalef32.pk32.bf6.f16(<32 x half> %v32f16, float %scale)
  %at.344 = getelementptr i32, ptr addrspace(1) %out, i32 344
  store <6 x i32> %r.pk32.bf6.f16, ptr addrspace(1) %at.344, align 4

  ; CHECK: arg4[352] = 1353010064 1135495276 1284264353 295257006 1135430812 1286345105
  %r.pk32.bf6.bf16 = call <6 x i32> @llvm.amdgcn.cvt.scalef32.pk32.bf6.bf16(<32 x bfloat> %v32bf16, float %scale)
  %at.352 = getelementptr i32, ptr addrspace(1) %out, i32 352
  store <6 x i32> %r.pk32.bf6.bf16, ptr addrspace(1) %at.352, align 4

  ; CHECK: arg4[360] = 2442496721 2196526140 1481396625 1385009963 2473220188 1550586761
  %r.sr.pk32.fp6.f16 = call <6 x i32> @llvm.amdgcn.cvt.scalef32.sr.pk32.fp6.f16(<32 x half> %v32f16, i32 %seed, float %scale)
  %at.360 = getelementptr i32, ptr addrspace(1) %out, i32 360
  store <6 x i32> %r.sr.pk32.fp6.f16, ptr addrspace(1) %at.360, align 4

  ; CHECK: arg4[368] = 2442496721 2196526140 1481396625 1385009963 2473220188 1550586761
  %r.sr.pk32.fp6.bf16 = call <6 x i32> @llvm.amdgcn.cvt.scalef32.sr.pk32.fp6.bf16(<32 x bfloat> %v32bf16, i32 %seed, float %scale)
  %at.368 = getelementptr i32, ptr addrspace(1) %out, i32 368
  store <6 x i32> %r.sr.pk32.fp6.bf16, ptr addrspace(1) %at.368, align 4

  ; CHECK: arg4[376] = 1353010065 1135496300 1284264097 1368998830 1135430812 1353453969
  %r.sr.pk32.bf6.f16 = call <6 x i32> @llvm.amdgcn.cvt.scalef32.sr.pk32.bf6.f16(<32 x half> %v32f16, i32 %seed, float %scale)
  %at.376 = getelementptr i32, ptr addrspace(1) %out, i32 376
  store <6 x i32> %r.sr.pk32.bf6.f16, ptr addrspace(1) %at.376, align 4

  ; CHECK: arg4[384] = 1353010065 1135496300 1284264097 1368998830 1135430812 1353453969
  %r.sr.pk32.bf6.bf16 = call <6 x i32> @llvm.amdgcn.cvt.scalef32.sr.pk32.bf6.bf16(<32 x bfloat> %v32bf16, i32 %seed, float %scale)
  %at.384 = getelementptr i32, ptr addrspace(1) %out, i32 384
  store <6 x i32> %r.sr.pk32.bf6.bf16, ptr addrspace(1) %at.384, align 4

  ; CHECK: arg4[392] = 3154167424 1132478848 3170910464 1258310016 3355494272 1023428736 3229665792 1266730496
  ; CHECK: arg4[400] = 1191200128 3019949440 1006651776 1098925696 3305130752 1224788480 3279962368 3019918080
  %r.pk32.f16.fp6 = call <32 x half> @llvm.amdgcn.cvt.scalef32.pk32.f16.fp6(<6 x i32> %packed, float %scale)
  %at.392 = getelementptr i32, ptr addrspace(1) %out, i32 392
  store <32 x half> %r.pk32.f16.fp6, ptr addrspace(1) %at.392, align 4

  ; CHECK: arg4[408] = 3212886224 1081098288 3214950432 1096827184 3238052080 1067467024 3222323520 1097908416
  ; CHECK: arg4[416] = 1088438448 3196108976 1065369904 1076904144 3231727968 1092665664 3228581920 3196076384
  %r.pk32.bf16.fp6 = call <32 x bfloat> @llvm.amdgcn.cvt.scalef32.pk32.bf16.fp6(<6 x i32> %packed, float %scale)
  %at.408 = getelementptr i32, ptr addrspace(1) %out, i32 408
  store <32 x bfloat> %r.pk32.bf16.fp6, ptr addrspace(1) %at.408, align 4

  ; CHECK: arg4[424] = 3087059200 1124089600 3103800832 1375751936 3422604032 956321024 3170947072 1392560128
  ; CHECK: arg4[432] = 1241532160 2952840960 939544320 1056983296 3321909760 1308676096 3271572992 2952811008
  %r.pk32.f16.bf6 = call <32 x half> @llvm.amdgcn.cvt.scalef32.pk32.f16.bf6(<6 x i32> %packed, float %scale)
  %at.424 = getelementptr i32, ptr addrspace(1) %out, i32 424
  store <32 x half> %r.pk32.f16.bf6, ptr addrspace(1) %at.424, align 4

  ; CHECK: arg4[440] = 3204497696 1080049632 3206561728 1111507424 3246440800 1059078560 3214983680 1113637120
  ; CHECK: arg4[448] = 1094729952 3187720416 1056981472 1071661344 3233825344 1103151616 3227533248 3187688000
  %r.pk32.bf16.bf6 = call <32 x bfloat> @llvm.amdgcn.cvt.scalef32.pk32.bf16.bf6(<6 x i32> %packed, float %scale)
  %at.440 = getelementptr i32, ptr addrspace(1) %out, i32 440
  store <32 x bfloat> %r.pk32.bf16.bf6, ptr addrspace(1) %at.440, align 4

  ; CHECK: arg4[456] = 1092632640
  %r.pk.bf16.fp8 = call <2 x bfloat> @llvm.amdgcn.cvt.scalef32.pk.bf16.fp8(i32 %packed.0, float %scale, i1 true)
  %at.456 = getelementptr i32, ptr addrspace(1) %out, i32 456
  store <2 x bfloat> %r.pk.bf16.fp8, ptr addrspace(1) %at.456, align 4

  ; CHECK: arg4[464] = 1103118336
  %r.pk.bf16.bf8 = call <2 x bfloat> @llvm.amdgcn.cvt.scalef32.pk.bf16.bf8(i32 %packed.0, float %scale, i1 true)
  %at.464 = getelementptr i32, ptr addrspace(1) %out, i32 464
  store <2 x bfloat> %r.pk.bf16.bf8, ptr addrspace(1) %at.464, align 4

  ; CHECK: arg4[472] = 1145058116
  %r.sr.f16.f32 = call <2 x half> @llvm.amdgcn.cvt.sr.f16.f32(<2 x half> %old.v2f16, float %f32, i32 %seed, i1 true)
  %at.472 = getelementptr i32, ptr addrspace(1) %out, i32 472
  store <2 x half> %r.sr.f16.f32, ptr addrspace(1) %at.472, align 4

  ; CHECK: arg4[480] = 1082667844
  %r.sr.bf16.f32 = call <2 x bfloat> @llvm.amdgcn.cvt.sr.bf16.f32(<2 x bfloat> %old.v2bf16, float %f32, i32 %seed, i1 true)
  %at.480 = getelementptr i32, ptr addrspace(1) %out, i32 480
  store <2 x bfloat> %r.sr.bf16.f32, ptr addrspace(1) %at.480, align 4
  ret void
}
