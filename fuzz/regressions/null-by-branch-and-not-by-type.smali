# schedule: compile,recompiles=2,throw,seed=934,validate
.class public interface abstract LI;
.super Ljava/lang/Object;

.class public final LD;
.super Ljava/lang/Object;
.implements LI;

.class public LA;
.super Ljava/lang/Object;
.source "Fuzz.java"
.implements LI;
.implements Ljava/lang/Cloneable;
.field public final fixed:I
.field public final inner:LA;
.field public f0:I
.field public f1:LA;
.class public LB;
.super LA;
.source "Fuzz.java"
.field public extra:I
.class public LMain;
.super Ljava/lang/Object;
.source "Fuzz.java"
.field public static final ROOT:LA;
.field public static kept:Ljava/lang/Object;
.field public static s0:I
.field public static s1:LA;
.field public static s2:Ljava/lang/Object;
.field public static s3:LA;
.field public static final ARRAY0:[J
.field public static final ARRAY1:[F
.method public static run1(II)J
.locals 49
    const/16 v5, 93
    move/from16 v4, p0
    move/from16 v6, p1
    new-instance v7, LA;
    invoke-direct {v7}, LA;-><init>()V
    const v8, -1754858521
    new-instance v13, LA;
    invoke-direct {v13}, LA;-><init>()V
    const/16 v14, 0
    add-int/lit8 v12, v6, 0
    int-to-double v15, v12
    const v11, 4
    new-array v0, v11, [J
    move-object/from16 v17, v0
    const v18, 0
    xor-int/lit8 v9, v18, 2
    move/from16 v24, v9
    xor-int/lit8 v26, v8, 84
    move/from16 v0, v26
    int-to-float v0, v0
    move/from16 v25, v0
    const v27, 1085276160
    const-wide v29, 4628785623262560256L
    const v31, 17
    move/from16 v0, v31
    new-array v0, v0, [F
    move-object/from16 v33, v0
    const-wide v40, 9007199254740991L
    const-wide v42, -2402486264691590498L
    move-object/from16 v44, v7
    .local v6, "v6":I
    .local v7, "v7":LA;
    .local v8, "v8":I
    .local v13, "v13":LA;
    .local v14, "v14":LA;
    .local v15, "v15":D
    .local v17, "v17":[J
    .local v18, "v18":I
    .local v24, "v24":I
    .local v25, "v25":F
    .local v27, "v27":F
    .local v29, "v29":D
    .local v33, "v33":[F
    .local v40, "v40":J
    .local v42, "v42":J
    .local v44, "v44":LA;
    .line 13
    new-instance v12, LA;
    invoke-direct {v12}, LA;-><init>()V
    move-object v10, v12
    new-instance v12, LB;
    invoke-direct {v12}, LB;-><init>()V
    move-object v9, v12
    new-instance v12, LA;
    invoke-direct {v12}, LA;-><init>()V
    move-object v11, v12
    and-int/lit8 v12, v8, 2
    if-nez v12, :l14
    move-object v12, v10
    move-object v10, v9
    move-object v9, v11
    move-object v11, v12
    goto/16 :l15
    :l14
    iput-object v11, v10, LA;->f1:LA;
    iput-object v9, v11, LA;->f1:LA;
    cmpg-float v0, v25, v27
    if-gez v0, :l16
    cmpg-double v0, v15, v15
    if-gtz v0, :l16
    if-gez v8, :l16
    sput-object v10, LMain;->s1:LA;
    invoke-static {}, Ljava/lang/Thread;->yield()V
    sget-object v12, LMain;->s1:LA;
    move-object v9, v12
    iget-object v0, v11, LA;->f1:LA;
    move-object/from16 v26, v0
    if-eqz v26, :l17
    move-object/from16 v12, v26
    :l17
    instance-of v0, v9, LB;
    move/from16 v28, v0
    if-eqz v28, :l18
    mul-int/lit8 v5, v5, 31
    add-int v5, v5, v4
    :l18
    :l16
    :l15
    :l21
    instance-of v0, v10, LB;
    move/from16 v28, v0
    if-eqz v28, :l22
    mul-int/lit8 v5, v5, 31
    add-int v5, v5, v4
    :l22
    nop
    :l23
    .catchall {:l21 .. :l23} :l19
    goto/16 :l20
    :l19
    xor-int/lit8 v5, v5, 19
    if-ne v11, v10, :l24
    mul-int/lit8 v5, v5, 31
    add-int v5, v5, v4
    :l24
    :l20
    ushr-int/lit8 v26, v4, 1
    and-int/lit8 v26, v26, 1
    mul-int/lit8 v28, v26, -1
    move/from16 v0, v28
    new-array v12, v0, [I
    :l27
    iput-object v9, v9, LA;->f1:LA;
    iput-object v11, v9, LA;->f1:LA;
    move/from16 v0, v18
    if-gt v0, v8, :l28
    and-int/lit8 v12, v24, 2
    if-eqz v12, :l28
    cmpl-double v0, v29, v15
    if-nez v0, :l28
    sput-object v9, LMain;->s1:LA;
    invoke-static {}, Ljava/lang/Thread;->yield()V
    sget-object v28, LMain;->s1:LA;
    move-object/from16 v0, v28
    iget-object v12, v0, LA;->f1:LA;
    if-eqz v12, :l29
    move-object/from16 v28, v12
    :l29
    move-object/from16 v2, v28
    iput-object v9, v2, LA;->f1:LA;
    iget-object v0, v9, LA;->f1:LA;
    move-object/from16 v31, v0
    if-eqz v31, :l30
    move-object/from16 v28, v31
    :l30
    instance-of v0, v11, LB;
    move/from16 v32, v0
    if-eqz v32, :l31
    mul-int/lit8 v5, v5, 31
    add-int v5, v5, v4
    :l31
    :l28
    iput-object v9, v9, LA;->f1:LA;
    nop
    :l34
    .catch Ljava/lang/RuntimeException; {:l27 .. :l34} :l25
    :l35
    move-object/from16 v32, v10
    move-object v10, v9
    move-object v9, v11
    move-object/from16 v11, v32
    iput-object v11, v11, LA;->f1:LA;
    nop
    :l36
    .catchall {:l35 .. :l36} :l32
    :l37
    goto/16 :l33
    :l32
    move-exception v28
    xor-int/lit8 v5, v5, 32
    if-ne v10, v9, :l38
    mul-int/lit8 v5, v5, 31
    add-int v5, v5, v4
    :l38
    sput-object v28, LMain;->kept:Ljava/lang/Object;
    :l33
    nop
    :l39
    .catch Ljava/lang/RuntimeException; {:l37 .. :l39} :l25
    goto/16 :l26
    :l25
    xor-int/lit8 v5, v5, 25
    instance-of v0, v10, LB;
    move/from16 v31, v0
    if-eqz v31, :l40
    mul-int/lit8 v5, v5, 31
    add-int v5, v5, v4
    :l40
    :l26
    instance-of v0, v9, LB;
    move/from16 v28, v0
    if-eqz v28, :l41
    mul-int/lit8 v5, v5, 31
    add-int v5, v5, v4
    :l41
    iget-object v0, v10, LA;->inner:LA;
    move-object/from16 v31, v0
    if-eqz v31, :l42
    move-object/from16 v0, v31
    iget v0, v0, LA;->f0:I
    move/from16 v26, v0
    mul-int/lit8 v5, v5, 31
    add-int v5, v5, v26
    :l42
    iget v0, v9, LA;->f0:I
    invoke-static/range {v15 .. v16}, Ljava/lang/Double;->doubleToLongBits(D)J
    move-result-wide v45
    return-wide v45
.end method
