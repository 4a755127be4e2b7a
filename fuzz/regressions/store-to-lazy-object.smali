# schedule: calls=26,trips=150,recompiles=1
.class public LA;
.super Ljava/lang/Object;
.field public f0:I
.field public f1:LA;
.field public f2:I
.class public LMain;
.super Ljava/lang/Object;
.field public static s1:LA;
.method public static help0(IIII)LA;
.locals 23
    new-instance v9, LA;
    invoke-direct {v9}, LA;-><init>()V
    iput-object v9, v9, LA;->f1:LA;
    return-object v9
.end method
.method public static run0(II)J
.locals 38
    const/16 v5, 62
    move/from16 v4, p0
    move/from16 v6, p1
    sget-object v13, LMain;->s1:LA;
    const v12, 9
    new-array v15, v12, [J
    move/from16 v16, v12
    new-instance v25, LA;
    invoke-direct/range {v25 .. v25}, LA;-><init>()V
    const v32, -1051983872
    move/from16 v17, v4
    move/from16 v18, v6
    move/from16 v19, v16
    move/from16 v20, v16
    invoke-static/range {v17 .. v20}, LMain;->help0(IIII)LA;
    move-result-object v14
    and-int/lit8 v23, v6, 4
    if-nez v23, :l29
    goto/16 :l30
    :l29
    new-instance v27, LA;
    invoke-direct/range {v27 .. v27}, LA;-><init>()V
    move-object/from16 v14, v27
    :l30
    const v27, 1
    if-lez v6, :l38
    goto/16 :l39
    :l38
    move-object/from16 v25, v14
    :l39
    move/from16 v0, v27
    move-object/from16 v2, v25
    iput v0, v2, LA;->f2:I
    iget v0, v13, LA;->fixed:I
    iget v0, v14, LA;->f2:I
    aget-wide v28, v15, v27
    ushr-long v34, v28, v12
    move-object/from16 v0, v25
    iget v12, v0, LA;->f0:I
    add-int v5, v5, v12
    invoke-static/range {v32 .. v32}, Ljava/lang/Float;->floatToIntBits(F)I
    mul-int/lit8 v5, v5, 31
    return-wide v34
.end method
